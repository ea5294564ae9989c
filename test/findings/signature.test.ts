import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HINT_PREFIX } from "../../src/findings/output.ts";
import { readFailure } from "../../src/findings/signature.ts";
import { isSpecific } from "../../src/model/signatures.ts";

const signaturesOf = (call) => readFailure({ ...call, isError: true, cwd: "/srv/app" })?.signatures;
const signatureOf = (call) => signaturesOf(call)?.[0];
const inShell = (command, printed, exit = 1) => ({
  tool: "bash",
  input: { command },
  output: `${printed}\n\nCommand exited with code ${exit}`,
});
const shell = (...run) => signatureOf(inShell(...run));
const tool = (name, output) => signatureOf({ tool: name, input: {}, output });
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

describe("one wall has one signature", () => {
  test.each([
    ["bash", { command: "pnpm i" }, "/bin/bash: line 1: pnpm: command not found\n\n\nCommand exited with code 127"],
    ["Bash", { command: "pnpm i" }, "Exit code 127\n(eval):1: command not found: pnpm"],
    ["Bash", { command: "make" }, "Exit code 2\r\n/bin/sh: 1: pnpm: not found\r\nmake: *** [all] Error 127"],
    [
      "shell",
      { command: ["zsh", "-lc", "pnpm"] },
      "Exit code: 127\nWall time: 0 seconds\nOutput:\nzsh:1: command not found: pnpm",
    ],
    [
      "exec_command",
      { cmd: "pnpm" },
      "Chunk ID: 1a\nWall time: 0 seconds\nProcess exited with code 127\nOutput:\nsh: pnpm: command not found",
    ],
    ["bash", { command: "./ci" }, "./ci: line 12: pnpm: command not found"],
    ["bash", { command: "./ci" }, "env: ‘pnpm’: No such file or directory"],
    ["bash", { command: "pnpm" }, "'pnpm' is not recognized as an internal or external command,"],
    ["bash", { command: "pnpm" }, `\x1b[31mbash: pnpm: command not found\x1b[0m\n${HINT_PREFIX} jq: command not found`],
  ])("%s %j", (name, input, output) => {
    expect(signatureOf({ tool: name, input, output })).toBe("pnpm: command not found");
  });

  test.each([
    ["ls a", "ls: cannot access 'a': No such file or directory", "ls: a: No such file or directory"],
    ["cd web", "bash: line 1: cd: web: No such file or directory", "zsh:cd:1: no such file or directory: web"],
    ["./go.sh", "bash: ./go.sh: Permission denied", "(eval):1: permission denied: ./go.sh"],
    [
      "npm start",
      "Error: listen EADDRINUSE: address already in use :::3000",
      "OSError: [Errno 98] Address already in use",
    ],
    ["git show", "fatal: bad object 3fa9c01d", "fatal: bad object 77b0e2aa91"],
    [
      "deploy",
      "Error: job 41 in /srv/a/b.yml expired at 2026-01-02T03:04:05Z",
      "Error: job 7 in C:\\x.yml expired at 2026-05-06T07:08:09Z",
    ],
  ])("%s", (command, one, other) => {
    expect(shell(command, one)).toBeDefined();
    expect(shell(command, one)).toBe(shell(command, other));
  });
});

