import { dirname } from "node:path";
import { messageOf, splitMessage } from "../../membrane/message.ts";
import { fieldsOf, type StoredVent, type VentRecord, ventRecord } from "../../membrane/vent-record.ts";
import { type PeerEntry, readPeerFile } from "../../peers/read-peer-file.ts";
import { IMPORT_SOURCE } from "../../recurrence/decisions.ts";
import { projectOf } from "../../recurrence/projects.ts";
import { joinsOnArrival } from "../../recurrence/regrouping.ts";
import { backupFiles, readBackup, ventOn } from "../../store/backup.ts";
import type { Store } from "../../store/store.ts";
import { obtain } from "../../support/collections.ts";
import { sha256 } from "../../support/hash.ts";
import { paced } from "../../support/pace.ts";
import { HOUR, MINUTE, timeOf } from "../../support/time.ts";
import type { Imported } from "../../views/data.ts";
import type { Context } from "../action.ts";
import { writeJoins } from "../shared/write-joins.ts";
import { addVents } from "./add-vents.ts";

const UNREADABLE_SHOWN = 20;
const COMPARED_LENGTH = 400;

export async function importPeerFile(path: string, context: Context): Promise<Imported> {
  const { keeper } = context;
  const { format, entries, unreadable } = await readPeerFile(path);
  const toRecord = recordMaker(dirname(path), context.source);
  const records: VentRecord[] = [];
  await paced(entries, (entry) => records.push(toRecord(entry)));

  const added = await keeper.write(async (_, writer) => {
    const wasSentByUs = await sentMessages(keeper.store);
    return addVents(
      records.filter((record) => record.summary !== "" && !wasSentByUs(record)),
      keeper.store,
      writer,
    );
  });
  const ids = new Set(added.map(({ id }) => id));
  const joins = ids.size === 0 ? [] : await keeper.read((ledger) => joinsOnArrival(ledger, ids));
  return {
    format,
    imported: added.length,
    skipped: records.length - added.length,
    decisions: 0,
    joined: (await writeJoins(joins, context)).length,
    unreadableCount: unreadable.length,
    unreadable: unreadable.slice(0, UNREADABLE_SHOWN),
  };
}

/** An entry's id comes from its content, so a second import finds it already there. */
function recordMaker(folder: string, source: string): (entry: PeerEntry) => VentRecord {
  const repeats = new Map<string, number>();
  const projects = new Map<string, string>();
  return ({ sourceId, createdAt, text, tags, severity, channel, agent, cwd, projectName }) => {
    const found = new Set<string>();
    const told = splitMessage(text, found);
    const identity = sha256([sourceId, createdAt, messageOf(told)].join("\n"));
    // With no id to tell them apart, two equal entries of one minute are two vents.
    const repeat = sourceId ? 0 : (repeats.get(identity) ?? 0);
    repeats.set(identity, repeat + 1);
    const project = projectName ?? obtain(projects, cwd ?? folder, projectOf);
    const id = sha256(`${identity}\n${repeat}`).slice(0, 32);
    return ventRecord(
      { ...told, id, createdAt, tags, severity, channel, context: { cwd, project, agent, source } },
      found,
    );
  };
}

/** Tells what our own sinks wrote. VENT.md keeps only the local minute, so the time may be off by a time zone. */
async function sentMessages(store: Store): Promise<(record: VentRecord) => boolean> {
  const minutesByMessage = new Map<string, number[]>();
  const note = (fields: StoredVent | undefined): void => {
    if (!fields?.channel || fieldsOf(fields.context).source === IMPORT_SOURCE) return;
    const record = ventRecord(fields);
    obtain(minutesByMessage, comparable(record), () => []).push(minuteOf(record));
  };
  await paced(store.logs.vents.contents.entries, note);
  for (const path of backupFiles(store.paths.backupDir)) {
    // A damaged backup is doctor's to report; it must not stop an import.
    const backup = await readBackup(path).catch(() => undefined);
    await paced(backup?.lines ?? [], (line) => note(ventOn(line)));
  }
  return (record) =>
    (minutesByMessage.get(comparable(record)) ?? [])
      .map((minute) => Math.abs(minute - minuteOf(record)))
      .some((gap) => gap % 15 === 0 && gap * MINUTE <= 26 * HOUR);
}

/** A long message can be cut at another place when it is split again, so only its start is compared. */
function comparable(record: VentRecord): string {
  return messageOf(record).replaceAll(" ", "").slice(0, COMPARED_LENGTH);
}

function minuteOf({ createdAt }: VentRecord): number {
  return Math.floor(timeOf(createdAt) / MINUTE);
}
