import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { expected, oldEvent, oldVent, originalStore, testStore } from "../support/store.ts";
import { fixture } from "../support/temp.ts";

const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const TEXTS = ["pnpm is not installed in the sandbox. Used npx.", "The sandbox has no pnpm installed", "done"];
const PEER_FILES = {
  "VENT.md": `# VENT\n\n${TEXTS.map((text, n) => `## 26-03-0${n + 1} 10:00 — setup\n\n${text}\n`).join("")}`,
  "vents.jsonl": jsonl(
    ...TEXTS.map((message, n) => ({
      id: `Ab3dEf0${n}`,
      timestamp: `2026-03-0${n + 1}T10:00:00.123456789Z`,
      channel: "feedback",
      message,
      project: "shop",
    })),
  ),
  ".papercuts.jsonl": jsonl(
    ...TEXTS.map((text, n) => ({ kind: "cut", id: `pc_${n}`, ts: `2026-03-0${n + 1}T10:00:00Z`, text })),
    { kind: "resolve", id: "pc_0" },
  ),
};
const withSink = (store, sink) => store.write("config.toml", `[[sinks]]\nname = "log"\n${sink}\n`);

test.each(Object.entries(PEER_FILES))("%s imports dated and grouped, once, and goes to no sink", async (name, text) => {
  const store = withSink(testStore(), 'type = "markdown"');
  const file = join(store.home, name);
  writeFileSync(file, text);
  expect(await store.say(`import ${file}`)).toMatchObject({ imported: 3, skipped: 0, joined: 1 });
  expect(await store.group("pnpm")).toMatchObject({ count: 2, firstSeen: expect.stringMatching(/^2026-0(3-01|2-28)/) });
  await store.say("review set dismissed pnpm");
  await store.archive("pnpm");
  expect(await store.say(`import ${file}`)).toMatchObject({ imported: 0, skipped: 3 });
  expect(() => readFileSync(join(store.cwd, "VENT.md"))).toThrow("ENOENT");
});

test("a VENT.md imports once, whatever the time zone and however its day's list grows", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const store = testStore();
  const file = join(store.cwd, "VENT.md");
  writeFileSync(
    file,
    `## 26-03-08 02:30\n\n${TEXTS[0]}\n## 2026-03-09\n- Lint is slow on save\n- The proxy drops uploads\n`,
  );
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(await store.say("import VENT.md")).toMatchObject({ imported: 3 });
  appendFileSync(file, "- The build needs make twice\n");
  vi.stubEnv("TZ", "America/New_York");
  expect(await store.say("import VENT.md")).toMatchObject({ imported: 1, skipped: 3 });
});

describe("another store", () => {
  test("brings its vents and decisions, once", async () => {
    const store = testStore();
    expect(await store.say(`import ${fixture("v1-store")}`)).toMatchObject({ imported: 36 });
    expect(await store.say(`import ${fixture("v1-store/vents.jsonl")}`)).toMatchObject({
      imported: 0,
      skipped: 36,
      decisions: 0,
    });
    const { items } = (await store.say("review all")).reviewQueue;
    expect(items.map((item) => [item.recurrenceKey, item.reviewState])).toEqual(
      expected.groups.map((group) => [group.key, group.reviewState]),
    );
  });

  test("does not overrule a later decision made here", async () => {
    const store = testStore();
    await store.say("record The checkout test is flaky key=bug:checkout-test-flaky");
    await store.say("review set resolved bug:checkout");
    await store.say(`import ${fixture("v1-store")} project=.`);
    expect(await store.keys("review resolved")).toEqual(["bug:checkout-test-flaky"]);
    expect(await store.keys("review")).not.toContain("bug:checkout-test-flaky");
  });

  const curated = (action, source, target) =>
    oldEvent({ eventType: "recurrence_curation", action, sourceRecurrenceKey: source, targetRecurrenceKey: target });
  const hiding = (...curation) =>
    testStore()
      .write("vents.jsonl", [oldVent("bug:x"), oldVent("bug:y")])
      .write("curation-events.jsonl", curation)
      .write("review-events.jsonl", [
        oldEvent({ eventType: "review_state", recurrenceKey: "bug:y", state: "dismissed" }),
      ]);

  test.each([
    ["review set acknowledged bug:x", [curated("merge", "bug:x", "bug:y")], "bug:x"],
    ["workaround approve bug:x Use npx", [curated("merge", "bug:x", "bug:y")], "bug:x"],
    [
      "review set acknowledged bug:x",
      [curated("rename", "bug:x", "bug:w"), curated("merge", "bug:w", "bug:y")],
      "bug:w",
    ],
  ])("its merge does not hide a later `%s` (case %#)", async (decision, curation, key) => {
    const [theirs, ours] = [hiding(...curation), testStore().write("vents.jsonl", [oldVent("bug:x")])];
    await ours.say(decision);
    await ours.say(`import ${theirs.dir}`);
    expect(await ours.say(`import ${theirs.dir}`)).toMatchObject({ decisions: 0 });
    expect((await ours.keys()).sort()).toEqual([key, "bug:y"]);
    expect(await ours.keys("review dismissed")).toEqual(["bug:y"]);
  });

  test("its merge applies over an earlier review made here", async () => {
    const review = { eventType: "review_state", recurrenceKey: "bug:x", state: "acknowledged" };
    const ours = testStore().write("review-events.jsonl", [
      oldEvent({ ...review, createdAt: "2026-05-01T00:00:00.000Z" }),
    ]);
    await ours.say(`import ${hiding(curated("merge", "bug:x", "bug:y")).dir}`);
    expect(await ours.keys()).toEqual(["bug:y"]);
  });

  test("brings an approval as a proposal, and keeps a retraction", async () => {
    const [theirs, ours] = [originalStore(), testStore()];
    await theirs.say("workaround approve bug:seed Check the env file first");
    await theirs.say("retract 95bbce3e");
    await ours.say(`import ${theirs.dir}`);
    expect((await ours.say("list")).count).toBe(35);
    const { group, proposals } = (await ours.say("review show bug:seed")).reviewDetail;
    expect(group.approvedWorkaround).toBeUndefined();
    expect((await ours.say(`workaround approve bug:seed from=${proposals[0].id.slice(0, 8)}`)).approval.text).toBe(
      "Check the env file first",
    );
  });
});