// Stored approvals hold these.
test.each([
  ["pytest", "ERROR t.py\nE   ModuleNotFoundError: No module named 'yaml.x'\n1 error", "No module named 'yaml'"],
  ["python3 -m pytest", "/usr/bin/python3: No module named pytest", "No module named 'pytest'"],
  [
    "node a.js",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package '@acme/ui' imported from /a.js",
    "Cannot find module '@acme/ui'",
  ],
  ["npm run lint", 'npm error Missing script: "lint"\nnpm error', 'Missing script: "lint"'],
  ["make check", "make: *** No rule to make target 'check'.  Stop.", "make: *** No rule to make target 'check'. Stop"],
  [
    "pip install x",
    "error: externally-managed-environment\n\n× This environment is managed",
    "error: externally-managed-environment",
  ],
  [
    "npm i",
    "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree",
    "npm error ERESOLVE unable to resolve dependency tree",
  ],
  ["cargo build", "error: linker `cc` not found\nerror: could not compile `a`", "error: linker `cc` not found"],
  ["cargo nextest run", "error: no such command: `nextest`", "error: no such command: `nextest`"],
  ["bundle exec rspec", "a.rb:1:in `require': cannot load such file -- pg (LoadError)", "cannot load such file -- pg"],
  [
    "docker ps",
    "Cannot connect to the Docker daemon at unix:///run/d.sock. Is it on?",
    "Cannot connect to the Docker daemon",
  ],
  [
    "git pull",
    "fatal: unable to access 'https://git.example/a/': Could not resolve host: git.example",
    "Could not resolve host: git.example",
  ],
  [
    "git push",
    "git@git.example: Permission denied (publickey).\nfatal: Could not read",
    "git@git.example: Permission denied (publickey)",
  ],
  [
    "git push",
    " ! [rejected]  main -> main (fetch first)\nerror: failed to push",
    "git: push rejected (non-fast-forward)",
  ],
  ["git status", "fatal: not a git repository: .git", "fatal: not a git repository: .git"],
  [
    "git add .",
    "fatal: Unable to create '/a/.git/index.lock': File exists.",
    "git: Unable to create index.lock: File exists",
  ],
  ["git commit", "husky - commit-msg script failed (code 1)", "husky - commit-msg script failed (code <n>)"],
  [
    "gh api user",
    "gh: API rate limit exceeded for user 812 (HTTP 403)",
    "gh: API rate limit exceeded for user <n> (HTTP 403)",
  ],
  ["cd a && git log | sort --fast", "error: unknown option '--fast'", "sort: unknown option '--fast'"],
  ["grep -P a b", "grep: invalid option -- P\nusage: grep [-abc]", "grep: invalid option -- P"],
  [
    "sed -i s/a/b/ c",
    'sed: 1: "c": command c expects \\ followed by text',
    'sed: <n>: "c": command c expects \\ followed by text',
  ],
  [
    "node a.js",
    "/a.js:3\n  throw new Error('forbidden')\n  ^\n\nError: licence server said no\n    at f (/a.js:3:9)\n    at /a.js:4:1 {",
    "Error: licence server said no",
  ],
  [
    "psql",
    'psql: error: connection to server failed: FATAL:  role "ci" does not exist',
    'psql: error: connection to server failed: FATAL: role "ci" does not exist',
  ],
])("the specific signature that 0.1.0 gave to %s: %s still matches", (command, output, signature) => {
  expect(isSpecific(signature)).toBe(true);
  expect(signaturesOf(inShell(command, output))).toContain(signature);
});

test.each([
  ["mcp__db__query", '{\n "error": "Token expired"\n}', "mcp__db__query: Token expired"],
  ["Bash", "PreToolUse:Bash hook error: use rg, not grep", "PreToolUse:Bash hook error: use rg, not grep"],
  ["Bash", "This command requires approval", "This command requires approval"],
])("the specific signature that 0.1.0 gave to the %s tool's %s still matches", (name, output, signature) => {
  expect(signaturesOf({ tool: name, input: {}, output })).toContain(signature);
});

test("a timeout or a silent exit names its program", () => {
  const output = "FAIL a.test.ts\n\nCommand timed out after 30 seconds";
  expect([
    signatureOf({ tool: "bash", input: { command: "cd a && CI=1 npx vitest" }, output }),
    shell("timeout 5 cargo test", "", 124),
    shell("curl -s localhost", "(no output)", 7),
  ]).toEqual(["`vitest` times out", "`cargo test` times out", "curl: exited with code 7"]);
});

