import { cpSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testStore } from "../support/store.ts";
import { fixture, tempDir } from "../support/temp.ts";

const notFound = (name, count = 1) => `${count} The command \`${name}\` is not found`;
const YAMLX = "1 `python3` cannot find the module `yamlx`";
const EDIT = "1 edits that did not match";
const IN_EACH_CLIENT = [
  notFound("pnpm", 2),
  notFound("helmx"),
  YAMLX,
  EDIT,
  "1 `node` cannot find the module `left-padx`",
  "1 `touch` cannot use /opt/av-denied: read-only file system",
  "1 `mcp__inventory__boom` fails: database is locked: inventory.db",
];
const IN_CODEX = [...IN_EACH_CLIENT, notFound("cargox"), notFound("terraformx"), "1 `sleep` times out"];

const rowsOf = ({ findings, routine }) =>
  [
    ...findings.map(({ count, title }) => `${count} ${title}`),
    ...routine.map(({ count, name }) => `${count} ${name}`),
  ].sort();

// The real clients wrote agent-logs, against a scripted model. log-cases were written in their shape.
test.each([
  [
    "agent-logs/claude-code",
    [...IN_EACH_CLIENT, ...["terraform", "bundlex", "kubectlx"].map((name) => notFound(name)), "2 `node` times out"],
  ],
  ["agent-logs/codex/code-mode", IN_CODEX],
  ["agent-logs/codex/direct-tools", IN_CODEX],
  [
    "agent-logs/gemini",
    [
      notFound("pnpm"),
      YAMLX,
      "1 `sleep` times out",
      "1 A hook denies `echo`: DENY-REASON use npm",
      "1 missing files",
      "1 `mcp_probe_boom` fails: database is locked: inventory.db",
    ],
  ],
  ["log-cases/codex-script-failed.jsonl", [notFound("pnpm"), EDIT]],
  ["log-cases/codex-script-completed.jsonl", [notFound("pnpm", 2)]],
  ["log-cases/codex-command-header.jsonl", [notFound("pnpm"), "1 `python3` cannot find the module `yaml`"]],
  [
    "log-cases/codex-failed-for.jsonl",
    ["1 A policy denies `rm`: blocked by policy", "1 `mkdir` cannot use /opt/cache: operation not permitted"],
  ],
  ["log-cases/powershell5-wrapped.jsonl", ["4 missing files"]],
  ["log-cases/powershell7-block.jsonl", ["1 missing files", "1 `Get-ChildItem -la` is not supported"]],
])("%s", async (name, rows) => {
  const result = await testStore().say(`scan ${fixture(name)} 50`);
  expect(rowsOf(result)).toEqual(rows.toSorted());
  expect(result).toMatchObject({ unreadableFiles: 0, unreadableLines: 0 });
  // Nothing in these logs was put right.
  expect(result.findings.filter(({ workedNext }) => workedNext)).toEqual([]);
});

test.each([
  ["codex-zst", { count: 2, sessions: 2 }],
  ["codex-subagents", { count: 4, sessions: 1 }],
])("%s", async (name, counts) => {
  expect((await testStore().say(`scan ${fixture(`log-cases/${name}`)}`)).findings).toMatchObject([counts]);
});

test("a fork that replays an old failure does not make it new", async () => {
  const logs = tempDir();
  cpSync(fixture("log-cases/fork-since"), logs, { recursive: true });
  utimesSync(join(logs, "rollout-a.jsonl"), new Date("2026-06-30"), new Date("2026-06-30"));
  expect(await testStore().say(`scan ${logs} since=2026-12-01`)).toMatchObject({ failures: 0, findings: [] });
});

test.each([
  ["gemini", ".gemini/tmp/shop/chats"],
  ["copilot", ".copilot/session-state/one"],
  ["oh-my-pi", ".omp/agent/sessions/shop"],
])("%s's logs are found with no path given", async (name, usual) => {
  const store = testStore();
  cpSync(fixture(`log-cases/${name}`), join(store.home, usual), { recursive: true });
  expect(await store.say("scan")).toMatchObject({ sessions: 1, failures: 1, noise: 0 });
});
