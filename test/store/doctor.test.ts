import { appendFileSync, chmodSync, mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { madeUpSecrets } from "../support/secrets.ts";
import { oldVent, testStore } from "../support/store.ts";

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