describe("sinks", () => {
  test("what the markdown sink writes imports into another store, and not into its own", async () => {
    const store = withSink(testStore(), 'type = "markdown"');
    await store.tool({
      summary: "The *build* needs `make` twice",
      evidence: "## not a heading",
      recurrenceKey: "bug:make",
    });
    await store.tool({ thought: "Lint is slow on save. It takes a minute." });
    await store.say("review set dismissed bug:make");
    await store.archive("bug:make");
    expect(await store.say("import VENT.md")).toMatchObject({ imported: 0, skipped: 2 });
    const other = testStore();
    expect(await other.say(`import ${store.cwd}`)).toMatchObject({ imported: 2 });
    expect(other.lines()[1]).toMatchObject({ summary: "Lint is slow on save.", evidence: "It takes a minute." });
  });

  test.each([
    ["cwd", "dir"],
    ["dir", "cwd"],
  ])("a store and its VENT.md give each vent once (%s first)", async (first, second) => {
    const [theirs, ours] = [withSink(testStore(), 'type = "markdown"'), testStore()];
    await theirs.say("record Lint is slow on save");
    await ours.say(`import ${theirs[first]}`);
    expect(await ours.say(`import ${theirs[second]}`)).toMatchObject({ imported: 0, skipped: 1 });
    await theirs.say("record Lint is slow on save");
    expect(await ours.say(`import ${theirs[second]}`)).toMatchObject({ imported: 1, skipped: 1 });
    expect(await ours.say(`import ${theirs[first]}`)).toMatchObject({ imported: 0, skipped: 2 });
    await theirs.say(`retract ${theirs.lines()[0].id}`);
    await ours.say(`import ${theirs.dir}`);
    expect((await ours.say("list")).count).toBe(1);
  });

  test.each([
    ["a refused connection", undefined],
    ["a timeout", () => {}],
    ["a 429", (_, response) => response.writeHead(429, { "retry-after": "60" }).end()],
    ["a 500", (_, response) => response.writeHead(500).end()],
  ])("a vent survives %s, and its copy waits, shown without the URL", async (_, respond) => {
    const server = createServer(respond).listen(0, "127.0.0.1");
    await once(server, "listening");
    const store = withSink(
      testStore(),
      `type = "webhook"\ntimeout_ms = 300\nurl = "http://127.0.0.1:${server.address().port}/hook-credential"`,
    );
    if (respond) onTestFinished(() => server.close().closeAllConnections());
    else server.close();
    const result = await store.tool({ summary: TEXTS[1] });
    const { shown } = await store.say("channels");
    expect(shown).toContain("1 copy for log");
    expect(JSON.stringify([result, shown, await store.say("channels")])).not.toContain("hook-credential");
    expect(store.lines()).toHaveLength(1);
  });

  test("a channel's test message is not imported", async () => {
    const store = withSink(testStore(), 'type = "markdown"');
    await store.say("channels test feedback");
    expect(await store.say("import VENT.md")).toMatchObject({ imported: 0, skipped: 1 });
  });

  test("a bad config names its file and key and never costs a vent", async () => {
    const store = testStore().write("config.toml", "\nchanel = 1\n");
    expect((await store.tool({ summary: TEXTS[1] })).shown).toMatch(/^Recorded.*Stored, but.*config\.toml: chanel/s);
    expect(store.lines()).toHaveLength(1);
  });
});

test("scan writes no vent, and promoting a finding twice changes nothing", async () => {
  const store = testStore();
  const { failures, findings } = await store.say(`scan ${fixture("pi-sessions")}`);
  expect([failures, findings[0].signature, store.lines()]).toEqual([16, "pnpm: command not found", []]);
  const { recurrenceKey } = await store.other().say(`scan promote ${findings[0].id}`);
  const promoted = store.text();
  await store.say(`scan promote ${findings[0].id.slice(0, 5)}`);
  expect(store.text()).toBe(promoted);
  expect((await store.say(`workaround approve ${recurrenceKey} Use npx`)).approval.signatures).toEqual([
    findings[0].signature,
  ]);
  await expect(store.tool({ action: "scan", args: `promote ${findings[0].id}` })).rejects.toThrow("for people");
});
