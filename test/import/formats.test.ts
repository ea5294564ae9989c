import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { localDate } from "../../src/support/time.ts";
import { oldEvent, oldVent, originalStore, testStore } from "../support/store.ts";
import { fixture, tempDir } from "../support/temp.ts";

const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const groupsOf = async (store, more = "") => (await store.say(`review all 100 ${more}`)).reviewQueue.items;
const statesOf = async (store) =>
  Object.fromEntries((await groupsOf(store)).map(({ title, reviewState, flag }) => [title, flag ?? reviewState]));

/** A store whose working folder is a checkout. */
function inCheckout() {
  const store = testStore();
  execFileSync("git", ["init", "-q", store.cwd]);
  return store;
}

/** Imports a sample from the folder of the checkout where its tool keeps it, and checks that it imports only once. */
async function importSample(name, folder = ".") {
  const store = inCheckout();
  cpSync(fixture(`imports/${name}`), join(store.cwd, folder), { recursive: true });
  const result = await store.say("import .");
  expect(result).toMatchObject({ unreadableCount: 0, projects: [store.cwd] });
  expect(await store.say("import .")).toMatchObject({ imported: 0, decisions: 0, skipped: result.imported });
  return { store, result, vents: store.lines() };
}

function put(store, name, text) {
  mkdirSync(dirname(join(store.cwd, name)), { recursive: true });
  writeFileSync(join(store.cwd, name), text);
}

test("papercuts that were resolved by id or by cut_id arrive resolved", async () => {
  const { store } = await importSample("resolved-jsonl");
  const groups = await groupsOf(store);
  expect(groups.map(({ reviewState, flag, reviewNote }) => [reviewState, flag, reviewNote])).toEqual([
    ["resolved", undefined, "Script updated"],
    ["resolved", undefined, undefined],
  ]);
});

test("bullets marked RESOLVED arrive resolved, each titled for its problem", async () => {
  expect(await statesOf((await importSample("resolved-markdown")).store)).toEqual({
    "The seed script pointed at a table that was renamed.": "resolved",
    "Thumbnails needed a native library that nobody had listed.": "resolved",
  });
});

test("blotter's impact is the severity, and its command, exit code and note are evidence", async () => {
  expect((await importSample("blotter")).vents).toMatchObject([
    { severity: "high", evidence: "$ make prices\nExit code 124\nStopped after ten minutes." },
    { severity: "low" },
  ]);
});

test("a heading's title is the summary, and the preamble is passed over", async () => {
  expect((await importSample("titled")).vents).toMatchObject([
    { summary: "Seed script fails on a fresh database", evidence: expect.stringMatching(/three tries.*\n.*in CI/) },
  ]);
});

test("an error of .learnings keeps its date, priority and status", async () => {
  const { store, vents } = await importSample("learnings", ".learnings");
  expect(vents).toMatchObject([{ createdAt: "2026-09-10T10:00:00.000Z", severity: "high" }]);
  expect(await statesOf(store)).toEqual({ "The seed script fills a table that was renamed.": "resolved" });
});

test("an entry of frog keeps its title, date and sections", async () => {
  const { vents } = await importSample("frog", ".agents/friction-log");
  expect(vents).toMatchObject([
    {
      summary: "Seed script fills a renamed table",
      severity: "high",
      expected: "A fresh database can be seeded.",
      actual: "The script stops at the orders table.",
    },
  ]);
  expect(localDate(Date.parse(vents[0].createdAt))).toBe("2026-09-10");
});

test("an undated list gets the file's date, and imports once although that changes", async () => {
  const { store, result } = await importSample("undated");
  expect(result).toMatchObject({ imported: 2, undated: 2 });
  utimesSync(join(store.cwd, "PAPERCUTS.md"), 1e9, 1e9);
  expect((await store.say("import .")).imported).toBe(0);
  const other = testStore();
  await other.say(`import ${store.cwd}`);
  expect(other.lines()[0].createdAt).toBe("2001-09-09T01:46:40.000Z");
});

test("a JSON export gives its vents, with their groups' states and titles, and nothing to its own store", async () => {
  const [theirs, ours] = [originalStore(), testStore()];
  const file = join(tempDir(), "export.json");
  await theirs.say("title bug:seed The seed is stale");
  await theirs.say(`export json all 100 out=${file}`);
  expect((await ours.say(`import ${file}`)).imported).toBe(36);
  expect(ours.lines("review-events.jsonl").filter(({ title }) => title)).toHaveLength(1);
  const facts = async (store) =>
    (await groupsOf(store)).map((each) => [each.recurrenceKey, each.timesHit, each.reviewState, each.title]).sort();
  expect(await facts(ours)).toEqual(await facts(theirs));
  expect(await theirs.say(`import ${file}`)).toMatchObject({ imported: 0, decisions: 0 });
});

