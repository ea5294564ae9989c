// One process of the stress run. It prints a line for each thing that was acknowledged to it.

import { setTimeout as sleep } from "node:timers/promises";
import { erase } from "../../src/actions/maintain/erase.ts";
import { restore } from "../../src/actions/maintain/retention.ts";
import { record } from "../../src/actions/record/record.ts";
import { print } from "../../src/interfaces/print.ts";
import { newEvent } from "../../src/model/events.ts";
import { readBackup, restoreToken, withoutKeyInName } from "../../src/store/backup.ts";
import { archiveVents } from "../../src/store/retention.ts";
import { VentError } from "../../src/support/errors.ts";
import { Person } from "../support/person.ts";

const GROUPS = 4;
/** Lets another process archive a vent before it is erased. */
const ARCHIVE_CHANCE_MS = 15;
const [job = "", storeDir = "", count] = process.argv.slice(2);
const person = new Person(storeDir);

// An eraser counts as ready with its first vent, so that kills fall on erasures.
if (job !== "erase") print(1, "ready");
for (let turn = 0; turn < Number(count); turn++) {
  const recurrenceKey = `bug:group-${turn % GROUPS}`;
  if (job === "write") {
    const stored = await person.call(record, { summary: `Vent ${turn} of process ${process.pid}`, recurrenceKey });
    print(1, `vent ${stored.record.id}`);
  } else {
    const work = job === "erase" ? recordAndErase(recurrenceKey, turn) : archiveAndRestore(recurrenceKey);
    await work.catch((error) => {
      if (!(error instanceof VentError)) throw error;
      print(1, "refused");
    });
  }
}

/** The vent's key names a group of other vents, so that its text gets into merges, receipts and backups. */
async function recordAndErase(groupKey: string, turn: number): Promise<void> {
  const secret = `secret${process.pid}x${turn}x`;
  const { id, recurrenceKey } = (await person.call(record, { summary: `${secret} is refused` })).record;
  print(1, `doomed ${id} ${secret}`);
  await person.db.write(async ({ curation, store }, writer) => {
    const [sourceRecurrenceKey, targetRecurrenceKey] = [curation.resolve(groupKey), recurrenceKey];
    const event = newEvent("recurrence_curation", { action: "merge", sourceRecurrenceKey, targetRecurrenceKey }, job);
    await writer.append(store.logs.curationEvents, [event]);
  });
  await sleep(ARCHIVE_CHANCE_MS);
  await person.call(erase, { id, mode: "apply" });
  print(1, `erased ${id}`);
}

/** Archives below the action, whose token would be stale by the time that this process got the lock. */
async function archiveAndRestore(recurrenceKey: string): Promise<void> {
  const { db } = person;
  const { backupPath } = await db.write((_, writer) =>
    archiveVents(db.store, { source: "stress" }, async () => {
      const group = (await writer.current()).groupOf(recurrenceKey);
      if (!group) throw new VentError("refused", "The group is empty.");
      const positions = group.vents.map(({ position }) => position);
      return { recurrenceKey: group.key, requestedRecurrenceKey: recurrenceKey, positions };
    }),
  );
  await person.call(restore, {
    backupPath,
    confirmationToken: restoreToken(await readBackup(backupPath)),
    mode: "merge",
  });
  print(1, `restored ${withoutKeyInName(backupPath)}`);
}
