// Works out where the text of some vents has spread: into keys, decisions and receipts. The store then removes it.
import type { AmendEvent, EventOf, EventType } from "../model/events.ts";
import { categoryOfKey } from "../model/keys.ts";
import { type Fields, type StoredVent, TEXT_LIMITS, type TextField, type VentRecord } from "../model/vent-record.ts";
import { backupFiles, readBackupIfSound, ventsInBackup } from "../store/backup.ts";
import { erase } from "../store/erasure.ts";
import type { ErasePlan } from "../store/line-eraser.ts";
import { messageHash, type Tombstone, tombstone } from "../store/tombstones.ts";
import { getOrCreate, unique } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { sha256 } from "../support/hash.ts";
import { AmendedVent } from "./amended-vent.ts";
import { eventsToApply } from "./event-order.ts";
import type { Ledger } from "./ledger.ts";
import { shortIdOf } from "./titles.ts";

const ERASED_TEXT = "[ERASED]";
/** A shorter text turns up inside another by chance. */
const MIN_QUOTE_LENGTH = 12;
/** A key that has this many of a summary's first letters was cut from it. */
const MIN_CUT_KEY_LENGTH = 40;

/** A vent in the store or a backup, retracted or not. */
export interface KeptVent {
  id: string;
  isArchived: boolean;
  /** As it was recorded, then after each amendment. */
  versions: AmendedVent[];
  current: AmendedVent;
}

type StoredEvent = EventOf<EventType>;

export async function keptVents(ledger: Ledger): Promise<KeptVent[]> {
  const { logs, paths } = ledger.store;
  const amendments = new Map<string, AmendEvent[]>();
  for (const event of eventsToApply(logs.amendEvents.contents.entries, 0)) {
    getOrCreate(amendments, event.ventId, () => []).push(event);
  }
  const kept = new Map<string, KeptVent>();
  const keep = (fields: StoredVent, isArchived: boolean): void => {
    if (kept.has(fields.id)) return;
    const events = amendments.get(fields.id) ?? [];
    const versions = Array.from({ length: events.length + 1 }, (_, count) => {
      const version = new AmendedVent(fields, kept.size);
      for (const event of events.slice(0, count)) version.amend(event);
      return version;
    });
    kept.set(fields.id, { id: fields.id, isArchived, versions, current: versions.at(-1) as AmendedVent });
  };
  await forEachYielding(logs.vents.contents.entries, (fields) => keep(fields, false));
  for (const path of backupFiles(paths.backupDir)) {
    const backup = await readBackupIfSound(path);
    if (backup) await forEachYielding(await ventsInBackup(backup), (fields) => keep(fields, true));
  }
  return [...kept.values()];
}

/**
 * Erases the vents of one project that a teammate has erased, and remembers the ids that are not here.
 * Call it with the lock held. Resolves to the number of vents that went.
 */
export async function eraseVents(ledger: Ledger, ids: readonly string[], project: string): Promise<number> {
  const known = ledger.store.erasedIds();
  const wanted = new Set(ids.filter((id) => !known.has(id)));
  if (wanted.size === 0) return 0;
  const kept = await keptVents(ledger);
  const here = kept.filter(({ id }) => wanted.delete(id));
  const going = here.filter(({ current }) => current.project === project).map(({ id }) => id);
  if (going.length > 0) await erase(ledger.store, await planErasure(ledger, kept, going));
  await ledger.store.addTombstones([...wanted].map((id) => tombstone("vent", id, [project])));
  return going.length;
}

/** `ventIds` may also name vents of which only a receipt is left. */
export async function planErasure(ledger: Ledger, kept: KeptVent[], ventIds: string[]): Promise<ErasePlan> {
  const ids = new Set(ventIds);
  const going = kept.filter(({ id }) => ids.has(id));
  const { curation } = ledger;
  const events = eventsOf(ledger);
  const receiptKeys = events.flatMap((event) =>
    event.eventType === "retention_lifecycle" && event.archivedRecordIds.some((id) => ids.has(id))
      ? (event.recurrenceKey ?? [])
      : [],
  );
  const versions = going.flatMap((vent) => vent.versions);
  const ownKeys = unique(versions.map(({ key }) => key));
  const groups = new Set([...ownKeys, ...receiptKeys].map((key) => curation.resolve(key)));
  const staying = kept.filter(({ id, current }) => !ids.has(id) && groups.has(curation.resolve(current.key)));
  const survivingGroups = new Set(staying.map(({ current }) => curation.resolve(current.key)));
  const emptiedKeys = unique([...groups, ...curation.aliases.keys()]).filter((key) => {
    const group = curation.resolve(key);
    return groups.has(group) && !survivingGroups.has(group);
  });
  const newKeys = new Map(
    unique([...emptiedKeys, ...keysThatGo(versions, staying, events)]).map((key) => [key, erasedKey(key)]),
  );

  const emptied = new Set(emptiedKeys);
  const recordsOf = (vents: AmendedVent[]): Promise<VentRecord[]> => mapYielding(vents, (vent) => vent.record());
  const erased = await recordsOf(versions);
  const quotes = new Quotes(erased, await recordsOf(staying.map(({ current }) => current)));
  const eventChanges = new Map<string, Fields | null>();
  await forEachYielding(events, (event) => {
    const [subject, target] = keysOf(event);
    if (event.eventType === "vent_amendment" && ids.has(event.ventId)) eventChanges.set(event.id, null);
    else if (emptied.has(subject) && event.eventType !== "retention_lifecycle") eventChanges.set(event.id, null);
    else if ([subject, target].some((key) => groups.has(curation.resolve(key)))) {
      const changes = withoutQuotes(event, quotes, newKeys.has(subject) || newKeys.has(target));
      if (changes !== undefined) eventChanges.set(event.id, changes);
    }
  });

  const projectById = new Map(going.map(({ id, current }) => [id, current.project]));
  const projects = unique(projectById.values());
  const tombstones: Tombstone[] = [
    ...ventIds.map((id) => tombstone("vent", id, projectById.has(id) ? [projectById.get(id) as string] : projects)),
    ...[...eventChanges].flatMap(([id, changes]) => (changes ? [] : tombstone("event", id, projects))),
    ...[...newKeys.keys()].map((key) => tombstone("key", sha256(key), projects)),
    ...unique(erased.filter(({ channel }) => channel).map(messageHash)).map((hash) => tombstone("message", hash, [])),
  ];
  return { ventIds, newKeys: [...newKeys], emptiedKeys, eventChanges: [...eventChanges], tombstones };
}

