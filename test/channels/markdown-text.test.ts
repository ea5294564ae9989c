import fc from "fast-check";
import { expect, test } from "vitest";
import { fromMarkdownText, markdownText, unping } from "../../src/support/markdown.ts";
import { markdownLine } from "./markdown-line.ts";

test.each([
  "npm_config_cache is unset (see ~/.npmrc), so 2 * 3 < 7 && x > 1",
  "--force fails on C:\\Users\\me, key [REDACTED], ticket #12",
  "1.5 GB of logs: テストが遅い",
])("ordinary text gains no backslash: %s", (text) => {
  expect(markdownText(text)).toBe(text);
});

test.each([
  ["## 26-01-02 10:00", "\\## 26-01-02 10:00"],
  ["a\n\n# b", "a # b"],
  ["- item", "\\- item"],
  ["1. item", "1\\. item"],
  ["---", "\\---"],
  ["> quote", "\\> quote"],
  ["[x]: /target", "\\[x]: /target"],
  ["a | b", "a \\| b"],
  ["a \\| b", "a \\\\\\| b"],
  ["<img src=x> &amp;", "&lt;img src=x> \\&amp;"],
  ["see ![a](https://x.test/a.png)", "see ![a]\\(https\\://x.test/a.png)"],
  ["`__init__` and *.ts", "\\`\\_\\_init\\_\\_\\` and \\*.ts"],
])("markup is neutralised: %j", (text, escaped) => {
  expect(markdownText(text)).toBe(escaped);
});

test("escaping can always be undone", () => {
  fc.assert(
    fc.property(markdownLine, (text) => fromMarkdownText(markdownText(text)) === text),
    { seed: 1, numRuns: 3000 },
  );
});

test("backslashes that someone else wrote are kept", () => {
  expect(fromMarkdownText("the pattern `a\\.b` fails")).toBe("the pattern `a\\.b` fails");
});

test("mentions are disarmed, addresses and versions are not", () => {
  expect(unping("@ana, (@org/team) _@here_ me@x.test vite@5 a @ b")).toBe(
    "＠ana, (＠org/team) _＠here_ me@x.test vite@5 a @ b",
  );
});
