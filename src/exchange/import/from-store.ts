// Takes in another store: its vents under their own keys, and the decisions that overrule nothing here.
import { basename, dirname } from "node:path";
import type { Database } from "../../ledger/database.ts";
import { activeApprovals } from "../../ledger/decisions.ts";
import { isClosed } from "../../ledger/flags.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { projectOfStamps } from "../../ledger/projects.ts";
import {
  type AmendEvent,
  type ApprovalEvent,
  type CurationEvent,
  type EventOf,
  type EventType,
  type ReviewEvent,
  readEvent,
  type TitleEvent,
} from "../../model/events.ts";
import { type StoredVent, type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SEVERITY_RANK, SOURCES } from "../../model/vocabulary.ts";
import { explainStoreError } from "../../store/files.ts";
import { ventFormat } from "../../store/line-formats.ts";
import { Log } from "../../store/log.ts";
import { assertWithinLimit, Store } from "../../store/store.ts";
import { messageHash } from "../../store/tombstones.ts";
import { forEachYielding, mapYielding } from "../../support/event-loop.ts";
import { timeOf } from "../../support/time.ts";
import { addVents } from "./add-vents.ts";
import type { Intake } from "./imported.ts";
import { keyReplacer, withKeys } from "./line-keys.ts";
import type { ProjectStamps } from "./project-finder.ts";

export interface StoreLines extends Pick<Intake, "format" | "leftOut" | "unreadable" | "unreadableCount"> {
  vents: VentRecord[];
  decisions: (ReviewEvent | ApprovalEvent | TitleEvent)[];
  curation: CurationEvent[];
  amendments: AmendEvent[];
}

/** Undefined if the file holds no vents of ours. The events beside it count only if it is that folder's vents.jsonl. */
export async function readStore(path: string): Promise<StoreLines | undefined> {
  const logs = { ...new Store(dirname(path)).logs, vents: new Log(path, ventFormat) };
  const isStoreFile = basename(path) === "vents.jsonl";
  try {
    assertWithinLimit(path);
    for (const log of isStoreFile ? Object.values(logs) : [logs.vents]) await log.refresh();
  } catch (error) {
    throw explainStoreError(error, dirname(path));
  }
  const { entries, skippedCount, faultyLines } = logs.vents.contents;
  const hasOurFields = (fields: StoredVent): boolean => "recurrenceKey" in fields || "context" in fields;
  const isOurs = isStoreFile ? entries.length > 0 || !logs.vents.stats?.size : entries.some(hasOurFields);
  if (!isOurs) return undefined;
  // Entries are cleaned in place, so that a large store is not held in memory twice.
  await forEachYielding(entries, (fields, index) => {
    entries[index] = ventRecord(fields);
  });
  return {
    format: "agent-vent",
    vents: entries as VentRecord[],
    decisions: logs.reviewEvents.contents.entries,
    curation: logs.curationEvents.contents.entries,
    amendments: logs.amendEvents.contents.entries,
    leftOut: {},
    unreadableCount: skippedCount,
    unreadable: faultyLines.map(({ line, fault }) => ({ line, reason: `the line is ${fault}` })),
  };
}

/** With `project`, every vent and decision moves to that project. */
export function importStore(theirs: StoreLines, project: ProjectStamps | undefined, db: Database): Promise<Intake> {
  const { format, leftOut, unreadable, unreadableCount } = theirs;
  return db.write(async (before, writer) => {
    const ours = db.store.logs;
    const gone = new Set([...db.store.archivedIds(), ...db.store.erasedIds()]);
    const replaceErased = keyReplacer(db.store.tombstones.contents.entries);
    const rekeyed = <Line extends object>(line: Line): Line =>
      withKeys(line, (key) => (before.groupOf(key) ? key : replaceErased(key)));
    const vents = await mapYielding(theirs.vents, (vent) =>
      rekeyed(project ? { ...vent, context: { ...vent.context, repo: undefined, ...project } } : vent),
    );
    // Each is read again, since only now are the secrets in this process's environment looked for.
    const newTo = <Event extends EventOf<EventType>>(log: Log<Event>, events: Event[]): Event[] =>
      events
        .filter(({ id }) => !log.contents.has(id) && !gone.has(id))
        .map((event) => rekeyed((readEvent(event.eventType, { ...event }) ?? event) as Event));
    const theirCuration = newTo(ours.curationEvents, theirs.curation);
    const curation = withoutOverruling(theirCuration, before);

    const { added, twins } = await addVents(vents, db.store, writer);
    const amendments = newTo(ours.amendEvents, theirs.amendments)
      .map((event) => ({ ...event, ventId: twins.get(event.ventId) ?? event.ventId }))
      .filter(({ ventId }) => !gone.has(ventId));
    await writer.append(ours.amendEvents, amendments);
    const merged = await writer.append(ours.curationEvents, curation);

    const theirIds = new Set(vents.map(({ id }) => twins.get(id) ?? id));
    const theirDecisions = newTo(ours.reviewEvents, withoutErased(withProposals(theirs.decisions), merged));
    const decisions = theirDecisions
      .filter((event) => event.eventType !== "review_state" || !hidesGraverVent(event, theirIds, merged))
      .map((event) => ({
        ...event,
        ...(project && "projects" in event && { projects: [projectOfStamps(project)] }),
        context: { ...event.context, source: SOURCES.import },
      }));
    await writer.append(ours.reviewEvents, decisions);
    const stillOpen = theirDecisions.length - decisions.length;
    return {
      format,
      ids: added.map(({ id }) => id),
      skipped: vents.length - added.length,
      decisions: decisions.length + curation.length + amendments.length,
      joined: 0,
      undated: 0,
      leftOut: { ...leftOut, stillOpen, overruled: theirCuration.length - curation.length },
      unreadableCount,
      unreadable,
    };
  });
}