test("a missing file has one signature whichever tool missed it, and its folders' too", () => {
  const wanted = ["`docs/api/a.md` does not exist", "`docs` does not exist", "`docs/api` does not exist"];
  expect(
    signaturesOf({ tool: "Read", input: { file_path: "/srv/app/docs/api/a.md" }, output: "File does not exist." }),
  ).toEqual(wanted);
  expect(signaturesOf(inShell("cd docs && cat api/a.md", "cat: api/a.md: No such file or directory"))).toEqual(wanted);
});

test.each([
  ["git commit -m x", "  3:1  error  'a' is unused\n\nhusky - pre-commit script failed (code 1)"],
  ["swift test", "error: something in the code is off"],
  ["npm run typecheck", "The types do not agree, which is an error."],
])("%s: %s is an ordinary part of the work until it recurs", (command, output) => {
  expect(readFailure({ ...inShell(command, output), isError: true, cwd: "/srv/app" })).toMatchObject({
    isOrdinary: true,
  });
});

describe("noise", () => {
  test.each([
    ["Edit", "The user doesn't want to proceed with this tool use."],
    ["Task", "[Request interrupted by user for tool use]"],
    ["Read", "<tool_use_error>Sibling tool call errored</tool_use_error>"],
    ["shell", "exec command rejected by user"],
    ["bash", "sh: jq: command not found\n\nCommand aborted"],
    ["read", "Operation aborted"],
    ["agent_vent", "summary is required"],
    ["mcp__vent__agent_vent", "summary is required"],
  ])("%s: %s", (name, output) => expect(tool(name, output)).toBeUndefined());

  test.each([
    ["rg -n 'a|b' src", "(no output)"],
    ["grep -r denied logs && grep -q x y", "logs/a: Permission denied"],
    ["diff a b", "1c1\n< error: one\n---\n> error: two"],
    ["which jq", "jq not found"],
    ["./ci", "--- FAIL: TestOpen (0.00s)\n    open a: permission denied"],
    ["./ci", "E   ConnectionRefusedError: Connection refused\n==== 1 failed, 3 passed in 0.2s ===="],
    ["./ci", "not ok 1 - adds\n  expected: 'sh: x: command not found'"],
    ["./ci", "Tests:       2 failed, 9 passed"],
    ["./ci", "12 examples, 1 failure"],
    ["./ci", "[ERROR] Tests run: 4, Failures: 1"],
    ["./ci", "src/a.ts(3,1): error TS2307: Cannot find module 'left-pad'"],
    ["./ci", "error[E0308]: mismatched types\n --> src/main.rs:2:5"],
    ["./ci", "a.c:4:1: error: expected ';'"],
    ["./ci", "A.java:4: error: cannot find symbol"],
    ["./ci", "A.cs(4,9): error CS0103: The name 'x' does not exist"],
    ["./ci", "a.py:4: error: Incompatible types  [assignment]"],
  ])("%s: %s", (command, output) => expect(shell(command, output)).toBeUndefined());
});

test("a secret reaches no signature, whole or with its digits taken out", () => {
  const signatures = [shell("deploy", `error: token ${TOKEN} was refused`), shell(TOKEN, "", 9), tool("x", TOKEN)];
  for (const signature of signatures) expect(signature).toMatch(/REDACTED/i);
});

test("a cause at either end of a huge output is found", () => {
  const filler = "compiling a part\n".repeat(1e6);
  expect(shell("./ci", `${filler}sh: jq: command not found`)).toBe("jq: command not found");
  expect(shell("./ci", `sh: jq: command not found\n${filler}`)).toBe("jq: command not found");
});

test("any output gives one short visible line, or noise", () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("error: ", "\n", "/a", "\x1b[1m")));
  const check = (name, input, parts) =>
    void expect(signatureOf({ tool: name, input, output: parts.join("") }) ?? "noise").toMatch(/^\P{Cc}{1,120}$/u);
  fc.assert(fc.property(fc.constantFrom("bash", "edit"), fc.jsonValue(), text, check), { seed: 5, numRuns: 500 });
});
