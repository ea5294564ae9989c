import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { claudeLog, jsonl, piLog } from "../../scripts/support/logs.ts";
import { Adviser } from "../../src/advice/session.ts";
import { Workarounds } from "../../src/advice/workarounds.ts";
import { cacheDirOf } from "../../src/store/cache.ts";
import { testStore } from "../support/store.ts";
import { ventAbout, WORKAROUND } from "./support.ts";

const KEY = "tool_failure:zorbc";
const HOUR = 3_600_000;
const FAILING = { command: "zorbc -v", output: "bash: zorbc: command not found", exit: 127 };
const LOGS = { pi: [".pi/agent/sessions/shop", piLog], "claude-code": [".claude/projects/shop", claudeLog] };

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2026, 2, 1) }));
afterEach(() => vi.useRealTimers());

/** A store with one vent about zorbc, in a home where agents log their sessions. */
function shop(fields = {}) {
  const store = testStore();
  store.write("vents.jsonl", [ventAbout("zorbc", store.cwd, fields)]);
  let serial = 0;
  const briefing = (agent = "pi", cwd = store.cwd) =>
    new Adviser(new Workarounds(store.dir), {}).briefing({ agent, cwd, instructions: () => "" });
  return {
    ...store,
    briefing,
    /** One session an hour for each character: "x" has the failure and "." does not. */
    sessions(pattern, { agent = "pi", cwd = store.cwd, failing = FAILING } = {}) {
      const [folder, write] = LOGS[agent];
      mkdirSync(join(store.home, folder), { recursive: true });
      for (const mark of pattern) {
        const id = `session-${serial++}`;
        const steps = [{ command: "ls", output: "src" }, ...(mark === "x" ? [failing] : [])];
        const start = new Date(Date.now() + HOUR / 2).toISOString();
        writeFileSync(join(store.home, folder, `${id}.jsonl`), jsonl(write({ id, cwd, start, steps })));
        vi.setSystemTime(Date.now() + HOUR);
      }
    },
    verdict: async () => (await store.group(KEY)).verdict,
    shown: async () => (await store.say(`show ${KEY}`)).shown.replace(/\s+/g, " "),
  };
}

describe("a resolved group", () => {
  test("is too early to tell, then held, with the same figures wherever it is shown", async () => {
    const store = shop();
    store.sessions(".....x..x.x...");
    await store.say(`resolve ${KEY}`);
    store.sessions("..");
    expect(await store.shown()).toContain("too early to tell: in 3 of 9 sessions before; 0 of 2 since");

    store.sessions(".......");
    const textOf = async (line) => (await store.say(line)).shown.replace(/(?:<[^>]*>|\s)+/g, " ");
    expect(await textOf("export html")).toMatch(/here held .* before 3 of 9 sessions since 0 of 9 sessions/);
    for (const line of ["outcomes", `show ${KEY}`, `review show ${KEY}`]) {
      expect(await textOf(line)).toContain("held: in 3 of 9 sessions before; 0 of 9 since");
    }
  });

  test("regresses on a failure that nobody vented, and that stays on record", async () => {
    const store = shop();
    store.sessions("xxx");
    await store.say(`resolve ${KEY}`);
    store.sessions("....x", { agent: "claude-code" });
    expect((await store.say("top")).groups).toMatchObject([{ recurrenceKey: KEY, flag: "regressed", count: 1 }]);
    expect(await store.shown()).toContain("regressed after 4h: in 3 of 3 sessions before; 1 of 5 since");

    await store.say(`resolve ${KEY}`);
    const { flag, fixes, verdict } = await store.group(KEY);
    expect([flag, verdict.status]).toEqual([undefined, "too early to tell"]);
    expect(fixes.map(({ regressedAt }) => regressedAt !== undefined)).toEqual([true, false]);
  });

  test("regresses on a failure that exits 0", async () => {
    const store = shop();
    await store.say(`resolve ${KEY}`);
    store.sessions("x", { failing: { command: "zorbc -v 2>&1 | tail", output: FAILING.output } });
    expect(await store.verdict()).toMatchObject({ status: "regressed", since: { hit: 1, of: 1 } });
  });

  test("counts empty searches of a missing folder, and no mistake inside it once it is made", async () => {
    const store = shop({ signatures: ["`docs/plans` does not exist"] });
    const read = { tool: "Read", input: { file_path: "docs/plans/a.md" }, output: "File does not exist.", exit: 1 };
    const search = { tool: "Glob", input: { pattern: "docs/plans/*.md" }, output: "No files found" };
    const both = () => {
      for (const failing of [read, search]) store.sessions("x", { agent: "claude-code", failing });
    };
    both();
    await store.say(`resolve ${KEY}`);
    both();
    expect(await store.verdict()).toMatchObject({ status: "regressed", before: { hit: 2 }, since: { hit: 2 } });
    mkdirSync(join(store.cwd, "docs/plans"), { recursive: true });
    expect(await store.verdict()).toMatchObject({ before: { hit: 2 }, since: { hit: 0, of: 2 } });
  });

  test("is neither proved nor blamed by another project's sessions", async () => {
    const store = shop();
    store.sessions("xxx");
    await store.say(`resolve ${KEY}`);
    store.sessions("x.....", { cwd: "/srv/billing" });
    expect(await store.verdict()).toMatchObject({ status: "too early to tell", since: { hit: 0, of: 0 } });
  });

  test("has no new vents when there is no log to go by, or no signature that names one cause", async () => {
    const [unlogged, unsigned, general] = [
      shop(),
      shop({ signatures: undefined }),
      shop({ signatures: ["edit: failed"] }),
    ];
    for (const store of [unlogged, unsigned, general]) await store.say(`resolve ${KEY}`);
    unsigned.sessions("x.");
    general.sessions("x.", { failing: { tool: "edit", input: { path: "a.ts" }, output: "failed", exit: 1 } });
    for (const store of [unlogged, unsigned, general]) expect(await store.shown()).toContain("no new vents for ");
  });

  test("keeps its verdict when the cache is deleted", async () => {
    const store = shop();
    store.sessions("xxx");
    await store.say(`resolve ${KEY}`);
    store.sessions("...");
    const verdict = await store.verdict();
    rmSync(cacheDirOf(store.dir), { recursive: true });
    expect(await store.verdict()).toEqual({ ...verdict, status: "held" });
  });
});

