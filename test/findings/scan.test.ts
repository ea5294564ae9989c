import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeLog, codexLog, jsonl, piLog } from "../../scripts/support/logs.ts";
import { scanLogs } from "../../src/actions/findings.ts";
import { fixture, tempDir } from "../support/temp.ts";

const missing = (name) => ({ command: `${name} test`, output: `sh: ${name}: command not found`, exit: 127 });
const STEPS = [
  { ...missing("pnpm"), seconds: 2 },
  { command: "ls test", output: 'a.json holds "is_error":true, "isError":true and Exit code: 1' },
  { command: "npm test", output: "ok" },
  { command: "rg TODO", exit: 1 },
];

function folder(files) {
  const root = tempDir();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), Array.isArray(content) ? jsonl(content) : content);
  }
  return root;
}
const scan = (files, options = {}) => scanLogs({ paths: [folder(files)], env: {}, ...options });
const scanOne = async (content) => ({ ...(await scan({ "a.jsonl": content })), roots: [] });

test("real Pi sessions: a fork's copies count once, and the missing pnpm leads", async () => {
  const report = await scanLogs({ paths: [fixture("pi-sessions")], env: {} });
  expect(report).toMatchObject({ files: 3, sessions: 3, failures: 16, noise: 1, unreadableLines: 0 });
  expect(report.findings.map(({ count }) => count)).toEqual([6, 4, 3, 1, 1]);
  expect(report.findings.slice(0, 3)).toMatchObject([
    { signature: "pnpm: command not found", sessions: 3, workedNext: "npm test" },
    { tool: "edit", workedNext: "read src/server.js, then edit src/server.js" },
    { tool: "read", workedNext: "read config/app.yml" },
  ]);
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
  expect(report.findings.map(({ tool }) => tool)).toEqual(["shell", "apply_patch"]);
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
  expect(await scan(files, { since: Date.parse("2020-01-01T00:00:10Z") })).toMatchObject({ failures: 1, noise: 1 });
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
    const report = await scanLogs({ paths: [], env: { HOME, CODEX_HOME: join(HOME, "moved") } });
    expect(report.findings).toMatchObject([{ sessions: 4, agents: ["claude-code", "codex", "pi"] }]);
    expect(await scanLogs({ paths: [], env: { HOME: tempDir() } })).toMatchObject({ roots: [], files: 0 });
  });

  test("a file is read once, and what is no log is counted", async () => {
    const root = folder({ "a.jsonl": log, "other.jsonl": [{ a: 1 }], "notes.txt": "hello" });
    symlinkSync(root, join(root, "loop"));
    symlinkSync(join(root, "gone"), join(root, "broken.jsonl"));
    const report = await scanLogs({ paths: [root, join(root, "a.jsonl")], env: {} });
    expect(report).toMatchObject({ files: 1, unreadableFiles: 2, unreadableLines: 0 });
  });

  test.each([
    ["gone", /gone: it does not exist/],
    ["notes.txt", /notes.txt is not a session log/],
  ])("%s is refused by name", async (name, message) => {
    const paths = [join(folder({ "notes.txt": "hello" }), name)];
    await expect(scanLogs({ paths, env: {} })).rejects.toThrow(message);
  });
});

test("progress runs up to the totals, and an abort stops the scan", async () => {
  const files = { "a.jsonl": piLog({ id: "a", steps: STEPS }), "b.jsonl": piLog({ id: "b", steps: STEPS }) };
  const seen = [];
  await scan(files, { onProgress: (done) => seen.push(done) });
  expect(seen.at(-1)).toMatchObject({ files: 2, totalFiles: 2, bytes: seen[0].totalBytes });

  const stop = new AbortController();
  await expect(scan(files, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(/aborted/);
});
