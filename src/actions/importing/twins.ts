// A vent that a sink sent out and the entry that was imported from that sink's file are one vent under two ids.
import { messageOf } from "../../membrane/message.ts";
import { fieldsOf, type StoredVent, type VentRecord, ventRecord } from "../../membrane/vent-record.ts";
import { SOURCES } from "../../membrane/vocabulary.ts";
import { backupFiles, readBackup, ventOn } from "../../store/backup.ts";
import type { Store } from "../../store/store.ts";
import { obtain } from "../../support/collections.ts";
import { paced } from "../../support/pace.ts";
import { HOUR, MINUTE, timeOf } from "../../support/time.ts";

/** A long message can be cut at another place when it is split again, so only its start is compared. */
const COMPARED_LENGTH = 400;
/** VENT.md keeps only the local minute, so twins can be as far apart as two time zones. */
const MAX_ZONE_GAP = 26 * HOUR;
const ZONE_STEP_MINUTES = 15;

type Side = "sent" | "imported";

/** The id of each record that has a twin in the store or its backups, with the twin's. No vent is the twin of two. */
export async function findTwins(records: readonly VentRecord[], store: Store): Promise<Map<string, string>> {
  const waiting = new Map<string, VentRecord[]>();
  const wanted = new Set<Side>();
  await paced(records, (record) => {
    const side = sideOf(record);
    if (!side) return;
    const otherSide = side === "sent" ? "imported" : "sent";
    wanted.add(otherSide);
    obtain(waiting, likeness(record, otherSide), () => []).push(record);
  });

  const twins = new Map<string, string>();
  if (wanted.size === 0) return twins;
  await eachVentEverKept(store, (fields) => {
    const side = sideOf(fields);
    if (!side || !wanted.has(side)) return;
    const ours = ventRecord(fields);
    const alike = waiting.get(likeness(ours, side)) ?? [];
    const at = alike.findIndex(
      ({ createdAt }) => Math.abs(timeOf(createdAt) - timeOf(ours.createdAt)) < MAX_ZONE_GAP + MINUTE,
    );
    if (at >= 0) for (const { id } of alike.splice(at, 1)) twins.set(id, ours.id);
  });
  return twins;
}

function sideOf({ channel, context }: StoredVent): Side | undefined {
  if (fieldsOf(context).source === SOURCES.import) return "imported";
  return channel ? "sent" : undefined;
}

/** What twins have in common, in whichever zones they were written and read. */
function likeness(record: VentRecord, side: Side): string {
  const minute = Math.floor(timeOf(record.createdAt) / MINUTE) % ZONE_STEP_MINUTES;
  return `${side} ${minute} ${messageOf(record).replaceAll(" ", "").slice(0, COMPARED_LENGTH)}`;
}

/** A restored vent is still in its backup, and is visited once. */
async function eachVentEverKept(store: Store, visit: (fields: StoredVent) => void): Promise<void> {
  const { contents } = store.logs.vents;
  await paced(contents.entries, visit);
  for (const path of backupFiles(store.paths.backupDir)) {
    // A damaged backup is doctor's to report; it must not stop an import.
    const backup = await readBackup(path).catch(() => undefined);
    await paced(backup?.lines ?? [], (line) => {
      const fields = ventOn(line);
      if (fields && !contents.has(fields.id)) visit(fields);
    });
  }
}
