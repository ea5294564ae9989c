import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeDemoHome } from "../../scripts/support/demo-store.ts";
import { jsonl, piLog } from "../../scripts/support/logs.ts";
import { newEvent } from "../../src/model/events.ts";
import { DAY, isoTime } from "../../src/support/time.ts";
import { testStore } from "../support/store.ts";
import { tempDir } from "../support/temp.ts";

export const HOSTILE = `"'></style></title></svg></script><script>document.title='ran'</script><img src=x.png> &amp; <!--`;

/** The report as a person gets it in a shell. */
export async function exported(store, words = "") {
  return (await store.say(`export html ${words}`, { via: "cli" })).shown;
}

export async function demoStore() {
  const home = tempDir();
  await writeDemoHome(home);
  renameSync(join(home, ".pi/agent/agent-vent"), join(home, "store"));
  return testStore({ home });
}

export function daysAgo(days) {
  return isoTime(Date.now() - days * DAY);
}

/** The lines go in uncleaned, as another tool may have written them. */
export function storeOf(vents) {
  return testStore().write(
    "vents.jsonl",
    vents.map(({ days = 1, ...fields }, index) => ({
      id: `vent-${index}`,
      createdAt: daysAgo(days),
      summary: "The build cache is ignored",
      ...fields,
    })),
  );
}

/** As many groups of one vent each, the first the costliest. */
export function storeOfGroups(count) {
  return storeOf(
    Array.from({ length: count }, (_, index) => ({
      recurrenceKey: `bug:number-${index}`,
      summary: `Widget w${index}x does not build`,
      minutesLost: Math.max(0, 1000 - index),
    })),
  );
}

/** One resolved group and one finding, with `text` wherever a store or a log can hold free text. */
export function storeFullOf(text) {
  const filled = (names) => Object.fromEntries(names.split(" ").map((name) => [name, text]));
  const vent = {
    ...filled("summary evidence expected actual reproduction frustration tool packageName"),
    workaround: `Or ${text}`,
    tags: [text],
    minutesLost: 1440,
    context: filled("project branch model author"),
  };
  const recurrenceKey = `bug:${"k".repeat(76)}`;
  const merge = { action: "merge", sourceRecurrenceKey: "bug:twin", targetRecurrenceKey: recurrenceKey, note: text };
  const store = storeOf([
    { ...vent, recurrenceKey },
    { ...vent, recurrenceKey: "bug:twin" },
  ])
    .write("curation-events.jsonl", [newEvent("recurrence_curation", merge, "test")])
    .write("review-events.jsonl", [
      newEvent("workaround_approval", { action: "approve", recurrenceKey, text, signatures: [], projects: [] }, "test"),
      newEvent("review_state", { recurrenceKey, state: "resolved", note: text, ref: text }, "test"),
    ]);
  const logs = join(store.home, ".pi/agent/sessions");
  const steps = [{ command: `jq ${text}`, exit: 127, output: `bash: jq: command not found\n${text}` }];
  mkdirSync(logs, { recursive: true });
  writeFileSync(join(logs, "a.jsonl"), jsonl(piLog({ id: "a", cwd: `/srv/"><img src=x.png>`, steps })));
  return store;
}
