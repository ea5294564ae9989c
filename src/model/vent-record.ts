import { facet, tagList } from "../membrane/names.ts";
import { clean, cleanIdentifier, cleanLines } from "../membrane/text.ts";
import { listOf, withoutUndefined } from "../support/collections.ts";
import { isoTime, timeOf } from "../support/time.ts";
import { deriveKey, readKey } from "./keys.ts";
import { type Category, CLASSIFICATION, readCategory, readSeverity, type Severity } from "./vocabulary.ts";

export const TEXT_LIMITS = {
  summary: 600,
  frustration: 1200,
  evidence: 1600,
  expected: 800,
  actual: 800,
  reproduction: 1200,
  workaround: 600,
} as const;
/** These hold commands and output, so they keep their line breaks. */
const MULTILINE_FIELDS: readonly TextField[] = ["evidence", "expected", "actual", "reproduction"];
export const MAX_MINUTES = 1440;
export const ID_LIMIT = 120;
const STAMP_LIMIT = 200;
const PATH_LIMIT = 1200;
const MAX_SIGNATURES = 20;

export type TextField = keyof typeof TEXT_LIMITS;
export type Fields = Record<string, unknown>;

/** A line of `vents.jsonl` as it was found: nothing in it is checked or redacted beyond these two fields being text. */
export type StoredVent = Fields & { id: string; summary: string };

export interface Stamps {
  cwd?: string;
  sessionFile?: string;
  source?: string;
  session?: string;
  /** The root of the main worktree. */
  project?: string;
  /** The git remote, as `host/path`. */
  repo?: string;
  branch?: string;
  agent?: string;
  model?: string;
  /** Whose store a line that was shared came from. */
  author?: string;
}

export interface Privacy {
  classification: typeof CLASSIFICATION;
  redacted: boolean;
  redactionPatterns: string[];
}

/** How many failures, in how many sessions, a vent promoted from a scan stands for. */
export interface Sightings {
  times: number;
  sessions: number;
  /** The time of the first; the vent's own date is that of the last. */
  firstSeen?: string;
}

export type VentRecord = Partial<Record<TextField, string>> & {
  schemaVersion: 1;
  id: string;
  createdAt: string;
  category: Category;
  severity: Severity;
  recurrenceKey: string;
  summary: string;
  tool?: string;
  packageName?: string;
  tags: string[];
  minutesLost?: number;
  channel?: string;
  signatures?: string[];
  sightings?: Sightings;
  context: Stamps;
  privacy: Privacy;
};

/** The one way from untrusted fields to a vent that may be stored, shown or sent. */
export function ventRecord(fields: StoredVent, found = new Set<string>()): VentRecord {
  const text = (name: TextField): string | undefined => {
    const value = fields[name];
    const cleaner = MULTILINE_FIELDS.includes(name) ? cleanLines : clean;
    return typeof value === "string" ? cleaner(value, TEXT_LIMITS[name], found) || undefined : undefined;
  };
  const category = readCategory(fields.category) ?? "other";
  const signatures = signatureList(fields.signatures);
  return withoutUndefined<VentRecord>({
    schemaVersion: 1,
    id: cleanIdentifier(fields.id, ID_LIMIT),
    createdAt: optionalName(fields.createdAt, STAMP_LIMIT) ?? "",
    category,
    severity: readSeverity(fields.severity) ?? "medium",
    recurrenceKey: keyOf(fields, category),
    summary: text("summary") ?? "",
    tool: facet(fields.tool ?? fields.toolName, found),
    packageName: facet(fields.packageName, found),
    frustration: text("frustration"),
    evidence: text("evidence"),
    expected: text("expected"),
    actual: text("actual"),
    reproduction: text("reproduction"),
    tags: tagList(fields.tags, found),
    minutesLost: minutesOf(fields),
    workaround: text("workaround"),
    channel: optionalName(fields.channel, STAMP_LIMIT, found),
    signatures: signatures.length > 0 ? signatures : undefined,
    sightings: sightingsOf(fields),
    context: stamps(fieldsOf(fields.context), found),
    privacy: privacyOf(found, fields.privacy),
  });
}

