import { expect, test } from "vitest";
import { judge } from "../../src/membrane/quality.ts";

const anchored = { anchored: true, category: "bug" };
const bare = { anchored: false, category: "bug" };

test.each([
  [" \n", "empty"],
  [" Done ", "too generic"],
  ["ugh", "too generic"],
  ["task complete!", "status update"],
  ["All 42 tests pass ✅", "status update"],
  ["tests pass 10/10", "status update"],
  ["Step 2 done, 12 tests passing, PR #404 merged", "status update"],
  ["I’ve successfully completed the task.", "status update"],
  ["No issues found, everything works as expected", "status update"],
  ["任务已完成！", "status update"],
])("refuses %j even with an anchor, and hints at a better vent", (summary, reason) => {
  const { recordable, issues } = judge(summary, anchored);
  expect(recordable).toBe(false);
  expect(issues).toEqual([expect.stringMatching(new RegExp(`${reason}.*got in your way`))]);
});

test.each([
  "all tests pass locally but fail in CI",
  "task completed without running the tests",
  "the build is never green",
  "tests pass with 3 errors",
  "build succeeds with 0 tests",
  "Deployed build is 404",
  "CI is green, deployment is 502",
  "tests pass 3/10",
  "3 of 10 tests pass",
  "0 tests passed",
  "tests pass 60%",
  "тесты pass только локально",
  "测试未通过",
  "构建超时",
])("accepts the complaint %j", (summary) => {
  expect(judge(summary, bare)).toMatchObject({ recordable: true, issues: [] });
});

test.each(["disk full", "OOM killed", "CI is flaky", "npm   hangs", "CI fails", "no network", "npm 403", "tsc slow"])(
  "accepts %j, which is short but names a problem",
  (summary) => {
    expect(judge(summary, bare).recordable).toBe(true);
  },
);

test.each([
  "错误",
  "error",
  "it broke",
  "not working",
  "foo bar",
  "asdf qwer",
  "test 123",
  "a b c",
  "???",
  "blah blah",
  "xx yy",
])("%j needs an anchor", (summary) => {
  expect(judge(summary, bare).issues).toEqual([expect.stringContaining("too short")]);
  expect(judge(summary, anchored).recordable).toBe(true);
});

test("without an anchor, few words and the category other each earn a warning", () => {
  expect(judge("installer hangs forever", { ...bare, category: "other" }).warnings).toHaveLength(2);
  expect(judge("installer hangs forever", { ...anchored, category: "other" }).warnings).toEqual([]);
  expect(judge("the installer hangs forever", bare).warnings).toEqual([]);
  expect(judge("安装依赖时总是超时", bare).warnings).toEqual([]);
});
