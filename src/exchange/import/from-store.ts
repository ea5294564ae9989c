import { basename, dirname } from "node:path";
import type { Database } from "../../ledger/database.ts";
import { activeApprovals } from "../../ledger/decisions.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { ApprovalEvent, CurationEvent } from "../../model/events.ts";
import { type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { explainStoreError } from "../../store/files.ts";
import { ventFormat } from "../../store/line-formats.ts";
import { Log } from "../../store/log.ts";
import { assertWithinLimit, type Logs, Store } from "../../store/store.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { timeOf } from "../../support/time.ts";
import type { Imported } from "./add-vents.ts";
import { addVents } from "./add-vents.ts";

/** Imports another agent-vent store, or resolves to undefined if the file holds no vents of ours. */
export async function importStore(path: string, db: Database): Promise<Imported | undefined> {
  const theirs = await readStore(path);
  const { entries, skippedCount, faultyLines } = theirs.vents.contents;
  if (entries.length === 0 && theirs.vents.stats?.size) return undefined;
  const records: VentRecord[] = [];
  // Each entry gives way to its clean form, so that a large store is not held twice.
  await forEachYielding(entries, (fields, index) => {
    records.push(ventRecord(fields));
    entries[index] = records[index] as VentRecord;
  });

  return db.write(async (before, writer) => {
    const ours = db.store.logs;
    const archived = db.store.archivedIds();
    const isNewTo = (log: Log<{ id: string }>) => (event: { id: string }) => !log.contents.has(event.id);
    const stamped = <T extends object>(event: T): T => ({ ...event, context: { source: SOURCES.import } });
    const decided = theirs.reviewEvents.contents.entries;
    const reviews = [
      ...decided.filter((event) => event.eventType === "review_state"),
      ...activeApprovals(decided).map(asProposal),
    ]
      .filter(isNewTo(ours.reviewEvents))
      .map(stamped);
    const curation = withoutOverruling(
      theirs.curationEvents.contents.entries.filter(isNewTo(ours.curationEvents)),
      before,
    );

    const { added, twins } = await addVents(records, db.store, writer);
    const amendments = theirs.amendEvents.contents.entries
      .filter(isNewTo(ours.amendEvents))
      .map((event) => ({ ...event, ventId: twins.get(event.ventId) ?? event.ventId }))
      .filter(({ ventId }) => !archived.has(ventId));
    await writer.append(ours.amendEvents, amendments);
    await writer.append(ours.curationEvents, curation);
    await writer.append(ours.reviewEvents, reviews);
    return {
      format: "agent-vent",
      imported: added.length,
      skipped: records.length - added.length,
      decisions: reviews.length + curation.length + amendments.length,
      joined: 0,
      unreadableCount: skippedCount,
      unreadable: faultyLines.map(({ line, fault }) => ({ line, reason: `the line is ${fault}` })),
    };
  });
}

/** The events beside a file belong to it only if it is that folder's vents.jsonl. */
async function readStore(path: string): Promise<Logs> {
  const store = new Store(dirname(path));
  const logs = { ...store.logs, vents: new Log(path, ventFormat) };
  try {
    assertWithinLimit(path);
    for (const log of basename(path) === "vents.jsonl" ? Object.values(logs) : [logs.vents]) await log.refresh();
  } catch (error) {
    throw explainStoreError(error, dirname(path));
  }
  return logs;
}

/** Nobody here has read it yet. */
function asProposal(approval: ApprovalEvent): ApprovalEvent {
  return { ...approval, action: "propose" };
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
