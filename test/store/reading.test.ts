import { appendFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { oldVent, originalStore, testStore } from "../support/store.ts";

const FILES = ["vents.jsonl", "review-events.jsonl", "curation-events.jsonl", "retention-events.jsonl"];
const line = (vent) => `${JSON.stringify(vent)}\n`;
const count = async (store) => (await store.say("list")).count;

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["blank lines", (text) => `\n${text.replaceAll("\n", "\n \n")}`],
  ["no final newline", (text) => text.trimEnd()],
  [
    "enums in other spellings",
    (text) =>
      text.replace(
        /"(severity|state|action)":"(\w+)"/g,
        (_, name, value) => `"${name}":"${value.toUpperCase().replace("_", "-")}"`,
      ),
  ],
])("files with %s read, grow and archive as clean ones do", async (_, touch) => {
  const [clean, touched] = [originalStore(), originalStore()];
  for (const name of FILES) touched.write(name, touch(touched.text(name)));
  expect((await touched.say("review all")).shown).toBe((await clean.say("review all")).shown);
  const before = touched.text();
  for (const key of ["tool_failure:edit", "friction:formatter"]) await touched.restore(await touched.archive(key));
  expect(touched.text()).toBe(before);
  await touched.say("record One more vent on top");
  expect(await touched.other().say("list")).toMatchObject({ count: 37, skippedLines: 0 });
});

test("bad lines are counted by kind and skipped", async () => {
  const bad = [
    "{torn",
    "null",
    "7",
    '{"summary":" "}',
    JSON.stringify({ summary: "x".repeat(70_000) }),
    "y".repeat(600_000),
  ];
  const store = testStore()
    .write("vents.jsonl", `${bad.join("\n")}\n${line(oldVent("bug:a"))}`)
    .write("review-events.jsonl", [{ eventType: "from_the_future" }, { state: "new" }]);
  expect((await store.say("stats")).lifecycle).toMatchObject({
    counts: { vents: 1 },
    malformedLines: { vents: 1 },
    oversizedLines: { vents: 2 },
    invalidEntries: { vents: 1, reviewEvents: 1 },
  });
  expect((await store.say("review")).shown).toContain("Skipped 5 unreadable lines");
});

test("a torn last line does not swallow the next vent, and is read once it is finished", async () => {
  const whole = line(oldVent("bug:a"));
  const store = testStore().write("vents.jsonl", whole.slice(0, 30));
  expect(await count(store)).toBe(0);
  appendFileSync(store.path(), whole.slice(30) + whole.slice(0, 30));
  expect(await count(store)).toBe(1);
  await store.say("record A vent after the torn line");
  expect(await store.other().say("list")).toMatchObject({ count: 2, malformedLines: 1 });
});

test("a line with no id keeps one id; a copied line counts once; two vents that share an id both count", async () => {
  const vent = oldVent("bug:a");
  const store = testStore().write("vents.jsonl", [
    { summary: "No id here" },
    vent,
    vent,
    { ...vent, summary: "Another vent" },
  ]);
  const ids = async (reader) => (await reader.say("list")).records.map(({ id }) => id);
  expect(new Set(await ids(store)).size).toBe(3);
  expect(await ids(store.other())).toEqual(await ids(store));
});

test("a long-lived process parses only what was appended, and notices an edit in place", async () => {
  const store = testStore().write("vents.jsonl", [oldVent("bug:a")]);
  await count(store);
  const [parsed] = store.db.store.logs.vents.contents.entries;
  await store.other().say("record From another process");
  expect(await count(store)).toBe(2);
  expect(store.db.store.logs.vents.contents.entries[0]).toBe(parsed);
  store.write("vents.jsonl", store.text().replace("bug:a", "bug:edited"));
  expect(await store.keys()).toContain("bug:edited");
});

test.each([
  ["another process", (store) => store.other().db.store.logs.vents.append([oldVent("bug:c")])],
  ["the same process", (store) => store.db.store.logs.vents.append([oldVent("bug:c")])],
])("an edit that keeps a line's length is noticed after an append by %s", async (_, append) => {
  const later = Array.from({ length: 2000 }, () => oldVent("bug:b"));
  const store = testStore().write("vents.jsonl", [oldVent("bug:a", { summary: "The old text" }), ...later]);
  await store.say("record One that this process appends");
  writeFileSync(store.path(), store.text().replace("The old text", "The new text"), { flag: "r+" });
  await append(store);
  expect((await store.say("show bug:a")).shown).toContain("The new text");
});

