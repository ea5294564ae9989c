import { writeDemoStore } from "../../scripts/support/demo-store.ts";
import { call } from "../../src/actions/execute.ts";
import { exportStore } from "../../src/actions/share/export.ts";
import { Database } from "../../src/ledger/database.ts";
import { newEvent } from "../../src/model/events.ts";
import { Store } from "../../src/store/store.ts";
import { DAY, isoTime } from "../../src/support/time.ts";
import { tempDir } from "../support/temp.ts";

export const HOSTILE = `"'></style></title></svg><script>document.title='ran'</script><img src=x.png> &amp;`;

export async function exported(storeDir, params = {}) {
  const caller = { via: "cli", role: "person", cwd: tempDir(), env: process.env };
  return (await call(exportStore, { exportFormat: "html", ...params }, caller, new Database(storeDir))).text();
}

export async function demoStore() {
  const storeDir = tempDir();
  await writeDemoStore(storeDir);
  return storeDir;
}

/** The lines go in uncleaned, as another tool may have written them. */
export async function storeOf(vents) {
  const store = new Store(tempDir());
  await store.logs.vents.append(
    vents.map(({ daysAgo = 1, ...fields }, index) => ({
      id: `vent-${index}`,
      createdAt: isoTime(Date.now() - daysAgo * DAY),
      summary: "The build cache is ignored",
      ...fields,
    })),
  );
  return store.paths.storeDir;
}

/** One resolved group, with `text` wherever a store can hold free text. */
export async function storeFullOf(text) {
  const filled = (names) => Object.fromEntries(names.split(" ").map((name) => [name, text]));
  const vent = {
    ...filled("summary evidence expected actual reproduction frustration tool packageName"),
    workaround: `Or ${text}`,
    tags: [text],
    minutesLost: 1440,
    context: filled("project branch model"),
  };
  const recurrenceKey = `bug:${"k".repeat(76)}`;
  const storeDir = await storeOf([
    { ...vent, recurrenceKey },
    { ...vent, recurrenceKey: "bug:twin" },
  ]);
  const { reviewEvents, curationEvents } = new Store(storeDir).logs;
  const merge = { action: "merge", sourceRecurrenceKey: "bug:twin", targetRecurrenceKey: recurrenceKey, note: text };
  await curationEvents.append([newEvent("recurrence_curation", merge, "test")]);
  await reviewEvents.append([
    newEvent("workaround_approval", { action: "approve", recurrenceKey, text, signatures: [], projects: [] }, "test"),
    newEvent("review_state", { recurrenceKey, state: "resolved", note: text, ref: text }, "test"),
  ]);
  return storeDir;
}
