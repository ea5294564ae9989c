import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Outbox } from "../../src/store/outbox.ts";
import { EVENT, receiver, webhook } from "../channels/support.ts";
import { sandbox } from "../support/pi.ts";
import { madeUpSecrets } from "../support/secrets.ts";
import { oldVent, testStore } from "../support/store.ts";
import { contentsOf } from "../support/temp.ts";

test("finds nothing in a store that we wrote, or in none", async () => {
  const store = testStore();
  expect((await store.say("doctor")).faults).toEqual([]);
  await store.tool({ summary: `It failed with ${madeUpSecrets()[0].text}`, recurrenceKey: "bug:a" });
  await store.say("review set dismissed bug:a");
  await store.archive("bug:a");
  expect((await store.say("doctor")).faults).toEqual([]);
});

test("names each fault, and fix mends the safe ones without touching a line", async () => {
  const store = testStore({ env: { PI_AGENT_VENT_MAX_PER_SESSION: "lots" } });
  const { text, secret } = madeUpSecrets()[0];
  await store.say("record This one gets archived key=bug:a");
  await store.say("review set dismissed bug:a");
  rmSync((await store.archive("bug:a")).backupPath);
  appendFileSync(store.path(), `\n{torn\n${JSON.stringify(oldVent("bug:b", { evidence: text }))}\n`);
  chmodSync(store.path(), 0o644);
  mkdirSync(store.path("vents.jsonl.lock"));
  utimesSync(store.path("vents.jsonl.lock"), 0, 0);
  symlinkSync(store.path(), store.path("curation-events.jsonl"));
  store.write(".vents.jsonl.abc.tmp", "x").write("last-scan.cache", "/gone").write("config.toml", "nonsense");
  const before = store.text();

  const found = await store.say("doctor");
  const kinds = ({ faults }) => faults.map(({ kind }) => kind).sort();
  const unfixable = ["backup", "config", "lines", "link", "secret", "setting"];
  expect(kinds(found)).toEqual([...unfixable, "cache", "leftover", "leftover", "permissions"].sort());
  expect(found.shown).toMatch(/unreadable lines: 2 \(malformed\).*secret on line 3/s);
  expect(found.shown).not.toContain(secret);

  const fixed = await store.say("doctor fix");
  expect([fixed.fixed.length, kinds(fixed), store.text()]).toEqual([4, unfixable, before]);
});

test("points to the erase that removes a secret from the log and from a backup", async () => {
  const { text, secret } = madeUpSecrets()[0];
  const vent = oldVent("bug:a", { evidence: text, context: { session: "k3Jq8ZpW2mXv7RtY5nLc9HbD4sFg6AeU" } });
  const store = testStore().write("vents.jsonl", [vent, { ...vent, id: "harmless", evidence: "" }]);
  await store.say("dismiss bug:a");
  await store.restore(await store.archive("bug:a"));
  const mend = `Revoke it, then run "erase ${vent.id}".`;
  expect((await store.say("doctor")).faults).toMatchObject([{ mend }, { mend }]);
  await store.say(`erase ${vent.id} apply`);
  expect((await store.say("doctor")).faults).toEqual([]);
  expect(JSON.stringify(contentsOf(store.dir))).not.toContain(secret);
});

test("says what waits in the outbox, and why", async () => {
  const store = testStore().write("config.toml", webhook((await receiver()).url));
  const outbox = new Outbox(store.dir);
  await outbox.add({ recordedAt: Date.now(), ventId: "v1", sink: "log", configId: "store" }, EVENT);
  outbox.noteFailure(outbox.move(outbox.list()[0], "paused", Date.now() + 600_000), "HTTP 429");
  expect((await store.say("doctor")).shown).toContain("fault  Copies that wait for log: 1 (HTTP 429).");
});

test("shows each agent's wiring, and fails only for one that is broken", async () => {
  const box = await sandbox();
  const settings = join(box.home, ".cursor/mcp.json");
  mkdirSync(dirname(settings));
  const doctor = async () => Object.values(await box.cli("doctor")).join(" ");
  expect(await doctor()).toMatch(/^0 agent {2}Cursor is installed, but not set up/);
  await box.cli("setup", "cursor");
  expect(await doctor()).toMatch(/^0 agent {2}Cursor is set up/);
  writeFileSync(settings, readFileSync(settings, "utf8").replace("cli.cjs", "moved.cjs"));
  expect(await doctor()).toMatch(/^1 fault {2}Cursor starts our server with .*moved.cjs, which is gone/);
});

test("in a folder that also holds the user's files, fix narrows a .gitignore of * and touches none of them", async () => {
  const store = testStore().write("vents.jsonl", [oldVent("bug:a")]);
  store.write(".gitignore", "*\n").write("train.jsonl", "{}").write(".train.jsonl.1.tmp", "{}");
  chmodSync(store.dir, 0o755);
  expect(await store.say("doctor fix")).toMatchObject({ fixed: [expect.stringContaining(".gitignore")], faults: [] });
  expect(store.text(".gitignore")).toContain("\n/vents.jsonl\n");
  expect([store.text(".train.jsonl.1.tmp"), statSync(store.dir).mode & 0o777]).toEqual(["{}", 0o755]);
});
