import { dirname } from "node:path";
import type { Database } from "../../ledger/database.ts";
import { writeJoins } from "../../ledger/joins.ts";
import { projectOf } from "../../ledger/projects.ts";
import { joinsOnArrival } from "../../ledger/regrouping.ts";
import { messageOf, splitMessage, TEST_MESSAGE } from "../../model/message.ts";
import { type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { getOrCreate } from "../../support/collections.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { sha256 } from "../../support/hash.ts";
import type { Imported } from "./add-vents.ts";
import { addVents } from "./add-vents.ts";
import { type PeerEntry, readPeerFile } from "./read-peer-file.ts";

const UNREADABLE_SHOWN = 20;

export async function importPeerFile(path: string, db: Database): Promise<Imported> {
  const { format, entries, unreadable } = await readPeerFile(path);
  const toRecord = recordMaker(dirname(path), SOURCES.import);
  const records: VentRecord[] = [];
  await forEachYielding(entries, (entry) => records.push(toRecord(entry)));

  const told = records.filter(({ summary }) => summary !== "" && summary !== TEST_MESSAGE);
  const { added } = await db.write((_, writer) => addVents(told, db.store, writer));
  const ids = new Set(added.map(({ id }) => id));
  const joins = ids.size === 0 ? [] : await db.read((ledger) => joinsOnArrival(ledger, ids));
  return {
    format,
    imported: added.length,
    skipped: records.length - added.length,
    decisions: 0,
    joined: (await writeJoins(joins, db, SOURCES.import)).length,
    unreadableCount: unreadable.length,
    unreadable: unreadable.slice(0, UNREADABLE_SHOWN),
  };
}

/** An entry's id comes from its content, so a second import, in any time zone, finds it already there. */
function recordMaker(folder: string, source: string): (entry: PeerEntry) => VentRecord {
  const repeats = new Map<string, number>();
  const projects = new Map<string, string>();
  return ({ sourceId, createdAt, writtenAt, text, tags, severity, channel, agent, cwd, projectName }) => {
    const found = new Set<string>();
    const told = splitMessage(text, found);
    const identity = sha256([sourceId, writtenAt, messageOf(told)].join("\n"));
    // With no id to tell them apart, two equal entries of one minute are two vents.
    const repeat = sourceId ? 0 : (repeats.get(identity) ?? 0);
    repeats.set(identity, repeat + 1);
    const project = projectName ?? getOrCreate(projects, cwd ?? folder, projectOf);
    const id = sha256(`${identity}\n${repeat}`).slice(0, 32);
    return ventRecord(
      { ...told, id, createdAt, tags, severity, channel, context: { cwd, project, agent, source } },
      found,
    );
  };
}