test("a number that is stored as a string counts", async () => {
  const store = testStore().write("vents.jsonl", [oldVent("bug:a", { minutesLost: "30" })]);
  expect((await store.group("bug:a")).minutesLost).toBe(30);
});

test("tags that are stored as one string count", async () => {
  const store = testStore().write("vents.jsonl", [oldVent("bug:a", { tags: "ci, docker" })]);
  expect((await store.say("list tag=docker")).records).toMatchObject([{ tags: ["ci", "docker"] }]);
});

test("a store reads the same whatever secret variables its reader has", async () => {
  const word = "tulip4mango";
  const store = testStore();
  const { record } = await store.say(
    `record The ${word} host drops uploads tag=${word} tool=${word} workaround=${word}`,
  );
  const key = record.recurrenceKey;
  await store.say(`amend ${record.id} evidence="ping ${word} fails"`);
  await store.say(`title ${key} Uploads to ${word}`);
  await store.say(`workaround approve ${key} Avoid ${word}`);
  await store.say(`resolve ${key} note="Moved off ${word}" ref=${word}`);
  const views = async (reader) => {
    const shown = [];
    for (const line of [
      "review all",
      "list",
      "facets",
      "workaround list",
      `show ${key}`,
      `draft github_issue ${key}`,
    ]) {
      shown.push((await reader.say(line)).shown);
    }
    return shown;
  };
  const plain = await views(store);
  vi.stubEnv("SHOP_DB_PASSWORD", word);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await views(store.other())).toEqual(plain);
  expect((await store.say(`record Now ${word} is a password`)).record.summary).toBe("Now [REDACTED] is a password");
});

test.each(FILES)("a symlink in place of %s is refused", async (name) => {
  const store = testStore().write("config.toml", "");
  writeFileSync(join(store.home, "victim"), "");
  symlinkSync(join(store.home, "victim"), store.path(name));
  await expect(store.say("record This must go nowhere")).rejects.toThrow(`${name} is a symlink`);
  await expect(store.say("summary")).rejects.toThrow("symlink");
});

test("past 256 MiB record is refused, while stats, export and retention still work", async () => {
  const store = testStore().write("vents.jsonl", [oldVent("bug:a")]);
  truncateSync(store.path(), 257 * 2 ** 20);
  await expect(store.say("record One vent too many")).rejects.toThrow("over the limit of 256 MiB");
  expect((await store.say("stats")).lifecycle.counts.vents).toBe(1);
  expect((await store.say("export")).shown).toContain("bug:a");
  await store.say("review set dismissed bug:a");
  expect((await store.archive("bug:a")).archivedRecordCount).toBe(1);
});

test("no bytes and no JSON crash a reader", async () => {
  const names = [
    "id",
    "summary",
    "createdAt",
    "recurrenceKey",
    "tags",
    "context",
    "state",
    "action",
    "eventType",
    "minutesLost",
    "signatures",
    "ventId",
    "changes",
    "privacy",
    "tool",
    "workaround",
  ];
  const fields = fc.dictionary(
    fc.constantFrom(...names),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("amend", "bug:a", "resolved", "+275760-09-13")),
  );
  const anyLine = fc.oneof(
    fc.uint8Array(),
    fields.map((some) => JSON.stringify({ summary: "s", recurrenceKey: "bug:a", ...some })),
  );
  const store = testStore().write("config.toml", "");
  await fc.assert(
    fc.asyncProperty(fc.array(anyLine), async (lines) => {
      const bytes = Buffer.concat(
        [line(oldVent("bug:a")), ...lines].flatMap((each) => [Buffer.from(each), Buffer.from("\n")]),
      );
      for (const name of [...FILES, "amend-events.jsonl"]) writeFileSync(store.path(name), bytes);
      const reader = store.other();
      for (const words of [
        "top",
        "list",
        "outcomes",
        "export html",
        "search s",
        "regroup",
        "retention history",
        "draft incident_review bug:a",
      ]) {
        expect((await reader.say(words)).shown).not.toBe("");
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
