import { dirname } from "node:path";
import { messageOf, splitMessage, TEST_MESSAGE } from "../../membrane/message.ts";
import { type VentRecord, ventRecord } from "../../membrane/vent-record.ts";
import { type PeerEntry, readPeerFile } from "../../peers/read-peer-file.ts";
import { projectOf } from "../../recurrence/projects.ts";
import { joinsOnArrival } from "../../recurrence/regrouping.ts";
import { obtain } from "../../support/collections.ts";
import { sha256 } from "../../support/hash.ts";
import { paced } from "../../support/pace.ts";
import type { Imported } from "../../views/data.ts";
import type { Context } from "../action.ts";
import { writeJoins } from "../shared/write-joins.ts";
import { addVents } from "./add-vents.ts";

const UNREADABLE_SHOWN = 20;

export async function importPeerFile(path: string, context: Context): Promise<Imported> {
  const { keeper } = context;
  const { format, entries, unreadable } = await readPeerFile(path);
  const toRecord = recordMaker(dirname(path), context.source);
  const records: VentRecord[] = [];
  await paced(entries, (entry) => records.push(toRecord(entry)));

  const told = records.filter(({ summary }) => summary !== "" && summary !== TEST_MESSAGE);
  const { added } = await keeper.write(() => addVents(told, keeper.store));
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
    const project = projectName ?? obtain(projects, cwd ?? folder, projectOf);
    const id = sha256(`${identity}\n${repeat}`).slice(0, 32);
    return ventRecord(
      { ...told, id, createdAt, tags, severity, channel, context: { cwd, project, agent, source } },
      found,
    );
  };
}