test("an export that lists only groups gives one vent for each, with its counts", async () => {
  const [theirs, ours] = [originalStore(), testStore()];
  const { vents, ...groupsOnly } = JSON.parse((await theirs.say("export json all 100")).document);
  put(ours, "export.json", JSON.stringify(groupsOnly));
  const { imported, leftOut } = await ours.say("import export.json");
  expect(imported + leftOut.onlyCounted).toBe(vents.length);
  const facts = async (store) =>
    (await groupsOf(store)).map((each) => [each.recurrenceKey, each.timesHit, each.reviewState]).sort();
  expect(await facts(ours)).toEqual(await facts(theirs));
});

test("an export that was cut short is refused as such", async () => {
  const store = originalStore();
  put(store, "export.json", (await store.say("export json")).document.slice(0, -100));
  await expect(store.say("import export.json")).rejects.toThrow("cut short");
});

test("what was erased comes back neither from its log nor from a copy of the store", async () => {
  const [store, copy] = [testStore(), testStore()];
  put(store, "PAPERCUTS.md", "- [x] 2026-09-10 Deploy fails with the zebra passphrase");
  await store.say("import .");
  cpSync(store.dir, copy.dir, { recursive: true });
  const { id, recurrenceKey } = store.lines()[0];
  await copy.say(`ack ${recurrenceKey}`);
  await store.say(`erase ${id} apply`);
  for (const path of [".", copy.dir]) expect((await store.say(`import ${path}`)).imported).toBe(0);
  expect(store.text() + store.text("review-events.jsonl")).not.toContain("zebra");
});

test("notes with our field names keep their projects, and their repeats are joined", async () => {
  const store = testStore();
  const notes = [
    { summary: "pnpm is not installed in the sandbox", evidence: "Exit 127", project: "shop" },
    { summary: "The sandbox has no pnpm installed", createdAt: "2026-09-10", project: "shop" },
  ];
  put(store, "notes.jsonl", jsonl(...notes));
  expect(await store.say("import notes.jsonl")).toMatchObject({ joined: 1, undated: 1, projects: [store.cwd] });
  expect(store.lines()[0].evidence).toBe("Exit 127");
});

test("an agent's session log is refused, although it has summaries", async () => {
  const store = testStore();
  put(store, "session.jsonl", jsonl({ type: "summary", summary: "Fix the login page", leafUuid: "a" }));
  await expect(store.say("import session.jsonl")).rejects.toThrow("no entries that can be imported");
});

test("what is left out is counted", async () => {
  const store = testStore();
  const cut = { kind: "cut", id: "a", ts: "2026-09-10T10:00:00Z", text: `Lint is slow. ${"It is. ".repeat(400)}` };
  put(store, ".blotter.jsonl", jsonl(cut, { ...cut, kind: "dogear", id: "b" }, { ...cut, kind: "resolve", id: "c" }));
  expect((await store.say("import .")).shown).toContain(
    "Left out: 2 entries of a kind that is no vent; the end of 1 long text.",
  );
});

