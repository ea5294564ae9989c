// Works out where the text of some vents has spread: into keys, decisions and receipts. The store then removes it.
import type { EventOf, EventType } from "../model/events.ts";
import { categoryOfKey } from "../model/keys.ts";
import { type Fields, TEXT_LIMITS, type TextField } from "../model/vent-record.ts";
import { erase } from "../store/erasure.ts";
import type { ErasePlan } from "../store/line-eraser.ts";
import { messageHash, type Tombstone, tombstone } from "../store/tombstones.ts";
import { unique } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { sha256 } from "../support/hash.ts";
import type { AmendedVent } from "./amended-vent.ts";
import { type KeptVent, keptVents } from "./kept-vents.ts";
import type { Ledger } from "./ledger.ts";
import { mangledKey } from "./mangled-keys.ts";
import { shortIdOf } from "./titles.ts";

const ERASED_TEXT = "[ERASED]";
/** A shorter text turns up inside another by chance. */
const MIN_QUOTE_LENGTH = 12;
/** A key that has this many of a summary's first letters was cut from it. */
const MIN_CUT_KEY_LENGTH = 40;

type StoredEvent = EventOf<EventType>;

/**
 * Erases the vents of one project that a teammate has erased, and remembers the ids that are not here.
 * Call it with the lock held. Resolves to the number of vents that went.
 */
export async function eraseVents(ledger: Ledger, ids: readonly string[], project: string): Promise<number> {
  const known = ledger.store.erasedIds();
  const wanted = new Set(ids.filter((id) => !known.has(id)));
  if (wanted.size === 0) return 0;
  const kept = await keptVents(ledger.store);
  const here = kept.filter(({ id }) => wanted.has(id));
  for (const { id } of here) wanted.delete(id);
  const going = here.filter(({ current }) => current.project === project).map(({ id }) => id);
  if (going.length > 0) await erase(ledger.store, await planErasure(ledger, kept, going));
  await ledger.store.addTombstones([...wanted].map((id) => tombstone("vent", id, [project])));
  return going.length;
}

/** `ventIds` may also name vents of which only a receipt is left. */
export async function planErasure(ledger: Ledger, kept: KeptVent[], ventIds: string[]): Promise<ErasePlan> {
  const ids = new Set(ventIds);
  const events = eventsOf(ledger);
  const going = kept.filter(({ id }) => ids.has(id));
  const versions = going.flatMap((vent) => vent.versions);
  const groupOf = (key: string): string => ledger.curation.resolve(key);
  const groups = new Set([...versions.map(({ key }) => key), ...archiveKeys(events, ids)].map(groupOf));
  const staying = kept.filter(({ id, current }) => !ids.has(id) && groups.has(groupOf(current.key)));

  const emptiedGroups = new Set(groups);
  for (const { current } of staying) emptiedGroups.delete(groupOf(current.key));
  const emptied = new Set(
    [...groups, ...ledger.curation.aliases.keys()].filter((key) => emptiedGroups.has(groupOf(key))),
  );
  const newKeys = new Map([...emptied, ...keysThatGo(versions, staying, events)].map((key) => [key, erasedKey(key)]));
  // The original tool stored some decisions under a mangled key, which several keys can share.
  const otherSpellings = new Set(kept.flatMap(({ current: { key } }) => (newKeys.has(key) ? [] : mangledKey(key))));
  for (const [key, newKey] of [...newKeys]) {
    if (otherSpellings.has(mangledKey(key))) continue;
    newKeys.set(mangledKey(key), newKey);
    if (emptied.has(key)) emptied.add(mangledKey(key));
  }

  const quotes = new Quotes(
    versions,
    staying.map(({ current }) => current),
  );
  const partedFrom = partedKeys(events);
  const changesTo = (event: StoredEvent): Fields | null | undefined => {
    if (event.eventType === "vent_amendment") return ids.has(event.ventId) ? null : undefined;
    const keys = keysOf(event);
    if (emptied.has(keys[0]) && event.eventType !== "retention_lifecycle") return null;
    if (event.note && emptied.has(partedFrom.get(event.id) ?? keys[1])) return { note: null };
    if (!keys.some((key) => groups.has(groupOf(key)))) return undefined;
    const namesErasedKey = keys.some((key) => newKeys.has(key));
    return withoutQuotes(event, quotes, namesErasedKey);
  };
  const eventChanges: ErasePlan["eventChanges"] = [];
  const endedWorkarounds: string[] = [];
  await forEachYielding(events, (event) => {
    const changes = changesTo(event);
    if (changes === undefined) return;
    eventChanges.push([event.id, changes]);
    const removesText = changes === null || changes.text;
    if (event.eventType === "workaround_approval" && removesText) endedWorkarounds.push(event.text);
  });

  const plan = { ventIds, newKeys: [...newKeys], emptiedKeys: [...emptied], eventChanges };
  return { ...plan, tombstones: await tombstonesFor(plan, going, endedWorkarounds) };
}