const AMENDABLE = ["category", "severity", "recurrenceKey", "tool", "packageName", "tags", "minutesLost"];

/** A vent always has a summary, a category, a severity and a key. */
export const CLEARABLE = [
  ...MULTILINE_FIELDS,
  "frustration",
  "workaround",
  "tool",
  "packageName",
  "tags",
  "minutesLost",
];

/** The fields of an amendment, cleaned as they would be in a vent. `null` clears a field. */
export function cleanChanges(changes: Fields, found?: Set<string>): Fields {
  const cleaned: Fields = ventRecord({ id: "", summary: "", ...changes }, found);
  const names = [...Object.keys(TEXT_LIMITS), ...AMENDABLE].filter((name) => name in changes && cleaned[name] !== "");
  const changed = (name: string): unknown =>
    changes[name] === null && CLEARABLE.includes(name) ? null : cleaned[name];
  return withoutUndefined(Object.fromEntries(names.map((name) => [name, changed(name)])));
}

export function keyOf(fields: StoredVent, category: Category, derive = deriveKey): string {
  return readKey(fields.recurrenceKey) ?? derive(category, clean(fields.summary, TEXT_LIMITS.summary));
}

export function minutesOf({ minutesLost }: Fields): number | undefined {
  const minutes = typeof minutesLost === "string" && minutesLost.trim() ? Number(minutesLost) : minutesLost;
  return typeof minutes === "number" && minutes >= 0 ? Math.min(minutes, MAX_MINUTES) : undefined;
}

export function sightingsOf({ sightings }: Fields): Sightings | undefined {
  if (!sightings) return undefined;
  const count = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(1, value as number) : 1);
  const { times, sessions, firstSeen } = fieldsOf(sightings);
  const first = timeOf(firstSeen);
  return { times: count(times), sessions: count(sessions), ...(first > 0 && { firstSeen: isoTime(first) }) };
}

export function optionalText(value: unknown, limit: number, found?: Set<string>): string | undefined {
  return typeof value === "string" ? clean(value, limit, found) || undefined : undefined;
}

/** For an id, a date or another name, which may look random and still be no secret. */
export function optionalName(value: unknown, limit: number, found?: Set<string>): string | undefined {
  return typeof value === "string" ? cleanIdentifier(value, limit, found) || undefined : undefined;
}

export function optionalPath(value: unknown, found?: Set<string>): string | undefined {
  return optionalName(value, PATH_LIMIT, found);
}

export function textList(value: unknown, limit: number): string[] {
  return listOf(value).flatMap((item) => optionalName(item, limit) ?? []);
}

export function signatureList(value: unknown): string[] {
  return textList(value, STAMP_LIMIT).slice(0, MAX_SIGNATURES);
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** What was redacted now, together with what an earlier write reported. */
export function privacyOf(found: ReadonlySet<string>, earlier?: unknown): Privacy {
  const patterns = new Set([...found, ...textList(fieldsOf(earlier).redactionPatterns, STAMP_LIMIT)]);
  return { classification: CLASSIFICATION, redacted: patterns.size > 0, redactionPatterns: [...patterns].sort() };
}

function stamps(context: Fields, found: Set<string>): Stamps {
  const stamp = (name: keyof Stamps): string | undefined => optionalName(context[name], STAMP_LIMIT, found);
  return withoutUndefined({
    cwd: optionalPath(context.cwd, found),
    sessionFile: stamp("sessionFile"),
    source: stamp("source"),
    session: stamp("session"),
    project: optionalPath(context.project, found),
    repo: optionalPath(context.repo, found),
    branch: stamp("branch"),
    agent: stamp("agent"),
    model: optionalText(context.model, STAMP_LIMIT, found),
    author: stamp("author"),
  });
}
