// One process of the stress run. It prints a line for each thing that was acknowledged to it.

import { restore } from "../../src/actions/maintain/retention.ts";
import { record } from "../../src/actions/record/record.ts";
import { print } from "../../src/interfaces/print.ts";
import { readBackup, restoreToken } from "../../src/store/backup.ts";
import { archiveVents } from "../../src/store/retention.ts";
import { VentError } from "../../src/support/errors.ts";
import { Person } from "../support/person.ts";

const GROUPS = 4;
const [job, storeDir = "", count] = process.argv.slice(2);
const person = new Person(storeDir);

print(1, "ready");
for (let turn = 0; turn < Number(count); turn++) {
  const recurrenceKey = `bug:group-${turn % GROUPS}`;
  if (job === "write") {
    const stored = await person.call(record, { summary: `Vent ${turn} of process ${process.pid}`, recurrenceKey });
    print(1, `vent ${stored.record.id}`);
  } else {
    await archiveAndRestore(recurrenceKey).catch((error) => {
      if (!(error instanceof VentError && error.code === "refused")) throw error;
      print(1, "refused");
    });
  }
}

/** Archives below the action, whose token would be stale by the time that this process got the lock. */
async function archiveAndRestore(recurrenceKey: string): Promise<void> {
  const { db } = person;
  const { backupPath } = await db.write((_, writer) =>
    archiveVents(db.store, { source: "stress" }, async () => {
      const positions = (await writer.current()).groupOf(recurrenceKey)?.vents.map(({ position }) => position);
      if (!positions) throw new VentError("refused", "The group is empty.");
      return { recurrenceKey, requestedRecurrenceKey: recurrenceKey, positions };
    }),
  );
  await person.call(restore, {
    backupPath,
    confirmationToken: restoreToken(await readBackup(backupPath)),
    mode: "merge",
  });
  print(1, `restored ${backupPath}`);
}
