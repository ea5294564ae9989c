import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { plainKey } from "../../src/model/keys.ts";
import { madeUpSecrets } from "../support/secrets.ts";
import { oldVent, testStore } from "../support/store.ts";

const UNCAPPED = { env: { PI_AGENT_VENT_MAX_PER_SESSION: "0", PI_AGENT_VENT_MAX_PER_10MIN: "0" } };
const PNPM = ["pnpm is not installed in the sandbox", "Cannot run the scripts: the sandbox has no pnpm installed"];

test("the first vent makes a private store that git ignores, and a preview makes nothing", async () => {
  const store = testStore();
  expect(await store.tool({ action: "preview", summary: PNPM[0] })).toMatchObject({ wouldRecord: true });
  expect(existsSync(store.dir)).toBe(false);
  await store.tool({ summary: PNPM[0] });
  expect(readdirSync(store.dir).sort()).toEqual([".gitignore", "vents.jsonl"]);
  expect([store.dir, store.path()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test.each([
  [
    { summary: "Edit doesn't find the “old text”!", category: "tool-failure" },
    "tool_failure:edit-doesnt-find-the-old-text",
  ],
  [{ summary: "A hint is slugged too", recurrenceKey: "Slow Build", category: "docs_gap" }, "documentation:slow-build"],
  [{ summary: "A full key sets the category", recurrenceKey: "bug:x", category: "workflow" }, "bug:x"],
  [{ summary: "构建缓存在切换分支后失效", category: "bug" }, "bug:构建缓存在切换分支后失效"],
  [{ summary: "Cafe\u0301 बिल्ड टूट गया" }, "other:café-बिल्ड-टूट-गया"],
  [{ summary: "Task queue drops messages under load" }, "other:task-queue-drops-messages-under-load"],
  [{ summary: "𠮷".repeat(100) }, expect.stringMatching(/^other:𠮷{72}-[a-z]{7}$/u)],
  [{ summary: "🔥🔥🔥 ??? !!! 🔥🔥🔥" }, expect.stringMatching(/^other:[0-9a-f]{8}$/)],
])("derives a key from %j", async (input, key) => {
  const { record } = await testStore().tool(input);
  expect(record.recurrenceKey).toEqual(key);
  expect(record.category).toBe(record.recurrenceKey.split(":")[0]);
});

test.each(["done", "task complete!", "hmm"])("refuses %j and stores nothing", async (summary) => {
  const store = testStore();
  await expect(store.tool({ summary })).rejects.toThrow(/Not recorded.*Say what got in your way/);
  expect(existsSync(store.dir)).toBe(false);
});

test("a store put in a folder of other work hides only its own files from git", async () => {
  const store = testStore().write("notes.md", "mine");
  execFileSync("git", ["init", "-q"], { cwd: store.dir });
  await store.tool({ summary: PNPM[0] });
  expect(execFileSync("git", ["status", "--porcelain"], { cwd: store.dir, encoding: "utf8" })).toBe("?? notes.md\n");
});

test("clips long fields, and refuses one over 1 MB", async () => {
  const store = testStore();
  const { record } = await store.tool({ summary: "word ".repeat(500), evidence: "log ".repeat(100_000) });
  expect([record.summary.length, record.evidence.length]).toEqual([600, 1600]);
  await expect(store.tool({ summary: PNPM[0], evidence: "x".repeat(1e7) })).rejects.toThrow(
    '"evidence" is over the limit of 1 MB',
  );
});

test("takes the other tools' field names", async () => {
  const { record } = await testStore().tool({
    thought: "Ugh. The build, e.g. on CI, is slow. It took 9 min.",
    trigger: "Slow CI",
  });
  expect(record).toMatchObject({
    summary: "Ugh. The build, e.g. on CI, is slow.",
    evidence: "It took 9 min.",
    tags: ["slow-ci"],
  });
});

test("no secret reaches the disk or a reply through any field", async () => {
  const store = testStore(UNCAPPED);
  for (const { kind, text, secret } of madeUpSecrets()) {
    const fields = {
      summary: `It failed with ${text}`,
      evidence: `${"x ".repeat(790)}${text}`,
      tool: text,
      tags: [text],
      workaround: text,
    };
    const recorded = await store.tool({ ...fields, recurrenceKey: text }, { model: text });
    const { id, recurrenceKey } = recorded.record;
    const replies = [
      recorded,
      await store.tool({ thought: `The deploy broke. ${text}` }),
      await store.tool({ action: "amend", id, actual: text }),
      await store.tool({ action: "set_review", recurrenceKey, reviewState: "resolved", reviewNote: text, ref: text }),
      await store.tool({
        action: "curate",
        curationAction: "rename",
        sourceRecurrenceKey: recurrenceKey,
        targetRecurrenceKey: `${kind} ${text}`,
      }),
      await store.tool({ action: "search", query: text }),
    ];
    const squashed = (all) => all.toLowerCase().replace(/[^a-z0-9]/g, "");
    const written = JSON.stringify(replies) + readdirSync(store.dir).map((name) => store.text(name).slice(-9000));
    expect(squashed(written).includes(squashed(secret).slice(-16)), kind).toBe(false);
  }
});

test("all worktrees of a repository are one project, each with its branch", async () => {
  const store = testStore();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: store.cwd,
      stdio: "ignore",
    });
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "start");
  git("worktree", "add", "-b", "fix/it", "../other");
  mkdirSync(join(store.home, "other/src"));
  const first = await store.tool({ summary: PNPM[0] });
  const second = await store.tool({ summary: PNPM[1] }, { cwd: join(store.home, "other/src") });
  expect([first, second].map(({ record }) => [record.context.project, record.context.branch])).toEqual([
    [store.cwd, "main"],
    [store.cwd, "fix/it"],
  ]);
  expect(second.recurrenceGroup.count).toBe(2);
});

describe("joins", () => {
  test("a join is an automatic merge that says why, and removing it is for good", async () => {
    const store = testStore();
    await store.tool({ summary: PNPM[0] });
    const { record } = await store.tool({ summary: PNPM[1] });
    expect(store.lines("curation-events.jsonl")).toMatchObject([
      { action: "merge", automatic: true, note: expect.stringContaining("pnpm") },
    ]);
    await store.say(`curate remove ${record.recurrenceKey}`);
    await store.tool({ summary: PNPM[1] });
    expect(await store.say("regroup apply")).toMatchObject({ merges: [], doubtful: [] });
    expect(await store.keys()).toHaveLength(2);
  });

  test.each([
    ["the caller gave the key", async () => [{ recurrenceKey: "mine" }], 1],
    ["the group is dismissed", (store) => store.say("review set wontfix pnpm").then(() => [{}]), 1],
    ["it is another project", async (store) => [{}, { cwd: store.home }], 0],
  ])("does not join when %s", async (_, prepare, offered) => {
    const store = testStore();
    await store.tool({ summary: PNPM[0] });
    const [fields, caller] = await prepare(store);
    const { recurrenceGroup, similar } = await store.tool({ summary: PNPM[1], ...fields }, caller);
    expect([recurrenceGroup.count, similar.length]).toEqual([1, offered]);
  });

  test.each(["agent", "reporter"])(
    "the reply tells an %s what was matched, and a call that undoes it",
    async (role) => {
      const store = testStore();
      await store.tool({ summary: PNPM[0] });
      const { shown } = await store.tool({ summary: PNPM[1] }, { role });
      expect(shown).toContain(`Matched "${PNPM[0]}" on: `);
      expect(shown.length).toBeLessThanOrEqual(300);
      await store.tool(JSON.parse(/\{.*\}/.exec(shown)[0]), { role });
      expect(await store.keys()).toHaveLength(2);
    },
  );

  test("at most two groups are offered, each with its title, and none for a chance word", async () => {
    const store = testStore(UNCAPPED);
    for (const port of [3000, 4000, 5000]) await store.tool({ summary: `Port ${port} is already in use` });
    const { shown, similar } = await store.tool({ summary: "Port 6000 is already in use" });
    expect(similar).toHaveLength(2);
    for (const { shortId, title } of similar) expect(shown).toContain(`${shortId}  "${title}"`);
    const unrelated = await store.tool({ summary: "The Windows port of the installer asks for a reboot twice" });
    expect(unrelated.similar).toEqual([]);
  });

  test("an offered candidate is confirmed with the one call in the reply", async () => {
    const store = testStore();
    const { record } = await store.tool({ summary: PNPM[0], category: "bug" });
    const { shown } = await store.tool({ summary: PNPM[1], recurrenceKey: "mine" });
    const confirmed = await store.tool(JSON.parse(/\{.*\}/.exec(shown)[0]));
    expect(confirmed.recurrenceGroup).toMatchObject({ recurrenceKey: record.recurrenceKey, count: 2 });
    expect(await store.keys()).toEqual([record.recurrenceKey]);
  });

  test("a reply keeps to 300 characters, or 700 with candidates, even with the longest keys", async () => {
    const store = testStore();
    const key = (n) => `missing_capability:${n}${"long-key-".repeat(20)}`;
    store.write(
      "vents.jsonl",
      [1, 2, 3].map((n) => oldVent(key(n), { summary: PNPM[0], context: { cwd: store.cwd } })),
    );
    const offered = await store.tool({ summary: PNPM[0], recurrenceKey: key(4) });
    expect(offered.similar.map(({ recurrenceKey }) => recurrenceKey)).toEqual([key(3), key(2)]);
    expect(offered.shown.length).toBeLessThanOrEqual(700);
    await store.say(`workaround approve ${key(1)} ${"w".repeat(190)}`);
    const { shown } = await store.tool({ summary: PNPM[0], recurrenceKey: key(1) });
    expect(shown).toContain("w".repeat(190));
    expect(shown.length).toBeLessThanOrEqual(300);
  });
});

describe("caps", () => {
  const env = { PI_AGENT_VENT_MAX_PER_SESSION: "2" };
  test("a retracted vent still counts, and people and other sessions are not affected", async () => {
    const store = testStore({ env });
    await store.say(`record ${PNPM[0]}`, { session: "s1" });
    const { record } = await store.tool({ summary: PNPM[0] });
    await store.tool({ action: "retract", args: record.id.slice(0, 8) });
    await store.tool({ summary: PNPM[0] });
    await expect(store.other().tool({ summary: PNPM[0] })).rejects.toThrow(/cap of 2.*new session/);
    await store.say(`record ${PNPM[0]}`, { session: "s1" });
    expect((await store.tool({ summary: PNPM[0] }, { session: "s2" })).recurrenceGroup.count).toBe(4);
  });

  test("let through a graver vent and a critical one about something else, and count what they refuse", async () => {
    const store = testStore();
    for (let count = 0; count < 5; count++) await store.tool({ summary: PNPM[0], severity: "low" });
    await expect(store.tool({ summary: PNPM[0], severity: "low" })).rejects.toThrow("the cap is 5");
    await store.tool({ summary: "The linter crashes on every file", severity: "high" });
    await store.tool({ summary: "The migration dropped the users table", severity: "critical" });
    const critical = { summary: "The deploy script printed a private key", severity: "critical" };
    await store.tool(critical);
    await expect(store.tool(critical)).rejects.toThrow("the cap is 5");
    expect(store.lines()).toHaveLength(8);
    expect((await store.say("stats")).shown).toContain("Refused by the caps: 2 vents");
  });

  test("the ten-minute cap says when it lifts", async () => {
    const store = testStore();
    const minutesAgo = (minutes) =>
      oldVent("bug:x", {
        createdAt: new Date(Date.now() - minutes * 60_000).toISOString(),
        context: { session: "s1", agent: "pi" },
      });
    store.write("vents.jsonl", [11, 7, 3, 2, 1].map(minutesAgo));
    await store.tool({ summary: PNPM[0] });
    await expect(store.tool({ summary: PNPM[0] })).rejects.toThrow("Try again in 3 minutes");
  });
});

test("an amendment changes what is shown but not the stored line, and an agent may amend only its own", async () => {
  const store = testStore();
  const { record } = await store.tool({ summary: PNPM[0] });
  const before = store.text();
  await expect(store.tool({ action: "amend", args: `${record.id} severity=low` }, { session: "s2" })).rejects.toThrow(
    "own session",
  );
  await store.say(
    `amend ${record.id.slice(0, 6)} severity=critical summary="yarn is the one that is missing" minutes=30`,
  );
  expect(await store.group(record.id)).toMatchObject({
    recurrenceKey: "other:yarn-is-the-one-that-is-missing",
    maxSeverity: "critical",
    minutesLost: 30,
  });
  expect((await store.say("search yarn")).results).toHaveLength(1);
  expect(store.text()).toBe(before);
});

describe("keys", () => {
  const LONG = "When the integration suite runs inside the sandbox on a freshly cloned checkout of the repository";
  const keyOf = async (store, summary) => (await store.tool({ summary })).record.recurrenceKey;

  test.each([
    [`${LONG}, Docker has no network`, `${LONG}, the linter deletes fixtures`],
    ["C++ compiler is missing", "C# compiler is missing"],
    ["The filter a < b matches nothing", "The filter a > b matches nothing"],
  ])("part %j from %j, but not from itself", async (one, other) => {
    const store = testStore();
    const keys = [await keyOf(store, one), await keyOf(store, other)];
    expect(keys[0]).not.toBe(keys[1]);
    expect([await keyOf(store, `${one.toUpperCase()}.`), await keyOf(store, other)]).toEqual(keys);
  });

  test("that were stored cut short are kept for their own summary", async () => {
    const key = plainKey("other", LONG);
    const store = testStore().write("vents.jsonl", [oldVent(key, { summary: LONG })]);
    expect(await keyOf(store, LONG)).toBe(key);
    expect(await keyOf(store, `${LONG} it hangs`)).not.toBe(key);
  });
});

test("evidence and reproductions keep their lines", async () => {
  const store = testStore();
  await store.tool({
    summary: "The reset\nfails",
    evidence: "a\r\n  b",
    reproduction: "cd db\n# start clean\nmake reset",
  });
  expect((await store.other().say("list")).records).toMatchObject([
    { summary: "The reset fails", evidence: "a\n  b", reproduction: "cd db\n# start clean\nmake reset" },
  ]);
});

describe("amend", () => {
  test("key= is not the start of another key, and may be a short id", async () => {
    const store = testStore().write("vents.jsonl", [oldVent("bug:docker-hub-rate-limit")]);
    const { id } = (await store.tool({ summary: PNPM[0] })).record;
    expect((await store.say(`amend ${id} key=bug:docker`)).record.recurrenceKey).toBe("bug:docker");
    const { shortId } = await store.group("bug:docker-hub");
    expect((await store.say(`amend ${id} key=${shortId}`)).recurrenceGroup.count).toBe(2);
  });

  test("clear= empties fields that a vent can do without", async () => {
    const store = testStore();
    const { id } = (await store.tool({ summary: PNPM[0], evidence: "x", minutesLost: 9, tags: ["ci"] })).record;
    await store.say(`amend ${id} clear=evidence,minutes,tags`);
    const [{ evidence, minutesLost, tags }] = (await store.other().say("list")).records;
    expect([evidence, minutesLost, tags]).toEqual([undefined, undefined, []]);
    await expect(store.say(`amend ${id} clear=summary`)).rejects.toThrow("cannot be cleared");
  });

  test("hides the old summary when another vent was given its key", async () => {
    const store = testStore();
    const { id, recurrenceKey } = (await store.tool({ summary: "psql refuses swordfish on staging" })).record;
    await store.say(`record The staging database locks me out key=${recurrenceKey}`);
    await store.say("record Cannot reach the reporting replica key=bug:replica");
    await store.say(`curate merge bug:replica ${recurrenceKey}`);
    await store.say(`amend ${id} summary="psql refuses the password on staging"`);
    for (const line of ["review all", "top", "list", "search staging", `show ${id}`, "export", "export html"]) {
      expect(JSON.stringify(await store.say(line)), line).not.toContain("swordfish");
    }
    expect((await store.group(id)).count).toBe(3);
  });

  test.each(["joined", "given the key"])("a retracted summary leaves the key of a vent that was %s", async (how) => {
    const store = testStore();
    const wall = "for the billing worker queue login";
    const { id, recurrenceKey } = (await store.tool({ summary: `redis rejects swordfish ${wall}` })).record;
    const given = how === "joined" ? {} : { recurrenceKey };
    const other = (await store.tool({ summary: `redis rejects ${wall}`, ...given })).record;
    await store.say(`workaround approve ${recurrenceKey} Restart the queue.`);
    await store.say(`ack ${recurrenceKey}`);
    await store.say(`retract ${id}`);
    for (const line of ["review all", "top", "list", `show ${other.id}`, "export", "export html"]) {
      expect(JSON.stringify(await store.say(line)), line).not.toContain("swordfish");
    }
    expect(await store.group(other.id)).toMatchObject({ reviewState: "acknowledged", count: 1 });
    expect((await store.tool({ summary: other.summary })).shown).toContain("Restart the queue.");
  });

  test("a new key keeps the workaround for the wordings that had joined the old one", async () => {
    const store = testStore();
    const { id, recurrenceKey } = (await store.tool({ summary: PNPM[0] })).record;
    await store.tool({ summary: PNPM[1] });
    await store.say(`workaround approve ${recurrenceKey} Use corepack`);
    await store.tool({ action: "amend", id, summary: "The sandbox image lacks pnpm" });
    expect((await store.tool({ summary: PNPM[1] })).recurrenceGroup.approvedWorkaround).toBe("Use corepack");
  });

  test.each([false, true])("hides the old summary and keeps the decisions (merged: %s)", async (isMerged) => {
    const store = testStore().write("vents.jsonl", [oldVent("bug:login")]);
    const { id, recurrenceKey } = (await store.tool({ summary: "Login fails with the password swordfish" })).record;
    if (isMerged) await store.say(`curate merge ${recurrenceKey} bug:login`);
    await store.say(`review set acknowledged ${recurrenceKey}`);
    await store.say(`amend ${id} summary="Login fails with the test password"`);
    for (const line of ["top", "list", "review all", "outcomes", `review show ${id}`]) {
      expect(JSON.stringify(await store.say(line)), line).not.toContain("swordfish");
    }
    expect(await store.group(id)).toMatchObject({ reviewState: "acknowledged", count: isMerged ? 2 : 1 });
  });
});
