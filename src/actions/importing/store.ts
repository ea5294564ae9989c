import { basename, dirname } from "node:path";
import type { ApprovalEvent, CurationEvent } from "../../membrane/events.ts";
import { type VentRecord, ventRecord } from "../../membrane/vent-record.ts";
import { standingApprovals } from "../../recurrence/decisions.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { explained } from "../../store/files.ts";
import { ventFormat } from "../../store/line-formats.ts";
import { Log } from "../../store/log.ts";
import { assertWithinLimit, type Logs, Store } from "../../store/store.ts";
import { paced } from "../../support/pace.ts";
import { timeOf } from "../../support/time.ts";
import type { Imported } from "../../views/data.ts";
import type { Context } from "../action.ts";
import { addVents } from "./add-vents.ts";

/** Imports another agent-vent store, or resolves to undefined if the file holds no vents of ours. */
export async function importStore(path: string, { keeper, source }: Context): Promise<Imported | undefined> {
  const theirs = await readStore(path);
  const { entries, faults, faultyLines } = theirs.vents.contents;
  if (entries.length === 0 && theirs.vents.stats?.size) return undefined;
  const records: VentRecord[] = [];
  await paced(entries, (fields) => records.push(ventRecord(fields)));

  return keeper.write(async (before, writer) => {
    const ours = keeper.store.logs;
    const archived = keeper.store.archivedIds();
    const isNewTo = (log: Log<{ id: string }>) => (event: { id: string }) => !log.contents.has(event.id);
    const stamped = <T extends object>(event: T): T => ({ ...event, context: { source } });
    const decided = theirs.reviewEvents.contents.entries;
    const reviews = [
      ...decided.filter((event) => event.eventType === "review_state"),
      ...standingApprovals(decided).map(asProposal),
    ]
      .filter(isNewTo(ours.reviewEvents))
      .map(stamped);
    const curation = withoutOverruling(
      theirs.curationEvents.contents.entries.filter(isNewTo(ours.curationEvents)),
      before,
    );
    const amendments = theirs.amendEvents.contents.entries
      .filter(isNewTo(ours.amendEvents))
      .filter(({ ventId }) => !archived.has(ventId));

    const imported = (await addVents(records, keeper.store, writer)).length;
    await writer.append(ours.amendEvents, amendments);
    await writer.append(ours.curationEvents, curation);
    await writer.append(ours.reviewEvents, reviews);
    return {
      format: "agent-vent",
      imported,
      skipped: records.length - imported,
      decisions: reviews.length + curation.length + amendments.length,
      joined: 0,
      unreadableCount: faults.malformed + faults.oversized + faults.invalid,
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
    throw explained(error, dirname(path));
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
  const decidedAt = new Map(entries.map((event) => [event.sourceRecurrenceKey, timeOf(event.createdAt)]));
  const isDecided = (key = ""): boolean => ledger.decisions.history(key).length > 0;
  return events
    .filter((event) => timeOf(event.createdAt) >= (decidedAt.get(event.sourceRecurrenceKey) ?? 0))
    .map((event) =>
      event.action === "rename" && isDecided(event.targetRecurrenceKey) ? { ...event, action: "merge" } : event,
    );
}
