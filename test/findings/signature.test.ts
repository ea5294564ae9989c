import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HINT_PREFIX } from "../../src/findings/output.ts";
import { signatureOf } from "../../src/findings/signature.ts";
import { isSpecific } from "../../src/model/signatures.ts";

const shell = (command, printed, exit = 1) =>
  signatureOf({ tool: "bash", input: { command }, output: `${printed}\n\nCommand exited with code ${exit}` });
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
    ["ls a", "ls: cannot access 'a': No such file or directory", "ls: b/c: No such file or directory"],
    ["cd web", "bash: line 1: cd: web: No such file or directory", "zsh:cd:1: no such file or directory: api"],
    ["./go.sh", "bash: ./go.sh: Permission denied", "(eval):1: permission denied: ./run.sh"],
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

test.each([
  ["pytest", "ERROR t.py\nE   ModuleNotFoundError: No module named 'yaml.x'\n1 error", "No module named 'yaml'", true],
  ["python3 -m pytest", "/usr/bin/python3: No module named pytest", "No module named 'pytest'", true],
  [
    "node a.js",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package '@acme/ui' imported from /a.js",
    "Cannot find module '@acme/ui'",
    true,
  ],
  ["npm run lint", 'npm error Missing script: "lint"\nnpm error', 'Missing script: "lint"', true],
  [
    "make check",
    "make: *** No rule to make target 'check'.  Stop.",
    "make: *** No rule to make target 'check'. Stop",
    true,
  ],
  [
    "pip install x",
    "error: externally-managed-environment\n\n× This environment is managed",
    "error: externally-managed-environment",
    true,
  ],
  [
    "npm i",
    "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree",
    "npm error ERESOLVE unable to resolve dependency tree",
    true,
  ],
  ["cargo build", "error: linker `cc` not found\nerror: could not compile `a`", "error: linker `cc` not found", true],
  ["cargo nextest run", "error: no such command: `nextest`", "error: no such command: `nextest`", true],
  [
    "bundle exec rspec",
    "a.rb:1:in `require': cannot load such file -- pg (LoadError)",
    "cannot load such file -- pg",
    true,
  ],
  [
    "docker ps",
    "Cannot connect to the Docker daemon at unix:///run/d.sock. Is it on?",
    "Cannot connect to the Docker daemon",
    true,
  ],
  [
    "git pull",
    "fatal: unable to access 'https://git.example/a/': Could not resolve host: git.example",
    "Could not resolve host: git.example",
    true,
  ],
  [
    "git push",
    "git@git.example: Permission denied (publickey).\nfatal: Could not read",
    "git@git.example: Permission denied (publickey)",
    true,
  ],
  [
    "git push",
    " ! [rejected]  main -> main (fetch first)\nerror: failed to push",
    "git: push rejected (non-fast-forward)",
    true,
  ],
  ["git status", "fatal: not a git repository: .git", "fatal: not a git repository: .git", true],
  [
    "git add .",
    "fatal: Unable to create '/a/.git/index.lock': File exists.",
    "git: Unable to create index.lock: File exists",
    true,
  ],
  [
    "git add .",
    "fatal: Unable to create '/a/.git/index.lock': Operation not permitted",
    "git: <path>: Operation not permitted",
    false,
  ],
  ["git merge x", "Auto-merging a\nCONFLICT (content): Merge conflict in a", "git: merge conflict", false],
  ["git commit", "husky - commit-msg script failed (code 1)", "husky - commit-msg script failed (code <n>)", true],
  [
    "gh api user",
    "gh: API rate limit exceeded for user 812 (HTTP 403)",
    "gh: API rate limit exceeded for user <n> (HTTP 403)",
    true,
  ],
  [
    "curl -f x",
    "curl: (22) The requested URL returned error: 401",
    "curl: (<n>) The requested URL returned error: 401",
    false,
  ],
  ["cd a && git log | sort --fast", "error: unknown option '--fast'", "sort: unknown option '--fast'", true],
  ["grep -P a b", "grep: invalid option -- P\nusage: grep [-abc]", "grep: invalid option -- P", true],
  [
    "sed -i s/a/b/ c",
    'sed: 1: "c": command c expects \\ followed by text',
    'sed: <n>: "c": command c expects \\ followed by text',
    true,
  ],
  ["ls *.x", "zsh:1: no matches found: *.x", "no matches found: <path>", false],
  [
    "echo (",
    "bash: -c: line 1: syntax error near unexpected token `('",
    "shell: syntax error near unexpected token `('",
    false,
  ],
  [
    "python3 a.py",
    "Traceback (most recent call last):\n  File \"a.py\", line 1\n    raise Unauthorized()\nKeyError: 'id'",
    "KeyError: 'id'",
    false,
  ],
  [
    "node a.js",
    "/a.js:3\n  throw new Error('forbidden')\n  ^\n\nError: licence server said no\n    at f (/a.js:3:9)\n    at /a.js:4:1 {",
    "Error: licence server said no",
    true,
  ],
  [
    "psql",
    'psql: error: connection to server failed: FATAL:  role "ci" does not exist',
    'psql: error: connection to server failed: FATAL: role "ci" does not exist',
    true,
  ],
])("%s: %s", (command, output, signature, specific) => {
  expect(shell(command, output)).toBe(signature);
  expect(isSpecific(signature)).toBe(specific);
});

test("a timeout or a silent exit names its program, and is not specific", () => {
  const output = "FAIL a.test.ts\n\nCommand timed out after 30 seconds";
  const signatures = [
    signatureOf({ tool: "bash", input: { command: "cd a && CI=1 npx vitest" }, output }),
    shell("timeout 5 cargo test", "", 124),
    shell("curl -s localhost", "(no output)", 7),
  ];
  expect(signatures).toEqual(["vitest: command timed out", "cargo: command timed out", "curl: exited with code 7"]);
  expect(signatures.filter(isSpecific)).toEqual([]);
});

test.each([
  [
    "edit",
    "Could not find edits[2] in Makefile. It must match.",
    "edit: Could not find the exact text in <path>",
    false,
  ],
  [
    "read",
    "ENOENT: no such file or directory, access '/my files/a'",
    "read: ENOENT: no such file or directory, access <path>",
    false,
  ],
  [
    "MultiEdit",
    "<tool_use_error>Text is stale here.\nString: FAIL x</tool_use_error>",
    "edit: Text is stale here",
    false,
  ],
  ["mcp__db__query", '{\n "error": "Token expired"\n}', "mcp__db__query: Token expired", true],
  ["WebFetch", "Request failed with status code 403", "webfetch: Request failed with status code 403", false],
  ["Bash", "PreToolUse:Bash hook error: use rg, not grep", "PreToolUse:Bash hook error: use rg, not grep", true],
  ["Bash", "This command requires approval", "This command requires approval", true],
  ["lookup", "", "lookup: failed without a message", false],
])("the %s tool: %s", (name, output, signature, specific) => {
  expect(tool(name, output)).toBe(signature);
  expect(isSpecific(signature)).toBe(specific);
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
    ["git commit -m x", "  3:1  error  'a' is unused\n\nhusky - pre-commit script failed (code 1)"],
    ["swift test", "error: something in the code is off"],
    ["npm run typecheck", "The types do not agree, which is an error."],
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
