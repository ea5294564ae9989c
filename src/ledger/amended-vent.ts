import type { Note } from "../matching/similarity.ts";
import { facet, tagList } from "../membrane/names.ts";
import { ignoringEnvironment } from "../membrane/secrets/environment.ts";
import type { AmendEvent } from "../model/events.ts";
import { plainKey, readKey } from "../model/keys.ts";
import { isSpecific } from "../model/signatures.ts";
import {
  type Fields,
  fieldsOf,
  keyOf,
  minutesOf,
  optionalText,
  type StoredVent,
  signatureList,
  TEXT_LIMITS,
  type VentRecord,
  ventRecord,
} from "../model/vent-record.ts";
import { type Category, readCategory, readSeverity, SEVERITY_RANK } from "../model/vocabulary.ts";
import { memoize } from "../support/memoize.ts";
import { timeOf } from "../support/time.ts";
import { projectOfStamps } from "./projects.ts";

/** Cached, since listing a group reads its summary three times, and the inbox lists groups again at each key. */
const redactSummary = memoize((text) => ignoringEnvironment(() => optionalText(text, TEXT_LIMITS.summary)) ?? "");

/**
 * A stored vent with its amendments applied. Only what grouping needs is read up front.
 * `fields` is unredacted: whatever is shown comes from `record()`.
 */
export class AmendedVent {
  /** Its index in the vents log. */
  readonly position: number;
  readonly session: string | undefined;
  fields: StoredVent;
  key = "";
  category: Category = "other";
  /** Its severity, as an index into `SEVERITIES`. */
  rank = 0;
  minutes = 0;
  isRetracted = false;
  private knownTime = Number.NaN;
  private knownProject: string | undefined = undefined;

  constructor(fields: StoredVent, position: number) {
    const { session, sessionFile } = fieldsOf(fields.context);
    const named = session ?? sessionFile;
    this.position = position;
    this.session = typeof named === "string" ? named : undefined;
    this.fields = fields;
    this.readFields();
  }

  amend({ action, changes }: AmendEvent): void {
    if (action === "retract") this.isRetracted = true;
    this.fields = { ...this.fields, recurrenceKey: this.key, ...changes };
    if (changes?.tool === null) this.fields.toolName = null;
    this.readFields();
  }

  record(): VentRecord {
    return ignoringEnvironment(() => ventRecord({ ...this.fields, recurrenceKey: this.key }));
  }

  /** The text to match on when the matched words will be shown, since an old store's text may hold a secret. */
  redactedNote(): Note {
    const evidence = ignoringEnvironment(() => optionalText(this.evidence, TEXT_LIMITS.evidence));
    return { summary: this.redactedSummary, evidence, signatures: this.signatures };
  }

  get redactedSummary(): string {
    return redactSummary(this.summary);
  }

  get time(): number {
    if (Number.isNaN(this.knownTime)) this.knownTime = timeOf(this.fields.createdAt);
    return this.knownTime;
  }

  get context(): Fields {
    return fieldsOf(this.fields.context);
  }

  /** Empty when the vent does not say where it happened. */
  get project(): string {
    this.knownProject ??= projectOfStamps(this.context);
    return this.knownProject;
  }

  get tool(): string | undefined {
    return facet(this.fields.tool ?? this.fields.toolName);
  }

  get packageName(): string | undefined {
    return facet(this.fields.packageName);
  }

  get tags(): string[] {
    return tagList(this.fields.tags);
  }

  get summary(): string {
    return this.fields.summary;
  }

  /** What was seen: `evidence`, then `actual`. */
  get evidence(): string | undefined {
    return (
      [this.fields.evidence, this.fields.actual].filter((text) => typeof text === "string").join("\n") || undefined
    );
  }

  /** Only those that name one cause, since these count as evidence for a join. */
  get signatures(): string[] | undefined {
    return this.fields.signatures ? signatureList(this.fields.signatures).filter(isSpecific) : undefined;
  }

  private readFields(): void {
    this.category = readCategory(this.fields.category) ?? "other";
    // A line with no key gets the plain key, without a hash, because stored decisions may refer to it by that.
    this.key =
      readKey(this.fields.recurrenceKey) ?? ignoringEnvironment(() => keyOf(this.fields, this.category, plainKey));
    this.rank = SEVERITY_RANK[readSeverity(this.fields.severity) ?? "medium"];
    this.minutes = minutesOf(this.fields) ?? 0;
  }
}
