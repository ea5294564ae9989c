// Adds imported vents to the store, leaving out those that it already has, also under another id.
import type { Writer } from "../../ledger/database.ts";
import { messageOf } from "../../model/message.ts";
import type { StoredVent, VentRecord } from "../../model/vent-record.ts";
import { fieldsOf, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { backupFiles, readBackupIfSound, ventsInBackup } from "../../store/backup.ts";
import type { Store } from "../../store/store.ts";
import { getOrCreate } from "../../support/collections.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { HOUR, MINUTE, timeOf } from "../../support/time.ts";

export interface NewVents {
  added: VentRecord[];
  /** By the id of a record that was passed over: the id under which the store has that vent. */
  twins: Map<string, string>;
}

export async function addVents(records: readonly VentRecord[], store: Store, writer: Writer): Promise<NewVents> {
  const result = await newVents(records, store);
  await assertRoomFor(result.added, store);
  await writer.append(store.logs.vents, result.added);
  return result;
}

/** The records that the store neither has nor has archived or erased, under their own id or a twin's. */
export async function newVents(records: readonly VentRecord[], store: Store): Promise<NewVents> {
  const seen = store.archivedIds();
  const wasErased = store.erasedVents();
  const unseen: VentRecord[] = [];
  await forEachYielding(records, (record) => {
    if (!seen.has(record.id) && !store.logs.vents.contents.has(record.id) && !wasErased(record)) unseen.push(record);
    seen.add(record.id);
  });
  const twins = await findTwins(unseen, store);
  return { added: unseen.filter(({ id }) => !twins.has(id)), twins };
}

export async function assertRoomFor(records: readonly VentRecord[], store: Store): Promise<void> {
  let bytes = 0;
  await forEachYielding(records, (record) => {
    bytes += Buffer.byteLength(JSON.stringify(record)) + 1;
  });
  store.assertRoom(bytes);
}

// Twins are one vent under two ids: the vent that a sink wrote to a file, and the entry imported from that file.

/** A long message can be cut at another place when it is split again, so only its start is compared. */
const COMPARED_LENGTH = 400;
/** VENT.md keeps only the local minute, so twins can be as far apart as two time zones. */
const MAX_ZONE_GAP = 26 * HOUR;
const ZONE_STEP_MINUTES = 15;

type Side = "sent" | "imported";

/** The id of each record that has a twin here or among the records, with the twin's. No vent is the twin of two. */
async function findTwins(records: readonly VentRecord[], store: Store): Promise<Map<string, string>> {
  const waiting = new Map<string, VentRecord[]>();
  const wanted = new Set<Side>();
  await forEachYielding(records, (record) => {
    const side = sideOf(record);
    if (!side) return;
    const otherSide = side === "sent" ? "imported" : "sent";
    wanted.add(otherSide);
    getOrCreate(waiting, likeness(record, otherSide), () => []).push(record);
  });

  const twins = new Map<string, string>();
  if (wanted.size === 0) return twins;
  const pair = (fields: StoredVent): void => {
    const side = sideOf(fields);
    if (!side || !wanted.has(side) || twins.has(fields.id)) return;
    const ours = ventRecord(fields);
    const alike = waiting.get(likeness(ours, side)) ?? [];
    const at = alike.findIndex(
      ({ createdAt }) => Math.abs(timeOf(createdAt) - timeOf(ours.createdAt)) < MAX_ZONE_GAP + MINUTE,
    );
    const [twin] = at < 0 ? [] : alike.splice(at, 1);
    if (twin) twins.set(twin.id, ours.id);
  };
  await eachVentEverKept(store, pair);
  await forEachYielding(records, (record) => {
    if (sideOf(record) === "sent") pair(record);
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
  return `${side} ${minute} ${messageOf(record).replace(/\s/g, "").slice(0, COMPARED_LENGTH)}`;
}

/** A restored vent is still in its backup, and is visited once. */
async function eachVentEverKept(store: Store, visit: (fields: StoredVent) => void): Promise<void> {
  const { contents } = store.logs.vents;
  await forEachYielding(contents.entries, visit);
  for (const path of backupFiles(store.paths.backupDir)) {
    const backup = await readBackupIfSound(path);
    if (!backup) continue;
    await forEachYielding(await ventsInBackup(backup), (fields) => {
      if (!contents.has(fields.id)) visit(fields);
    });
  }
}