/** An event that removes a merge does not name the merge's target. This maps each such event's id to that target. */
function partedKeys(events: StoredEvent[]): Map<string, string> {
  const targets = new Map<string, string>();
  const parted = new Map<string, string>();
  for (const event of events.filter(({ eventType }) => eventType === "recurrence_curation")) {
    const [source, target] = keysOf(event);
    if (target) targets.set(source, target);
    else parted.set(event.id, targets.get(source) ?? "");
  }
  return parted;
}

/** The keys under which any of these vents was archived or restored. */
function archiveKeys(events: StoredEvent[], ids: ReadonlySet<string>): string[] {
  return events
    .filter((event) => event.eventType === "retention_lifecycle")
    .flatMap(({ archivedRecordIds, recurrenceKey = [] }) =>
      archivedRecordIds.some((id) => ids.has(id)) ? recurrenceKey : [],
    );
}

async function tombstonesFor(
  plan: Omit<ErasePlan, "tombstones">,
  going: KeptVent[],
  workarounds: string[],
): Promise<Tombstone[]> {
  const ownProject = new Map(going.map(({ id, current }) => [id, [current.project]]));
  const projects = unique([...ownProject.values()].flat());
  const sent = going.flatMap(({ versions }) => versions).filter(({ fields }) => fields.channel);
  const sentMessages = unique(await mapYielding(sent, (vent) => messageHash(vent.record())));
  return [
    ...plan.ventIds.map((id) => tombstone("vent", id, ownProject.get(id) ?? projects)),
    ...plan.eventChanges.flatMap(([id, changes]) => (changes ? [] : tombstone("event", id, projects))),
    ...plan.newKeys.map(([key]) => tombstone("key", sha256(key), projects)),
    ...sentMessages.map((hash) => tombstone("message", hash, [])),
    // By these, `workaround publish` knows which lines to take out, and an import which proposals to skip.
    ...unique(workarounds).map((summary) => tombstone("message", messageHash({ summary }), [])),
  ];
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
  const fromOtherSummary = summaryKeys(
    staying.flatMap(({ versions }) => versions.filter(({ key }) => fromErasedSummary.has(key))),
  );
  const inUse = new Set(staying.map(({ current }) => current.key));
  const chosen = new Set(events.map((event) => "action" in event && event.action === "rename" && keysOf(event)[1]));
  const stays = (key: string): boolean =>
    fromErasedSummary.has(key) ? inUse.has(key) && fromOtherSummary.has(key) : inUse.has(key) || chosen.has(key);
  return unique(erased.map(({ key }) => key)).filter((key) => !stays(key));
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
  private readonly vents: Record<"erased" | "staying", AmendedVent[]>;
  /** Read only when needed, since a group may have many thousands of vents. */
  private readonly texts: { erased?: string[]; staying?: Set<string> } = {};

  constructor(erased: AmendedVent[], staying: AmendedVent[]) {
    this.vents = { erased, staying };
  }

  isIn(text: string): boolean {
    // A title may be a summary that was cut short.
    const piece = text.replace(/…$/, "");
    this.texts.erased ??= unique(this.vents.erased.flatMap(textsOf));
    const quoted = this.texts.erased.filter((erased) => holds(text, erased) || holds(erased, piece));
    if (quoted.length === 0) return false;
    this.texts.staying ??= new Set(this.vents.staying.flatMap(textsOf));
    const { staying } = this.texts;
    return quoted.some((erased) => !staying.has(erased)) && ![...staying].some((other) => holds(other, piece));
  }
}

/** A vent's texts, each on one line, as an event would have it. */
function textsOf(vent: AmendedVent): string[] {
  const record = vent.record();
  const texts = (Object.keys(TEXT_LIMITS) as TextField[]).flatMap((name) => record[name]?.replace(/\s+/g, " ") ?? []);
  return [...texts, ...(record.signatures ?? [])];
}

function holds(whole: string, part: string): boolean {
  return whole === part || (part.length >= MIN_QUOTE_LENGTH && whole.includes(part));
}