describe("closing", () => {
  const cut = (id, day) => ({ kind: "cut", id, ts: `2026-09-${day}T10:00:00Z`, text: "Lint is slow on save" });
  const resolve = (id, day) => ({ kind: "resolve", id, ts: `2026-09-${day}T10:00:00Z` });

  test.each([
    ["resolved", [cut("a", 10), cut("b", 12), resolve("a", 11), resolve("b", 13)]],
    ["regressed", [cut("a", 10), resolve("a", 11), cut("b", 12)]],
    ["new", [cut("a", 10), cut("b", 11), resolve("a", 12)]],
  ])("repeats of which some are resolved make a group that is %s", async (state, lines) => {
    const store = testStore();
    put(store, ".papercuts.jsonl", jsonl(...lines));
    expect((await store.say("import .")).leftOut.stillOpen).toBe(state === "new" ? 1 : 0);
    expect(await statesOf(store)).toEqual({ "Lint is slow on save": state });
  });

  test("an entry that is marked later closes its group, by name, and a later decision here stands", async () => {
    const store = testStore();
    put(store, "PAPERCUTS.md", "- 2026-09-10 Lint is slow on save\n- 2026-09-10 The proxy drops uploads");
    await store.say("import .");
    await store.say("ack other:the-proxy-drops-uploads");
    put(store, "PAPERCUTS.md", "- 2026-09-10 RESOLVED: Lint is slow on save\n- [x] 2026-09-10 The proxy drops uploads");
    const result = await store.say("import .");
    expect(result).toMatchObject({ imported: 0, leftOut: { overruled: 1 } });
    expect(result.shown).toMatch(/closed 1 group.*\n.*resolved +Lint is slow on save/);
  });

  test.each([
    ["- 2099-01-01 Lint is slow on save", "resolve other:lint-is-slow-on-save"],
    ["- 2099-01-01 RESOLVED: Lint is slow on save", "list"],
  ])("%j is no regression of its own fix, but a new vent is", async (log, command) => {
    const store = testStore();
    put(store, "PAPERCUTS.md", log);
    await store.say("import .");
    await store.say(command);
    expect(Object.values(await statesOf(store))).toEqual(["resolved"]);
    await store.say("record Lint is slow on save");
    expect(Object.values(await statesOf(store))).toEqual(["regressed"]);
  });

  test("another store's dismissal closes a group by name, but not one that is graver here", async () => {
    const keys = ["bug:grave", "bug:mild"];
    const theirs = testStore()
      .write(
        "vents.jsonl",
        keys.map((key) => oldVent(key, { severity: "low" })),
      )
      .write(
        "review-events.jsonl",
        keys.map((recurrenceKey) => oldEvent({ recurrenceKey, state: "dismissed" })),
      );
    const ours = testStore().write("vents.jsonl", [
      oldVent("bug:grave", { severity: "critical" }),
      oldVent("bug:mild", { severity: "low" }),
    ]);
    expect(await ours.say(`import ${theirs.dir}`)).toMatchObject({
      closed: [{ recurrenceKey: "bug:mild" }],
      leftOut: { stillOpen: 1 },
    });
    expect(await ours.keys("review new")).toEqual(["bug:grave"]);
  });
});

describe("projects", () => {
  test.each([".", "shop"])("project=%s puts a log from another machine in this project", async (project) => {
    const store = inCheckout();
    await store.say(`import ${fixture("imports/resolved-jsonl")} project=${project}`);
    expect(await groupsOf(store, "project=.")).toMatchObject([
      { reviewState: "resolved" },
      { reviewState: "resolved" },
    ]);
  });

  test("project= takes a URL, and keeps no credential from it", async () => {
    const store = testStore();
    const { projects } = await store.say(
      `import ${fixture("imports/undated")} project=https://a:b@git.test/acme/shop.git`,
    );
    expect(projects).toEqual(["git.test/acme/shop"]);
  });

  test("a mistyped folder is refused before anything is stored", async () => {
    const store = testStore();
    await expect(store.say(`import ${fixture("imports/undated")} project=./shpo`)).rejects.toThrow("does not exist");
    expect(store.lines()).toEqual([]);
  });

  test("vent-mcp's project name finds the project of that name", async () => {
    const store = inCheckout();
    const event = { id: "a", timestamp: "2026-09-10T10:00:00Z", message: "Lint is slow on save", project: "shop" };
    writeFileSync(join(store.home, "vents.jsonl"), jsonl(event, { ...event, id: "b", project: "bank" }));
    expect((await store.say(`import ${store.home}`)).projects).toEqual([store.cwd, "bank"]);
  });
});

test.each([0, 1])("an import that was killed after %i joins finishes when it is run again", async (written) => {
  const store = testStore();
  const texts = ["pnpm is not installed in the sandbox", "The sandbox has no pnpm installed"].concat(
    "The proxy drops large uploads of images",
    "Large uploads of images are dropped by the proxy",
  );
  put(store, "PAPERCUTS.md", texts.map((text, n) => `- [x] 2026-09-1${n} ${text}`).join("\n"));
  expect(await store.say("import .")).toMatchObject({ joined: 2, decisions: 2 });
  const whole = await statesOf(store);
  store.write("curation-events.jsonl", store.lines("curation-events.jsonl").slice(0, written));
  rmSync(store.path("review-events.jsonl"));
  expect(await store.say("import .")).toMatchObject({ imported: 0, joined: 2 - written, decisions: 2 });
  expect(await statesOf(store)).toEqual(whole);
});
