import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture } from "../support/temp.ts";
import { scan, sessions, times } from "./support.ts";

// Model-written, in the words of many languages' tools. No title means that it is no finding.
const FAILURES = readFileSync(fixture("failures.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(FAILURES)("$command $tool in three sessions is $title", async ({ title, ...step }) => {
  const { findings } = await scan(sessions(times(3, [step])));
  expect(findings.map((finding) => finding.title)).toEqual(title ? [title] : []);
});

test("a build's complaint in words that we do not know is left out until it comes back", async () => {
  const step = (name) => [{ command: "zig build", output: `error: ${name} is never used`, exit: 1 }];
  expect(await scan(sessions([step("width"), step("height")]))).toMatchObject({ findings: [], noise: 2 });
});

test("a complaint that an edit put right was a mistake in the code", async () => {
  const failed = { command: "render site", output: "Error: the layout has no title", exit: 1 };
  const edit = { tool: "Edit", input: { file_path: "layout.html" }, output: "Done" };
  expect(await scan(sessions(times(3, [failed, edit, { command: "render site" }])))).toMatchObject({
    findings: [],
    noise: 3,
  });
});

test("complaints that differ in a name make one finding", async () => {
  const step = (name) => [
    { command: `sqlite3 a.db 'select ${name}'`, output: `Error: no such column: ${name}`, exit: 1 },
  ];
  const { findings } = await scan(sessions([step("title"), step("total"), step("title")]));
  expect(findings).toMatchObject([{ sessions: 3, title: "`sqlite3` fails: no such column: title" }]);
});

test("modules that are each missing once make one finding", async () => {
  const step = (name) => [
    { command: "python3 a.py", output: `ModuleNotFoundError: No module named '${name}'`, exit: 1 },
  ];
  const { findings } = await scan(sessions([step("yaml"), step("rich")]));
  expect(findings).toMatchObject([{ sessions: 2, title: "`python3` cannot find the modules `rich` and `yaml`" }]);
});

test.each([
  ["cat ci.log", "bash: line 1: pnpm: command not found"],
  ["rg -n 'not found' src", "src/a.ts:4:  throw new Error('pnpm: command not found')"],
  ["git show HEAD", "+fatal: not a git repository\n+ls: a: No such file or directory"],
  ["go test ./... | tail", "=== RUN TestOpen\nopen a.txt: no such file or directory\n--- PASS: TestOpen"],
  ["ls a.txt || echo none", "ls: a.txt: No such file or directory\nnone"],
])("error words that `%s` only prints are no failure", async (command, output) => {
  expect(await scan(sessions(times(3, [{ command, output }])))).toMatchObject({ failures: 0, findings: [] });
});
