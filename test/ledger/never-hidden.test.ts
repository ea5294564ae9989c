// Ways in which a real problem could end up inside another group, or in a closed one, through a whole command.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { oldVent, testStore } from "../support/store.ts";

afterEach(() => vi.useRealTimers());

test.each([
  ["mypy is very slow on the billing package", "mypy reports false errors on the billing package"],
  ["ESLint crashes on the generated GraphQL types", "ESLint ignores the generated GraphQL types"],
  ["C++ compiler is missing", "C# compiler is missing"],
  ["The filter a < b matches nothing", "The filter a > b matches nothing"],
  ["sed -i is not supported here", "sed -E is not supported here"],
  ["The GET handler drops the tenant header", "The PUT handler drops the tenant header"],
  ["Upgrading to vite 5.1.2 breaks the build", "Upgrading to vite 5.2.1 breaks the build"],
  ["The importer writes to the archive bucket", "The importer reads from the archive bucket"],
])("%j and %j stay two groups, in either order and after regroup", async (...summaries) => {
  for (const order of [summaries, summaries.toReversed()]) {
    const store = testStore();
    for (const summary of order) await store.tool({ summary });
    await store.say("regroup apply");
    expect(await store.keys()).toHaveLength(2);
  }
});

test.each(["disk full", "OOM killed", "CI is flaky"])("%j is short, and is recorded", async (summary) => {
  expect((await testStore().tool({ summary })).record.summary).toBe(summary);
});

test.each([
  ["altarage", "zinke"],
  ["kubibira", "batigolo"],
])("search tells %s from %s, though their hashes are equal", async (one, other) => {
  const summaries = [other, one, other].map((word) => `The ${word} job is stuck`);
  const found = async (count, word) => {
    const lines = summaries.slice(0, count).map((summary) => oldVent("bug:a", { summary }));
    return (await testStore().write("vents.jsonl", lines).say(`search ${word}`)).results.length;
  };
  expect([await found(1, one), await found(3, one), await found(3, other)]).toEqual([0, 1, 2]);
});

test("an imported dismissal of a mild problem leaves a graver one open, and import names what it closes", async () => {
  const [theirs, ours] = [testStore(), testStore()];
  for (const [store, severity] of [
    [ours, "critical"],
    [theirs, "low"],
  ]) {
    await store.say(`record The migration drops a table key=bug:drop severity=${severity}`, { cwd: ours.cwd });
    await store.say("record The linter is noisy key=bug:noise severity=low", { cwd: ours.cwd });
  }
  await theirs.say("dismiss bug:drop bug:noise");
  const { shown } = await ours.say(`import ${theirs.dir}`);
  expect(await ours.keys("review")).toEqual(["bug:drop"]);
  expect(shown).toContain("The linter is noisy");
});

test.each([
  ["in the future", "2031-05-01T10:00:00Z"],
  ["today, with no time", "2030-03-10"],
])("an entry that is dated %s does not regress the fix made after its import", async (_, ts) => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2030, 2, 10, 8), shouldAdvanceTime: true });
  const store = testStore();
  const path = join(store.cwd, ".papercuts.jsonl");
  writeFileSync(path, `${JSON.stringify({ kind: "cut", id: "pc_1", ts, text: "The seed script hangs" })}\n`);
  await store.say(`import ${path}`);
  const [key] = await store.keys();
  await store.say(`resolve ${key}`);
  const { reviewState, flag } = await store.group(key);
  expect([reviewState, flag]).toEqual(["resolved", undefined]);
});
