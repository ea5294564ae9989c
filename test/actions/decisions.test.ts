import { describe, expect, test } from "vitest";
import { oldEvent, oldVent, originalStore, testStore } from "../support/store.ts";

const record = (store, key, more = "", caller = {}) =>
  store.say(`record Something broke again key=${key} ${more}`, caller);
const withGroups = (...keys) =>
  testStore().write(
    "vents.jsonl",
    keys.map((key) => oldVent(key)),
  );
const merge = (source, target) =>
  oldEvent({
    eventType: "recurrence_curation",
    action: "merge",
    sourceRecurrenceKey: source,
    targetRecurrenceKey: target,
  });

describe("curation", () => {
  test("a merge keeps the target's state, and a rename carries the state along", async () => {
    const store = withGroups("bug:a", "bug:b", "bug:c");
    await store.say("review set dismissed bug:a");
    await store.say("curate rename bug:a bug:z");
    expect((await store.group("bug:z")).reviewState).toBe("dismissed");
    await store.say("curate merge bug:z bug:b");
    expect(await store.group("bug:a")).toMatchObject({ recurrenceKey: "bug:b", reviewState: "new", count: 2 });
    await store.say("curate remove bug:z");
    await store.say("curate rename bug:z bug:c");
    expect(await store.group("bug:c")).toMatchObject({ reviewState: "new", count: 2 });
  });

  test.each([
    ["curate merge bug:b bug:a", /cycle/],
    ["curate merge bug:b bug:b", /both/],
    ["curate merge bug:b bug:nothing", /No group/],
    ["curate rename bug:nothing bug:b", /No group/],
    ["review show bug:", /starts 2 keys: bug:b, bug:c/],
  ])("refuses %s", async (line, message) => {
    const store = withGroups("bug:a", "bug:b", "bug:c").write("curation-events.jsonl", [merge("bug:a", "bug:b")]);
    await expect(store.say(line)).rejects.toThrow(message);
    expect(store.lines("curation-events.jsonl")).toHaveLength(1);
  });

  test("a stored cycle is quarantined", async () => {
    const store = withGroups("bug:a", "bug:b").write("curation-events.jsonl", [
      merge("bug:a", "bug:b"),
      merge("bug:b", "bug:a"),
    ]);
    expect(await store.keys()).toEqual(["bug:b"]);
    expect((await store.say("stats")).lifecycle.invalidEntries.quarantinedCurationEvents).toBe(1);
  });

  test("events under a key that the original corrupted still reach its group, and no later one", async () => {
    const [key, corrupted] = ["bug:task-queue-drops-messages-under-load", "bug:task-[REDACTED]"];
    const store = withGroups(key, "bug:other")
      .write("review-events.jsonl", [
        oldEvent({ eventType: "review_state", recurrenceKey: corrupted, state: "acknowledged" }),
      ])
      .write("curation-events.jsonl", [merge("bug:other", corrupted)]);
    expect(await store.group(key)).toMatchObject({ recurrenceKey: key, reviewState: "acknowledged", count: 2 });
    expect((await record(store, "bug:task-list-is-slow-to-render-at-all")).recurrenceGroup.reviewState).toBe("new");
  });
});

