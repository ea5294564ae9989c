import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testStore } from "../support/store.ts";
import { folder, missing, read, scanProject, sessions, times, unread } from "./support.ts";

const failed = (command, output) => ({ command, output, exit: 1 });
const causeOf = async (files, step) => {
  const [{ cause }] = (await scanProject(files, times(3, [step]))).findings;
  return cause && `${cause.file}:${cause.line}`;
};

test.each([
  [{ "AGENTS.md": "# Shop\n\nSee docs/setup.md." }, unread("docs/setup.md"), "AGENTS.md:3"],
  [{ "CLAUDE.md": "\ufeff# Shop\r\n\r\n```sh\r\npnpm test\r\n```" }, missing("pnpm"), "CLAUDE.md:4"],
  [{ "CLAUDE.md": "@docs/rules.md", "docs/rules.md": "Run `pnpm test`." }, missing("pnpm"), "docs/rules.md:1"],
  [{ ".claude/skills/ship/SKILL.md": "\nRun `pnpm test`." }, missing("pnpm"), ".claude/skills/ship/SKILL.md:2"],
  [{ "web/AGENTS.md": "Read `api.md` first." }, unread("web/api.md"), "web/AGENTS.md:1"],
  [
    { "AGENTS.md": "- `make ci`\n- `make lint`" },
    failed("make lint", "make: *** No rule to make target 'lint'."),
    "AGENTS.md:2",
  ],
  [
    { "AGENTS.md": "`python3 -m black .`" },
    failed("python3 -m black .", "python3: No module named black"),
    "AGENTS.md:1",
  ],
  [
    { "AGENTS.md": "`cargo test`\n`cargo test -p shop-core`" },
    failed("cargo test -p shop-core", "error: package ID specification `shop-core` did not match any packages"),
    "AGENTS.md:2",
  ],
  [{ "AGENTS.md": "Never run `pnpm test`." }, missing("pnpm"), undefined],
  [{ "AGENTS.md": "See docs/setup.md.", "docs/setup.md": "" }, unread("web/docs/setup.md"), undefined],
  [{ "README.md": "Run `pnpm test`." }, missing("pnpm"), undefined],
])("the line to blame in %j", async (files, step, cause) => expect(await causeOf(files, step)).toBe(cause));

test("a path that two sessions guessed is a finding only with a line to blame", async () => {
  const { findings, routine } = await scanProject(
    { "AGENTS.md": "See `a.md`." },
    times(2, [unread("a.md"), unread("b.md")]),
  );
  expect(findings.map(({ title }) => title)).toEqual(["a.md does not exist"]);
  expect(routine).toMatchObject([{ subjects: ["b.md"] }]);
});

test("a file outside the checkout is not read, by import or by link", async () => {
  const store = testStore();
  const outside = folder({ "private.md": "Run `pnpm test`." });
  folder({ ".git/HEAD": "", "CLAUDE.md": `@${outside}/private.md` }, store.cwd);
  symlinkSync(join(outside, "private.md"), join(store.cwd, "AGENTS.md"));
  const { findings } = await store.say(`scan ${folder(sessions(times(2, [missing("pnpm")]), { cwd: store.cwd }))}`);
  expect(findings.map(({ cause }) => cause)).toEqual([undefined]);
});

test("reads, searches and listings under one missing folder are one finding", async () => {
  const { findings } = await scanProject(
    { "AGENTS.md": "- `src/commands`: the commands", "src/add.ts": "", "src/ls.ts": "" },
    [
      [unread("src/commands/add.ts"), read("src/add.ts")],
      [unread("src/commands/ls.ts"), read("src/ls.ts")],
      [{ tool: "Glob", input: { pattern: "src/commands/*.ts" }, output: "No files found" }],
      [{ command: "ls src/commands | head", output: "ls: src/commands: No such file or directory" }],
      [{ tool: "Glob", input: { pattern: "src/*.go" }, output: "No files found" }],
    ],
  );
  expect(findings).toMatchObject([
    { title: "src/commands does not exist", sessions: 4, sessionsSinceFirst: 5, correction: "src", cause: { line: 1 } },
  ]);
});

test("a path is one subject in clones and worktrees that are not on this machine", async () => {
  const store = testStore();
  folder({ ".git/HEAD": "", "AGENTS.md": "See `docs/api.md`." }, store.cwd);
  const roots = ["/Users/a/shop", "/Users/a/shop/.worktrees/fix", "C:\\Users\\b\\shop"];
  const logs = roots.map((cwd, index) => sessions([[unread(`${cwd}/docs/api.md`)]], { cwd, name: `r${index}` }));
  const { findings } = await store.say(`scan ${folder(Object.assign({}, ...logs))}`);
  expect(findings).toMatchObject([{ title: "docs/api.md does not exist", sessions: 3, cause: { file: "AGENTS.md" } }]);
});