describe("a workaround", () => {
  async function approved(before) {
    const store = shop();
    store.sessions(before);
    await store.say(`workaround approve ${KEY} ${WORKAROUND}`);
    await store.briefing("pi");
    return store;
  }

  test.each([
    ["....", "workaround held: in 4 of 4 sessions before; 0 of 4 since"],
    ["x..", "too early to tell: in 4 of 4 sessions before; 1 of 3 since"],
    ["x.....", "workaround helped: in 4 of 4 sessions before; 1 of 6 since"],
    ["x.x", "workaround did not help: in 4 of 4 sessions before; 2 of 3 since"],
  ])("that was told, and followed by %s, reads: %s", async (since, text) => {
    const store = await approved("xxxx");
    store.sessions(since);
    expect(await store.shown()).toContain(text);
    expect((await store.say("workaround list")).shown).toContain(text);
    expect((await store.say("outcomes")).shown.replace(/\s+/g, " ")).toContain(text);
  });

  test("is not blamed for an agent that was never told it", async () => {
    const store = await approved("xxxx");
    store.sessions("...");
    store.sessions("xxx", { agent: "claude-code" });
    expect(await store.shown()).toContain("still failing, with no record of telling claude-code");
    await store.say("workaround publish apply");
    store.sessions("xxx", { agent: "claude-code" });
    expect(await store.verdict()).toMatchObject({ status: "did not help", since: { hit: 6, of: 9 } });
  });

  test("leaves the briefing while its group's fix holds, and only in the projects of that fix", async () => {
    const store = await approved("xxx");
    await store.say(`workaround approve ${KEY} ${WORKAROUND} scope=all`);
    await store.say(`resolve ${KEY}`);
    expect(await store.briefing()).toContain(WORKAROUND);
    store.sessions("...");
    await store.say("scan");
    expect(await store.briefing()).toBeUndefined();
    expect(await store.briefing("pi", store.home)).toContain(WORKAROUND);

    await store.tool({ summary: "zorbc is missing again", recurrenceKey: KEY });
    expect(await store.briefing()).toContain(WORKAROUND);
    expect(await store.shown()).toContain("0 of 3 since, but a vent came");
  });

  test("stays out of the briefing once its resolved group is archived", async () => {
    const store = await approved("xxx");
    await store.say(`resolve ${KEY}`);
    await store.archive(KEY);
    expect(await store.briefing()).toBeUndefined();
  });
});
