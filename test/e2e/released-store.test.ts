import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { json, sandbox } from "../support/pi.ts";
import { fixture } from "../support/temp.ts";

test("a store that 0.1.0 wrote opens whole", async () => {
  const expected = JSON.parse(readFileSync(fixture("v0.1.0-store.expected.json"), "utf8"));
  const box = await sandbox();
  cpSync(fixture("v0.1.0-store"), box.storeDir, { recursive: true });

  const { reviewQueue, skippedLines } = await json(box, "review", "all", "100");
  const groups = reviewQueue.items.map(
    ({ recurrenceKey, count, reviewState, flag, approvedWorkaround, minutesLost }) => ({
      recurrenceKey,
      count,
      reviewState,
      flag,
      approvedWorkaround,
      minutesLost,
    }),
  );
  expect(groups.sort((a, b) => (a.recurrenceKey < b.recurrenceKey ? -1 : 1))).toEqual(expected.groups);
  expect(skippedLines).toBe(0);
  const { records } = await json(box, "list", "100");
  expect(records.map(({ id, severity, summary }) => `${id} ${severity} ${summary}`).sort()).toEqual(expected.vents);

  const [archived] = (await json(box, "retention", "history")).retention.items.filter(
    ({ isRestored }) => isRestored === false,
  );
  const name = archived.backupPath.split("/").at(-1);
  const { retention } = await json(box, "retention", "restore", name, archived.restoreConfirmationToken, "mode=merge");
  expect(retention.restoredRecordCount).toBe(archived.archivedRecordCount);
});
