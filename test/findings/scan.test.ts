import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeLog, codexLog, jsonl, piLog } from "../../scripts/support/logs.ts";
import { testStore } from "../support/store.ts";
import { fixture } from "../support/temp.ts";
import { folder, missing, scan, sessions, times, unread } from "./support.ts";

const STEPS = [
  { ...missing("pnpm"), seconds: 2 },
  { command: "ls test", output: 'a.json holds "is_error":true, "isError":true and Exit code: 1' },
  { command: "npm test", output: "ok" },
  { command: "rg TODO", exit: 1 },
];

const scanOne = async (content) => ({
  ...(await scan({ "a.jsonl": content })),
  roots: [],
  paths: [],
  shown: "",
  storePath: "",
});

test("real Pi sessions: a fork's copies count once, and the missing pnpm leads", async () => {
  const report = await testStore().say(`scan ${fixture("pi-sessions")}`);
  expect(report).toMatchObject({ files: 3, sessions: 3, failures: 16, noise: 1, unreadableLines: 0 });
  expect(report.findings[0]).toMatchObject({
    signature: "pnpm: command not found",
    count: 6,
    sessions: 3,
    workedNext: "npm test",
  });
  expect(report.routine).toContainEqual({ name: "edits that did not match", count: 4, subjects: expect.any(Array) });
});

describe.each([
  ["pi", piLog],
  ["claude-code", claudeLog],
  ["codex", codexLog],
])("%s", (agent, log) => {
  const entries = log({ id: "s", steps: STEPS });
  const text = jsonl(entries);

  test("a failure comes with its cost and the call that then worked", async () => {
    const report = await scanOne(text);
    expect(report).toMatchObject({ sessions: 1, failures: 2, noise: 1 });
    expect(report.findings).toMatchObject([
      {
        id: expect.stringMatching(/^[\da-f]{8}$/),
        count: 1,
        retries: 1,
        seconds: agent === "codex" ? 10 : 9,
        firstSeen: "2026-03-01T10:00:05.000Z",
        agents: [agent],
        cwds: ["/srv/app"],
        example: { call: "pnpm test", output: "sh: pnpm: command not found" },
        workedNext: "npm test",
      },
    ]);
  });

  test.each([
    ["a BOM, CRLF and blank lines", `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`],
    ["no last line break", text.trimEnd()],
    ["spaces", entries.map((entry) => JSON.stringify(entry, null, 1).replace(/\n */g, " ")).join("\n")],
  ])("%s change nothing", async (_, variant) => expect(await scanOne(variant)).toEqual(await scanOne(text)));

  test("torn and foreign lines are counted and skipped", async () => {
    const report = await scanOne(`My log\n${text}{oops}\n${text.slice(0, 25)}`);
    expect(report).toEqual({ ...(await scanOne(text)), unreadableLines: 3 });
  });

  test.each(["word ", "\\", '"é\u0001'])("a failure in a line of many megabytes of %j is read", async (filler) => {
    const huge = filler.repeat(3e6 / filler.length);
    const steps = [{ ...missing("jq"), output: `${huge}\nsh: jq: command not found` }, ...STEPS];
    const report = await scanOne(log({ id: "s", steps }));
    expect(report).toMatchObject({ failures: 3, unreadableLines: 0 });
    expect(report.findings.map(({ example }) => example.call).sort()).toEqual(["jq test", "pnpm test"]);
  });

  test("a call is found megabytes before its result", async () => {
    const filler = Array(3000).fill({ type: "note", text: "x".repeat(1000) });
    const at = entries.findIndex((entry) => JSON.stringify(entry).includes("command not found"));
    expect(await scanOne(entries.toSpliced(at, 0, ...filler))).toEqual(await scanOne(text));
  });
});

test("a line too long to hold is counted, and the rest is read", async () => {
  const entries = piLog({ id: "s", steps: STEPS }).toSpliced(1, 0, { numbers: Array(2e6).fill(1) });
  expect(await scanOne(entries)).toMatchObject({ failures: 2, unreadableLines: 1 });
});

