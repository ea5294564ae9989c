// What an erasure does to each stored line. It works on the lines as they are, so unknown fields and events are kept.
import { isDeepStrictEqual } from "node:util";
import { KEY_FIELDS, readKey } from "../model/keys.ts";
import { type Fields, fieldsOf } from "../model/vent-record.ts";
import { withoutKeyInName } from "./backup.ts";
import { idOfLine, parseLine } from "./line-formats.ts";
import type { Tombstone } from "./tombstones.ts";

export interface ErasePlan {
  ventIds: string[];
  /** Each key to erase, and the key that replaces it in the lines that stay. */
  newKeys: [old: string, replacement: string][];
  /** The keys of groups that have no vent left. What was decided about them goes too. */
  emptiedKeys: string[];
  /** By an event's id: the fields to set, or null to remove the event. */
  eventChanges: [id: string, fields: Fields | null][];
  tombstones: Tombstone[];
}

type Line = Fields & { id: string };

export class LineEraser {
  readonly ids: ReadonlySet<string>;
  private readonly newKeys: ReadonlyMap<string | undefined, string>;
  private readonly emptiedKeys: ReadonlySet<string | undefined>;
  private readonly eventChanges: ReadonlyMap<string, Fields | null>;

  constructor(plan: ErasePlan) {
    this.ids = new Set(plan.ventIds);
    this.newKeys = new Map(plan.newKeys);
    this.emptiedKeys = new Set(plan.emptiedKeys);
    this.eventChanges = new Map(plan.eventChanges);
  }

  newKeyFor(key: unknown): string | undefined {
    return this.newKeys.get(readKey(key));
  }

  /** Whether text that cannot be parsed has an erased id or key in quotes. */
  isNamedIn(text: string): boolean {
    return text.split(/\\*"/).some((part) => this.ids.has(part) || this.newKeys.has(part));
  }

  /** `knownIds` are the ids in the line's file. If two vents claim one id, the later one's id is its line's hash. */
  vent(line: string, knownIds: { has(id: string): boolean }): string | undefined {
    return this.edit(line, (fields) => {
      const lineId = idOfLine(line);
      const id = knownIds.has(lineId) || this.ids.has(lineId) ? lineId : fields.id;
      if (this.ids.has(id)) return undefined;
      const edited = this.withNewKeys(fields);
      // An id that was a hash must now be written out, since the line changes or the other claimant is erased.
      return edited !== fields || this.ids.has(fields.id) ? { ...edited, id } : fields;
    });
  }

  event(line: string): string | undefined {
    return this.edit(line, (fields) => this.eventFields(fields));
  }

  eventFields(event: Line): Fields | undefined {
    const changes = this.eventChanges.get(event.id);
    if (changes === null || this.ids.has(event.ventId as string)) return undefined;
    const isEmptied = this.emptiedKeys.has(readKey(event.recurrenceKey ?? event.sourceRecurrenceKey));
    if (Array.isArray(event.archivedRecordIds)) return this.receipt({ ...event, ...changes }, isEmptied);
    if (isEmptied) return undefined;
    const edited = { ...this.withNewKeys(event), ...changes };
    return event.changes ? { ...edited, changes: this.withNewKeys(fieldsOf(event.changes)) } : edited;
  }

  /** A receipt stays for as long as it lists a vent, so that no import brings that vent back. */
  private receipt(receipt: Fields, isEmptied: boolean): Fields | undefined {
    const listed = receipt.archivedRecordIds as string[];
    const archivedRecordIds = listed.filter((id) => !this.ids.has(id));
    const gone = listed.length - archivedRecordIds.length;
    const count = Number(receipt.archivedRecordCount ?? gone) - gone;
    if (archivedRecordIds.length === 0 && (isEmptied || (gone > 0 && count <= 0))) return undefined;
    const edited: Fields = { ...this.withNewKeys(receipt), archivedRecordIds };
    if (gone > 0 && receipt.archivedRecordCount) edited.archivedRecordCount = count;
    if (isEmptied) edited.note = null;
    if (this.newKeyFor(receipt.recurrenceKey) && typeof receipt.backupPath === "string") {
      edited.backupPath = withoutKeyInName(receipt.backupPath);
    }
    return edited;
  }

  /** Returns `fields` itself when it names no erased key. */
  private withNewKeys(fields: Fields): Fields {
    const changed = KEY_FIELDS.filter((name) => this.newKeyFor(fields[name]));
    const typed = readKey(fields.requestedRecurrenceKey);
    // What a person typed may be just the start of a key, or of its words.
    const wasTyped = typed !== undefined && [...this.newKeys.keys()].some((key) => key?.includes(typed));
    if (changed.length === 0 && !wasTyped) return fields;
    const edited = { ...fields, ...Object.fromEntries(changed.map((name) => [name, this.newKeyFor(fields[name])])) };
    return typed === undefined ? edited : { ...edited, requestedRecurrenceKey: edited.recurrenceKey };
  }

  private edit(line: string, change: (fields: Line) => Fields | undefined): string | undefined {
    const fields = parseLine(line, (all) => all);
    if (typeof fields !== "object") return this.withoutNamedParts(line);
    const edited = change(fields);
    if (!edited) return undefined;
    return isDeepStrictEqual(edited, fields) ? line : JSON.stringify({ ...edited, note: edited.note ?? undefined });
  }

  /** A damaged line may be several that lost their line ends, and the others can still be repaired. */
  private withoutNamedParts(line: string): string | undefined {
    if (!this.isNamedIn(line)) return line;
    const parts = line.split(/(?=\{"schemaVersion")/).filter((part) => !this.isNamedIn(part));
    return parts.join("") || undefined;
  }
}