describe("flags", () => {
  test("a later vent regresses a resolved group until it is retracted", async () => {
    const store = withGroups("bug:a");
    await store.say("review set resolved bug:a it's fixed ref=abc123");
    expect(await store.keys("review")).toEqual([]);
    expect((await store.say("outcomes")).shown).toMatch(/no new vents for 0m · abc123 · it's fixed/);
    const { record: later } = await record(store, "bug:a");
    expect(await store.keys("review")).toEqual(["bug:a"]);
    expect((await store.say("outcomes resolved")).shown).toContain("regressed after 0m");
    await store.say(`retract ${later.id}`);
    expect((await store.group("bug:a")).flag).toBeUndefined();
  });

  test("undoing a second resolution brings the regression back", async () => {
    const store = withGroups("bug:a");
    await store.say("review set resolved bug:a");
    await record(store, "bug:a");
    await store.say("review set resolved bug:a");
    expect((await store.group("bug:a")).flag).toBeUndefined();
    await store.say("review undo bug:a");
    expect((await store.group("bug:a")).flag).toBe("regressed");
  });

  test("a dismissed group escalates on a higher severity", async () => {
    const store = withGroups("bug:a");
    await store.say("review set dismissed bug:a");
    expect((await record(store, "bug:a")).recurrenceGroup.flag).toBeUndefined();
    expect((await record(store, "bug:a", "severity=high")).recurrenceGroup.flag).toBe("escalating");
  });

  test("a dismissed group escalates on as many vents as it had, even after an archive", async () => {
    const store = withGroups(...Array(4).fill("bug:a"));
    await store.say("review set dismissed bug:a");
    await store.archive("bug:a");
    const flags = [];
    for (let count = 0; count < 4; count++) flags.push((await record(store, "bug:a")).recurrenceGroup.flag);
    expect(flags).toEqual([undefined, undefined, undefined, "escalating"]);
  });

  test("restoring old vents flags nothing", async () => {
    const store = withGroups("bug:a", "bug:b");
    await store.say("review set resolved bug:a");
    await store.restore(await store.archive("bug:a"));
    expect(await store.keys("review")).toEqual(["bug:b"]);
  });
});

describe("workarounds", () => {
  const told = async (...args) => (await record(...args)).recurrenceGroup.approvedWorkaround;

  test("an approval holds the exact text that was read, survives an archive, and can be withdrawn", async () => {
    const store = testStore();
    const { record: vent } = await record(store, "bug:a", 'workaround="Run \\"npm ci\\" first"');
    expect(await told(store, "bug:a")).toBeUndefined();
    await store.say(`workaround approve bug:a from=${vent.id.slice(0, 8)}`);
    await store.say(`amend ${vent.id} workaround=Something`);
    await store.say("review set acknowledged bug:a");
    await store.archive("bug:a");
    expect(await told(store, "bug:a")).toBe('Run "npm ci" first');
    await store.archive("bug:a");
    await store.say("workaround withdraw bug:a");
    expect(await told(store, "bug:a")).toBeUndefined();
  });

  test("an agent cannot aim an approval at another problem by merging it in", async () => {
    const store = testStore();
    for (const key of ["bug:a", "bug:b"]) await record(store, key);
    await store.say("workaround approve bug:a Retry once");
    await store.tool({ action: "curate", args: "merge bug:b bug:a" });
    expect(await told(store, "bug:b")).toBeUndefined();
    await store.say("curate merge bug:b bug:a");
    expect(await told(store, "bug:b")).toBe("Retry once");
  });

  test("a signature that any missing file would have is left out of an approval", async () => {
    const store = testStore();
    const signatures = ["pnpm: command not found", "ls: <path>: No such file or directory"];
    await record(store, "bug:a", "", { signaturesFor: () => signatures });
    expect((await store.say("workaround approve bug:a Use npx")).approval.signatures).toEqual([signatures[0]]);
  });

  test("a merge does not widen an approval", async () => {
    const store = testStore();
    const elsewhere = { cwd: store.home };
    await record(store, "bug:a");
    await record(store, "bug:far", "", elsewhere);
    await record(store, "bug:near");
    await store.say("workaround approve bug:a Retry once");
    await store.say("curate merge bug:far bug:a");
    expect(await told(store, "bug:far", "", elsewhere)).toBeUndefined();
    await store.say("curate merge bug:a bug:near");
    expect([await told(store, "bug:near"), await told(store, "bug:a")]).toEqual([undefined, "Retry once"]);
  });
});

describe("regroup", () => {
  const alike = () =>
    testStore().write("vents.jsonl", [
      oldVent("bug:a", { summary: "pnpm is not installed in the sandbox" }),
      oldVent("bug:other", { summary: "The formatter rewrites files I did not touch" }),
      oldVent("bug:b", { summary: "The sandbox has no pnpm installed" }),
    ]);
  const pair = { source: "bug:b", target: "bug:a", terms: expect.arrayContaining(["pnpm"]) };

  test("proposes without writing, and applies once", async () => {
    const store = alike();
    expect((await store.say("regroup")).merges).toMatchObject([pair]);
    expect(await store.keys()).toHaveLength(3);
    await store.say("regroup apply");
    expect(await store.keys()).toHaveLength(2);
    expect((await store.say("regroup apply")).merges).toEqual([]);
  });

  test.each([true, false])("proposes a removed merge again only if it was undone (%s)", async (isUndo) => {
    const store = alike();
    const { curationEvent } = await store.say("curate merge bug:b bug:a");
    await expect(store.say("curate remove bug:b event=another")).rejects.toThrow("nothing was undone");
    await store.say(`curate remove bug:b ${isUndo ? `event=${curationEvent.id}` : ""}`);
    expect((await store.say("regroup")).merges).toMatchObject(isUndo ? [pair] : []);
  });

  test("leaves two resolved groups doubtful, as merging them could flag a regression", async () => {
    const store = alike();
    for (const key of ["bug:a", "bug:b"]) await store.say(`review set resolved ${key}`);
    expect(await store.say("regroup apply")).toMatchObject({ merges: [], doubtful: [pair] });
  });

  test.each(["review set acknowledged bug:a", "workaround approve bug:b Use npx"])(
    "leaves a pair doubtful after %s",
    async (line) => {
      const store = alike();
      await store.say(line);
      expect(await store.say("regroup apply")).toMatchObject({ merges: [], doubtful: [pair] });
    },
  );
});

describe("ranking and filters", () => {
  test("top weighs minutes, sessions, severity and recency", async () => {
    const recent = (key, fields) => oldVent(key, { createdAt: new Date().toISOString(), ...fields });
    const store = testStore().write("vents.jsonl", [
      oldVent("bug:old", { createdAt: "2020-01-01T00:00:00.000Z", minutesLost: 90 }),
      ...[1, 1, 1, 1].map((n) => recent("bug:one-session", { context: { session: `s${n}` } })),
      ...[1, 2, 3].map((n) => recent("bug:three-sessions", { context: { session: `s${n}` } })),
      recent("bug:severe", { severity: "critical" }),
      recent("bug:slow", { minutesLost: 60 }),
    ]);
    const order = async (words) =>
      (await store.say(`top ${words}`)).groups.map(({ recurrenceKey }) => recurrenceKey.slice(4));
    expect(await order("")).toEqual(["slow", "severe", "three-sessions", "one-session", "old"]);
    expect([await order("1 by=count"), await order("1 by=minutes")]).toEqual([["one-session"], ["old"]]);
    expect(await order("since=7d")).not.toContain("old");
  });

  test("project= takes a folder's name in any case, and search keeps to the filters", async () => {
    const store = originalStore();
    expect(await store.keys("review project=数据-PIPELINE")).toEqual(["bug:unspecified"]);
    const summaries = async (line) => (await store.say(line)).results.map(({ summary }) => summary);
    expect(await summaries("search 缓存")).toEqual(["构建缓存在切换分支后失效"]);
    expect(await summaries("search formatters rewriting 1 project=infra")).toEqual([
      "Formatter rewrites files I did not touch",
    ]);
    expect(await summaries("search formatter state=new")).toEqual([]);
  });
});