/** It depends on the old key alone, so every machine that erases a vent comes to the same one. */
export function erasedKey(key: string): string {
  return `${categoryOfKey(key) ?? "other"}:erased-${shortIdOf(key)}`;
}

/**
 * A key that was made from an erased summary goes, unless a vent that stays has that summary too.
 * A key that was given goes, unless a vent that stays has it, or a person gave it to the group.
 */
function keysThatGo(erased: AmendedVent[], staying: KeptVent[], events: StoredEvent[]): string[] {
  const summaryKeys = (vents: AmendedVent[]): Set<string> =>
    new Set(vents.filter(isKeyedBySummary).map(({ key }) => key));
  const fromErasedSummary = summaryKeys(erased);
  const fromOtherSummary = summaryKeys(staying.flatMap(({ versions }) => versions));
  const inUse = new Set(staying.map(({ current }) => current.key));
  const chosen = new Set(events.map((event) => "action" in event && event.action === "rename" && keysOf(event)[1]));
  return unique(erased.map(({ key }) => key)).filter((key) =>
    fromErasedSummary.has(key) ? !(inUse.has(key) && fromOtherSummary.has(key)) : !inUse.has(key) && !chosen.has(key),
  );
}

/** It compares letters and digits only, since an older key was made under other rules, and may end in a hash. */
function isKeyedBySummary({ key, summary }: AmendedVent): boolean {
  const letters = (text: string): string =>
    text
      .toLowerCase()
      .normalize("NFC")
      .replace(/[^\p{L}\p{N}]/gu, "");
  const words = key.slice(key.indexOf(":") + 1);
  const text = letters(summary);
  return [words, words.replace(/-\w+$/, "")]
    .map(letters)
    .some((start) => start === text || (start.length >= MIN_CUT_KEY_LENGTH && text.startsWith(start)));
}

function eventsOf({ store }: Ledger): StoredEvent[] {
  const { vents, ...logs } = store.logs;
  return Object.values(logs).flatMap(({ contents }): StoredEvent[] => contents.entries);
}

/** The key that an event is about, and the one that it leads to. Empty where it has none. */
function keysOf(event: StoredEvent): [string, string] {
  if (event.eventType === "recurrence_curation") return [event.sourceRecurrenceKey, event.targetRecurrenceKey ?? ""];
  return [("recurrenceKey" in event && event.recurrenceKey) || "", ""];
}

/** What must change in an event of a group that stays: null to remove it, undefined for nothing. */
function withoutQuotes(event: StoredEvent, quotes: Quotes, namesErasedKey: boolean): Fields | null | undefined {
  const changes: Fields = {};
  // The note of an automatic join lists the words that matched.
  const listsWords = "automatic" in event && namesErasedKey;
  if (event.note && (listsWords || quotes.isIn(event.note))) changes.note = null;
  if (event.eventType === "group_title" && quotes.isIn(event.title)) return null;
  if (event.eventType === "workaround_approval") {
    const signatures = event.signatures.filter((signature) => !quotes.isIn(signature));
    if (signatures.length < event.signatures.length) changes.signatures = signatures;
    if (quotes.isIn(event.text)) {
      if (event.action === "propose") return null;
      // Without the event, an earlier approval would be in force again.
      Object.assign(changes, { action: "withdraw", text: ERASED_TEXT });
    }
  }
  return Object.keys(changes).length > 0 ? changes : undefined;
}

/** Finds text that was copied from the erased vents, and that no vent which stays has too. */
class Quotes {
  private readonly erased: string[];
  private readonly staying: string[];

  constructor(erased: VentRecord[], staying: VentRecord[]) {
    const textsOf = (vent: VentRecord): string[] => [
      ...(Object.keys(TEXT_LIMITS) as TextField[]).flatMap((name) => vent[name]?.replace(/\s+/g, " ") ?? []),
      ...(vent.signatures ?? []),
    ];
    const kept = new Set(staying.flatMap(textsOf));
    this.staying = [...kept];
    this.erased = unique(erased.flatMap(textsOf)).filter((text) => !kept.has(text));
  }

  isIn(text: string): boolean {
    const holds = (whole: string, part: string): boolean =>
      whole === part || (part.length >= MIN_QUOTE_LENGTH && whole.includes(part));
    // A title may be a summary that was cut short.
    const piece = text.replace(/…$/, "");
    return (
      this.erased.some((erased) => holds(text, erased) || holds(erased, piece)) &&
      !this.staying.some((other) => holds(other, piece))
    );
  }
}
