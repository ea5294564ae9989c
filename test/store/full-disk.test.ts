// Under `ulimit -f` the system cuts a write short and fails the next, just as a full disk does.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, run } from "../../scripts/support/run.ts";
import { oldVent, testStore } from "../support/store.ts";
import { contentsOf } from "../support/temp.ts";

const vents = (key, count) => Array.from({ length: count }, () => oldVent(key, { evidence: "a log line ".repeat(90) }));

/** The CLI, in a process that can write no file past 8 KiB. */
function limited(store, ...words) {
  const env = { HOME: store.home, PI_AGENT_VENT_DIR: store.dir, PATH: "/usr/bin:/bin" };
  return run("bash", ["-c", 'ulimit -f 8; exec "$@"', "-", process.execPath, CLI, ...words], { cwd: store.cwd, env });
}

async function expectFailsCleanly(store, ...words) {
  const before = contentsOf(store.home);
  const { code, stdout, stderr } = await limited(store, ...words);
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/Cannot (write|use) .*\(EFBIG\)\. \w/)]);
  expect(contentsOf(store.home)).toEqual(before);
}

test.each([
  ["the backup", vents("bug:a", 20)],
  ["the rest of the store", [...vents("bug:a", 1), ...vents("bug:b", 20)]],
])("an archive with no room for %s fails and changes nothing", async (_, lines) => {
  const store = testStore().write("vents.jsonl", lines);
  await store.say("dismiss bug:a");
  const { confirmationToken } = (await store.say("retention preview bug:a")).retention;
  await expectFailsCleanly(store, "retention", "archive", "bug:a", confirmationToken);
});

test("so does a restore", async () => {
  const store = testStore().write("vents.jsonl", vents("bug:a", 20));
  await store.say("dismiss bug:a");
  const { backupPath, restoreConfirmationToken } = await store.archive("bug:a");
  await expectFailsCleanly(store, "retention", "restore", backupPath, restoreConfirmationToken);
});

test("an export with no room fails and keeps the earlier one", async () => {
  const store = testStore().write("vents.jsonl", vents("bug:a", 3));
  await store.say("export html out=report.html");
  await expectFailsCleanly(store, "export", "html", "out=report.html");
});

test("setup with no room keeps another program's settings", async () => {
  const store = testStore();
  mkdirSync(join(store.home, ".cursor"));
  const mcpServers = { other: { command: "other", args: ["x".repeat(9000)] } };
  writeFileSync(join(store.home, ".cursor/mcp.json"), JSON.stringify({ mcpServers }));
  await expectFailsCleanly(store, "setup", "cursor");
});

test("an erase with no room loses nothing else, holds up no other call, and is finished once there is room", async () => {
  const store = testStore().write("vents.jsonl", [...vents("bug:a", 1), ...vents("bug:b", 20)]);
  const before = store.lines();
  expect(await limited(store, "erase", "bug:a", "apply")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/EFBIG.*next command/s),
  });
  expect((await limited(store, "dismiss", "bug:b")).code).toBe(0);
  expect(store.lines()).toEqual(before);
  expect(await store.keys()).toEqual(["bug:b"]);
  expect(store.lines()).toEqual(before.slice(1));
});