test("a Claude Code sub-agent's failure counts once, in its parent's session", async () => {
  const own = claudeLog({ id: "s", steps: STEPS });
  const nested = own.map((message) => ({ type: "progress", sessionId: "s", data: { message } }));
  expect(await scan({ "s.jsonl": nested })).toMatchObject({ failures: 2, findings: [{ workedNext: "npm test" }] });
  expect(await scan({ "s.jsonl": nested, "s/agent.jsonl": own })).toMatchObject({ files: 2, sessions: 1, failures: 2 });
});

test("a failure inside a Pi script counts though the script succeeded", async () => {
  const entries = piLog({ id: "s", steps: [{ tool: "codemode", input: {} }] });
  const call = { name: "bash", arguments: { command: "jq ." }, status: "error", error: "sh: jq: command not found" };
  entries[2].message.nestedCalls = { calls: [{ name: "read", status: "ok" }, call] };
  expect(await scanOne(entries)).toMatchObject({ failures: 1, findings: [{ signature: "jq: command not found" }] });
});

test("Codex failures are told by the wording or the metadata of their output", async () => {
  const json = (exit_code) => JSON.stringify({ output: "sh: jq: command not found", metadata: { exit_code } });
  const steps = [
    { tool: "shell", input: { command: ["bash", "-lc", "jq ."] }, output: json(127) },
    { tool: "shell", input: { command: ["cat", "log"] }, output: json(0) },
    { tool: "shell", output: "exec command rejected by user" },
    { tool: "apply_patch", output: "apply_patch verification failed: Failed to find expected lines in /a/b:\nx" },
  ];
  const report = await scanOne(codexLog({ id: "s", steps }));
  expect(report).toMatchObject({ failures: 3, noise: 1 });
  expect(report).toMatchObject({ findings: [{ tool: "shell" }], routine: [{ name: "edits that did not match" }] });
});

test("one bad afternoon ranks below a wall hit in two sessions, and above a cheap one", async () => {
  const { findings } = await scan({
    "a.jsonl": piLog({ id: "a", steps: [missing("cheap"), ...Array(200).fill({ ...missing("bad"), seconds: 500 })] }),
    "b.jsonl": claudeLog({ id: "b", steps: [missing("wide")] }),
    "c.jsonl": codexLog({ id: "c", steps: [missing("wide")] }),
  });
  expect(findings.map(({ signature }) => signature.split(":")[0])).toEqual(["wide", "bad", "cheap"]);
});

test("the cost of a common wall is estimated from a sample", async () => {
  const steps = Array(50)
    .fill([...STEPS, missing("pnpm"), ...Array(5).fill({ command: "git status" })])
    .flat();
  const { findings } = await scanOne(piLog({ id: "s", steps: [missing("pnpm"), STEPS[2], ...steps] }));
  expect(findings[0].count).toBe(101);
  expect(Math.abs(findings[0].retries - 51)).toBeLessThan(10);
});

test("a retry that fails, or other work that succeeds, is no way round", async () => {
  const steps = [missing("pnpm"), { command: "yarn test", output: "1 failed", exit: 1 }, { command: "git status" }];
  expect((await scanOne(piLog({ id: "s", steps }))).findings[0]).not.toHaveProperty("workedNext");
});

test("no secret or terminal code reaches a report", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const steps = [
    { command: `up --to prod ${token}`, output: `\x1b[2Jerror: ${token} is refused`, exit: 1 },
    { command: `up --to prod ${token} --again` },
  ];
  const report = await scanOne(piLog({ id: "s", cwd: `/srv/${token}`, steps }));
  expect(report.findings[0].workedNext).toContain("--again");
  expect(JSON.stringify(report)).not.toMatch(/a1B2c3|u001b/);
});

test("since leaves out earlier failures", async () => {
  const files = { "a.jsonl": piLog({ id: "a", start: "2020-01-01T00:00:00Z", steps: STEPS }) };
  expect(await scan(files, "since=2020-01-01T00:00:10Z")).toMatchObject({ failures: 1, noise: 1 });
});

