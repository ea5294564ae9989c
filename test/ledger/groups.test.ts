import { afterEach, describe, expect, test, vi } from "vitest";
import { Curation } from "../../src/ledger/curation.ts";
import { VentFilter } from "../../src/ledger/filters.ts";
import { isShortId, shortIdOf, titleFrom } from "../../src/ledger/titles.ts";
import { DAY, localDate } from "../../src/support/time.ts";
import { oldVent, testStore } from "../support/store.ts";
import { fixture } from "../support/temp.ts";

const withGroups = (...keys) =>
  testStore().write(
    "vents.jsonl",
    keys.map((key) => oldVent(key)),
  );
const again = (store, key) => store.say(`record Something broke again key=${key}`);

afterEach(() => vi.unstubAllEnvs());

describe("short ids", () => {
  test("are the same in every release, and look like no other id", () => {
    expect(shortIdOf("other:too-short")).toBe("h9eycx");
    const ids = Array.from({ length: 2000 }, (_, n) => shortIdOf(`bug:problem-${n}`));
    expect(ids.filter((id) => !isShortId(id) || /^[\da-f]+$/.test(id))).toEqual([]);
    expect(new Set(ids).size).toBe(ids.length);
  });

  test("name a group in any case, also after a merge or a rename", async () => {
    const store = withGroups("bug:a", "bug:b");
    await store.say(`curate merge ${shortIdOf("bug:a")} ${shortIdOf("bug:b").toUpperCase()}`);
    await store.say(`curate rename ${shortIdOf("bug:b")} bug:c`);
    expect(await store.group(shortIdOf("bug:a"))).toMatchObject({ recurrenceKey: "bug:c", count: 2 });
  });

  test("that two groups share are refused, with both keys", async () => {
    const seen = new Map();
    let key = "bug:n0";
    for (let n = 1; !seen.has(shortIdOf(key)); key = `bug:n${n++}`) seen.set(shortIdOf(key), key);
    const twin = seen.get(shortIdOf(key));
    await expect(withGroups(twin, key).say(`ack ${shortIdOf(key)}`)).rejects.toThrow(`${twin} and ${key}`);
  });
});

describe("titles", () => {
  test.each([
    ["The build is slow. It takes 9 minutes.", "The build is slow. It takes 9 minutes."],
    ["running the linter on a fresh clone -> it cannot find its config file", "it cannot find its config file"],
    ["The parser turns a -> b into two tokens and fails", "The parser turns a -> b into two tokens and fails"],
    [
      `The linter ignores its config, e.g. on CI; ${"and more ".repeat(9)}`,
      "The linter ignores its config, e.g. on CI",
    ],
  ])("%j gives %j", (summary, title) => expect(titleFrom(summary)).toBe(title));

  test("one that was given follows a rename and outlasts a merge into its group", async () => {
    const store = withGroups("bug:older", "bug:a");
    await store.say(`title ${shortIdOf("bug:a")} Slow CI on main`);
    await store.say("curate rename bug:a bug:b");
    await store.say("curate merge bug:older bug:b");
    for (const each of [store, store.other()]) expect((await each.group("bug:b")).title).toBe("Slow CI on main");
    await expect(store.say(`title bug:b ${"long ".repeat(30)}`)).rejects.toThrow("1 to 100 characters");
  });
});

describe("ack, dismiss and resolve", () => {
  test("change every group that is named, or none", async () => {
    const store = withGroups("bug:a", "bug:b", "bug:c");
    await expect(store.say("dismiss bug:a bug:nothing")).rejects.toThrow("bug:nothing");
    expect(store.text("review-events.jsonl")).toBe("");
    const { reviewEvents } = await store.say(`resolve bug:a ${shortIdOf("bug:b")} bug:a note="new runner" ref=abc123`);
    expect(reviewEvents).toMatchObject(Array(2).fill({ state: "resolved", note: "new runner", ref: "abc123" }));
    expect(await store.keys("review")).toEqual(["bug:c"]);
  });

  test("do not take a note for the start of a key", async () => {
    await expect(withGroups("bug:a", "bug:flaky-tests").say("dismiss bug:a flaky")).rejects.toThrow("note=");
  });

  test("make a finding's group first, unless another id is wrong", async () => {
    const store = testStore();
    const [{ id, count }] = (await store.say(`scan ${fixture("pi-sessions")}`)).findings;
    await expect(store.say(`resolve ${id} bug:nothing`)).rejects.toThrow("bug:nothing");
    expect(store.text()).toBe("");
    const { groups } = await store.say(`resolve ${id}`);
    expect(await store.group(groups[0].shortId)).toMatchObject({ reviewState: "resolved", timesHit: count });
  });

  test("are named when review set is given a second group in place of a note", async () => {
    const store = withGroups("bug:a", "bug:b");
    for (const second of ["bug:b", shortIdOf("bug:b")]) {
      await expect(store.say(`review set dismissed bug:a ${second}`)).rejects.toThrow(`dismiss bug:a ${second}`);
    }
    expect((await store.say("review set dismissed bug:a same as bug:b")).reviewEvent.note).toBe("same as bug:b");
  });

  test.each(["bug:build", "build"])("do not take the archived %s for a prefix of another key", async (given) => {
    const store = withGroups("bug:build", "bug:build-signing");
    await store.say("ack bug:build");
    await store.archive("bug:build");
    await expect(store.say(`dismiss ${given}`)).rejects.toThrow("No group");
    await expect(store.say(`review set dismissed ${given}`)).rejects.toThrow("No group");
  });
});