/** The approvals in force become proposals, since nobody here has read them yet. */
function withProposals(events: StoreLines["decisions"]): StoreLines["decisions"] {
  return [
    ...events.filter(({ eventType }) => eventType !== "workaround_approval"),
    ...activeApprovals(events).map((approval): ApprovalEvent => ({ ...approval, action: "propose" })),
  ];
}

/** A copy may hold later decisions on an erased group, and an export gives its decisions new ids. */
function withoutErased(events: StoreLines["decisions"], ledger: Ledger): StoreLines["decisions"] {
  const { entries } = ledger.store.tombstones.contents;
  const replaceErased = keyReplacer(entries);
  const hashes = new Set(entries.map(({ erased }) => erased));
  return events.filter((event) => {
    if (event.eventType === "workaround_approval" && hashes.has(messageHash({ summary: event.text }))) return false;
    const [key, newKey] = [event.recurrenceKey, replaceErased(event.recurrenceKey)];
    return key === newKey || ledger.groupOf(key) || ledger.groupOf(newKey);
  });
}

/** Whether it would close a group that has a graver vent here than any that its author saw. */
function hidesGraverVent(review: ReviewEvent, theirIds: ReadonlySet<string>, ledger: Ledger): boolean {
  const group = ledger.groupOf(review.recurrenceKey);
  if (!group?.isOpen || !isClosed(review.state)) return false;
  const highest = { theirs: review.maxSeverity ? SEVERITY_RANK[review.maxSeverity] : -1, ours: -1 };
  for (const { fields, rank } of group.vents) {
    const side = theirIds.has(fields.id) ? "theirs" : "ours";
    highest[side] = Math.max(highest[side], rank);
  }
  return highest.ours > highest.theirs;
}

/** A later choice made here stands, and a rename onto a key in use here must not displace that group's decisions. */
function withoutOverruling(events: CurationEvent[], ledger: Ledger): CurationEvent[] {
  const { entries } = ledger.store.logs.curationEvents.contents;
  const curatedAt = new Map(entries.map((event) => [event.sourceRecurrenceKey, timeOf(event.createdAt)]));
  // Decisions follow a rename, so a merge of the new name would hide them too.
  const carriedAt = new Map<string, number>();
  return events.flatMap((event) => {
    const { sourceRecurrenceKey: source, targetRecurrenceKey: target = "" } = event;
    const time = timeOf(event.createdAt);
    if (time < (curatedAt.get(source) ?? 0)) return [];
    const isTaken = ledger.decisions.history(target).length > 0;
    const action = event.action === "rename" && isTaken ? "merge" : event.action;
    const decidedAt = Math.max(lastDecided(source, ledger), carriedAt.get(source) ?? 0);
    if (action === "rename") carriedAt.set(target, decidedAt);
    return action === "merge" && time < decidedAt ? [] : [{ ...event, action }];
  });
}

/** The time of the latest review or approval in force for a key or the group it is in, or 0. */
function lastDecided(key: string, { curation, decisions }: Ledger): number {
  const inForce = [curation.home(key), curation.resolve(key)].flatMap((home) => [
    decisions.review(home),
    decisions.approvals.get(home),
  ]);
  return Math.max(...inForce.map((event) => (event ? timeOf(event.createdAt) : 0)));
}