describe("paths", () => {
  const log = piLog({ id: "s", steps: STEPS });

  test("none means the usual folders, wherever the environment or Pi's settings moved them", async () => {
    const HOME = folder({
      ".pi/agent/sessions/p/a.jsonl": log,
      ".pi/agent/settings.json": '{"sessionDir": "~/flat"}',
      "flat/a.jsonl": piLog({ id: "t", steps: STEPS }),
      ".claude/projects/p/a.jsonl": claudeLog({ id: "u", steps: STEPS }),
      "moved/sessions/2026/a.jsonl": codexLog({ id: "v", steps: STEPS }),
    });
    const report = await testStore({ home: HOME, env: { CODEX_HOME: join(HOME, "moved") } }).say("scan");
    expect(report.findings).toMatchObject([{ sessions: 4, agents: ["claude-code", "codex", "pi"] }]);
    expect(await testStore().say("scan")).toMatchObject({ roots: [], files: 0 });
  });

  test("a file is read once, and what is no log is counted", async () => {
    const root = folder({ "a.jsonl": log, "other.jsonl": [{ a: 1 }], "notes.txt": "hello" });
    symlinkSync(root, join(root, "loop"));
    symlinkSync(join(root, "gone"), join(root, "broken.jsonl"));
    const report = await testStore().say(`scan ${root} ${join(root, "a.jsonl")}`);
    expect(report).toMatchObject({ files: 1, unreadableFiles: 2, unreadableLines: 0 });
  });

  test.each([
    ["gone", /gone: it does not exist/],
    ["notes.txt", /notes.txt is not a session log/],
  ])("%s is refused by name", async (name, message) => {
    const path = join(folder({ "notes.txt": "hello" }), name);
    await expect(testStore().say(`scan ${path}`)).rejects.toThrow(message);
  });
});

test("progress runs up to the totals, and an abort stops the scan", async () => {
  const line = `scan ${folder(sessions([STEPS, STEPS]))}`;
  const seen = [];
  await testStore().say(line, { progress: (text) => seen.push(text) });
  expect(seen).toEqual(["Scanning logs: 50% of 2 files", "Scanning logs: 100% of 2 files"]);

  const stop = new AbortController();
  await expect(testStore().say(line, { signal: stop.signal, progress: () => stop.abort() })).rejects.toThrow(
    /cancelled/,
  );
});

test("what stopped weeks ago sinks below what still fails", async () => {
  const from = Date.now() - 60 * 864e5;
  const { findings } = await scan(
    sessions([...times(12, [missing("old")]), ...times(44, [STEPS[2]]), ...times(3, [missing("new")])], { from }),
  );
  expect(findings).toMatchObject([{ sessions: 3 }, { sessions: 12, sessionsSinceLast: 47 }]);
});

test("routine slips are one line at the foot, unless they gather on one file", async () => {
  const edit = (file_path) => ({
    tool: "Edit",
    input: { file_path },
    output: "String to replace not found in file.",
    exit: 1,
  });
  const scattered = await scan(
    sessions(["a", "b", "c", "d"].map((name) => [edit(`${name}.ts`), unread(`${name}.md`)])),
  );
  expect(scattered.findings).toEqual([]);
  expect(scattered.shown).toContain("Routine slips: edits that did not match 4 · missing files 4.");
  expect((await scan(sessions(times(4, [edit("Makefile")])))).findings).toMatchObject([
    { title: "Makefile: edits keep missing their text" },
  ]);
});

test.each([
  [sessions([[STEPS[2]]]), /No friction found/],
  [{ ...sessions([[STEPS[2]]]), "b.jsonl.gz": "packed" }, /Nothing in the 1 session.*Skipped 1 file compressed/s],
  [
    {
      "a.jsonl": [
        { type: "session", id: "a", cwd: "/a" },
        { type: "step", failed: true },
      ],
    },
    /No tool call could be made out/,
  ],
  [
    { "a.jsonl": [{ event: "tool" }], "b.jsonl": [{ event: "tool" }] },
    /No session logs.*Skipped 2 files in no known format/s,
  ],
])("silence is good news only of logs that were understood: %#", async (files, said) => {
  expect((await scan(files)).shown).toMatch(said);
});