describe("a fix", () => {
  const failures = async (store) => (await store.group("bug:a")).fixes.map(({ regressedAt }) => regressedAt);

  test("that failed stays on record through later states and an archive", async () => {
    const store = withGroups("bug:a");
    await store.say("resolve bug:a");
    const first = (await again(store, "bug:a")).record.createdAt;
    await store.say("ack bug:a");
    await store.say("resolve bug:a");
    expect(await failures(store)).toEqual([first, undefined]);
    const second = (await again(store, "bug:a")).record.createdAt;
    await store.archive("bug:a");
    await again(store, "bug:a");
    for (const each of [store, store.other()]) expect(await failures(each)).toEqual([first, second]);
  });

  test("is not failed by a vent that it saw, though that is dated in the future", async () => {
    const store = testStore().write("vents.jsonl", [oldVent("bug:a", { createdAt: "2099-01-01T00:00:00.000Z" })]);
    await store.say("resolve bug:a");
    expect(await store.keys("review")).toEqual([]);
    expect((await again(store, "bug:a")).recurrenceGroup.flag).toBe("regressed");
  });

  test("is failed by a later failure in logs", async () => {
    const store = withGroups("bug:a");
    const resolvedAt = Date.parse((await store.say("resolve bug:a")).reviewEvents[0].createdAt);
    const flags = await store.db.read(({ groups: [group] }) =>
      [resolvedAt - 1, resolvedAt + 1].map((time) => Object.assign(group, { loggedFailureAt: time }).flag),
    );
    expect(flags).toEqual([undefined, "regressed"]);
  });

  test("that failed in logs is listed under since=, though its vents are older", async () => {
    const store = withGroups("bug:a", "bug:b");
    await store.say("resolve bug:a bug:b");
    const listed = await store.db.read(({ groups }) => {
      groups[0].loggedFailureAt = Date.now() + 1;
      return new VentFilter({ since: "1d" }, String).groups(groups).map(({ key }) => key);
    });
    expect(listed).toEqual(["bug:a"]);
  });

  test("has the same verdict when a filter leaves out the vent that failed it", async () => {
    const store = testStore().write("vents.jsonl", [oldVent("bug:a", { tool: "npm" })]);
    await store.say("resolve bug:a");
    await again(store, "bug:a");
    const [part] = await store.db.read(({ groups }) => new VentFilter({ tool: "npm" }, String).narrowed(groups));
    expect([part.count, part.flag, part.fixes.length]).toEqual([1, "regressed", 1]);
  });
});

test("a promoted finding counts as its failures, from its first date", async () => {
  const sightings = { times: 40, sessions: 9, firstSeen: "2025-11-20T10:00:00.000Z" };
  const store = testStore().write("vents.jsonl", [oldVent("bug:a"), oldVent("bug:a"), oldVent("bug:b", { sightings })]);
  expect((await store.say("top by=count")).groups[0]).toMatchObject({
    timesHit: 40,
    firstSeen: sightings.firstSeen,
    cost: { minutes: 90 },
  });
});

test("minutes stored as text count, and so does each author", async () => {
  const store = testStore().write("vents.jsonl", [
    oldVent("bug:a", { minutesLost: "30" }),
    ...["ann", "ann", "bo"].map((author) => oldVent("bug:a", { minutesLost: "a while", context: { author } })),
  ]);
  expect(await store.group("bug:a")).toMatchObject({ minutesLost: 30, people: 3 });
});

test("a day is the user's own", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  const times = ["2026-03-09T15:30:00.000Z", "2026-03-10T05:00:00.000Z"];
  const store = testStore().write(
    "vents.jsonl",
    times.map((createdAt) => oldVent("bug:a", { createdAt })),
  );
  const first = Date.parse(times[0]);
  expect([localDate(first), localDate(first - DAY)]).toEqual(["2026-03-10", "2026-03-09"]);
  expect((await store.say("list since=2026-03-10")).records).toHaveLength(2);
  expect((await store.group("bug:a")).sessions).toBe(1);
});

test("after any merges, renames and removals, a key leads where its aliases do", () => {
  let seed = 7;
  const pick = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const curation = new Curation();
  for (let step = 0; step < 3000; step++) {
    const action = ["merge", "merge", "rename", "rename", "remove"][pick(5)];
    curation.apply({ action }, `k${pick(40)}`, action === "remove" ? undefined : `k${pick(40)}`);
    const key = `k${pick(40)}`;
    const path = curation.path(key);
    const end = path.at(-1)?.target ?? key;
    const home = path.find(({ event }) => event.action === "merge")?.source ?? end;
    expect([curation.resolve(key), curation.home(key)]).toEqual([end, home]);
  }
});
