// What hooks add to an agent's calls, and whether advice slows down as the store grows. See docs/agents.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { mayHideFailure } from "../src/findings/trouble-words.ts";
import { ventRecord } from "../src/model/vent-record.ts";
import { Corpus } from "./bench/corpus.ts";
import { jsonl } from "./support/logs.ts";
import { median } from "./support/median.ts";
import { CLI, ROOT } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { bash } from "./support/scripted-model.ts";

const CALLS = 101;
const PROCESSES = 41;
const MISSING = ["zorbc", "quuxd", "blorf", "wibble", "snark"];

const corpus = new Corpus(1);
const prose = Array.from({ length: 60 }, () => corpus.sentence().replace(/\W+/g, " ")).join("\n");
/** What successful commands print. The second cannot be told from a failure at a glance. */
const OUTPUTS = {
  "plain output": prose.replace(/\b(?:not?|out|invalid|unknown|denied)\b/gi, "x"),
  "output that quotes an error": `${prose}\nok 12 reports "sh: x: No such file or directory"\n12 passed`,
};
assert.deepEqual(Object.values(OUTPUTS).map(mayHideFailure), [false, true]);
const COMMAND = "node test.js";
let serial = 0;

type Probe = (sandbox: Sandbox, output: string) => Promise<number[]>;

/** Each resolves to the milliseconds that our hook took for each call. */
const RUNNING: Record<string, Probe> = {
  async Pi(sandbox, output) {
    const [before, after, times] = ["before.js", "after.js", "times"].map((name) => join(sandbox.home, name)) as [
      string,
      string,
      string,
    ];
    // Pi runs handlers in the order of their extensions, so two more of them bracket ours.
    const onResult = (code: string): string =>
      `import fs from "node:fs"; export default (pi) => pi.on("message_end", ({ message }) => { if (message.role === "toolResult") ${code}; });`;
    writeFileSync(before, onResult("globalThis.started = performance.now()"));
    writeFileSync(after, onResult(`fs.appendFileSync(${JSON.stringify(times)}, performance.now() - started + " ")`));
    writeFileSync(times, "");
    writeFileSync(join(sandbox.cwd, "test.js"), `console.log(${JSON.stringify(output)})`);
    sandbox.extensions = [before, ROOT, after];
    await sandbox.session(Array(PROCESSES).fill(bash(COMMAND)));
    return readFileSync(times, "utf8").trim().split(" ").map(Number);
  },
  "Claude Code": (sandbox, output) =>
    throughServer(sandbox, "claude-code", (id) => ({
      hook_event_name: "PostToolBatch",
      tool_calls: JSON.stringify([
        { tool_name: "Bash", tool_input: { command: COMMAND }, tool_use_id: id, tool_response: output },
      ]),
    })),
  Codex(sandbox, output) {
    const log = join(sandbox.home, "rollout.jsonl");
    writeFileSync(log, jsonl(Array(500).fill({ prose })));
    return throughServer(sandbox, "codex-mcp-client", (id) => {
      appendFileSync(log, jsonl([{ item: { id, aggregated_output: output, exit_code: 0 } }]));
      const call = { tool_name: "Bash", tool_input: { command: COMMAND }, tool_use_id: id, tool_response: output };
      return { hook_event_name: "PostToolUse", transcript_path: log, ...call };
    });
  },
};

/** Whole round trips, timed from the client. */
async function throughServer(
  { cwd, env }: Sandbox,
  name: string,
  payloadOf: (id: string) => object,
): Promise<number[]> {
  const client = new Client({ name, version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
  const times: number[] = [];
  while (times.length < CALLS) {
    const payload = { session_id: "one", cwd, ...payloadOf(`call_${serial++}`) };
    const started = performance.now();
    const { content } = await client.callTool({ name: "hook", arguments: payload });
    times.push(performance.now() - started);
    assert.deepEqual(content, []);
  }
  await client.close();
  return times;
}

/** A hook process of Gemini CLI, which starts one for every event. It must answer with `expected`. */
function hookProcess({ cwd, env }: Sandbox, event: object, expected: RegExp): () => void {
  return () => {
    const input = JSON.stringify({ session_id: `session-${serial++}`, cwd, ...event });
    assert.match(`${execFileSync(process.execPath, [CLI, "hook", "gemini"], { env, input })}`, expected);
  };
}

function shellResult(command: string, output: string): object {
  const call = { tool_name: "run_shell_command", tool_input: { command } };
  return {
    hook_event_name: "AfterTool",
    ...call,
    tool_response: { llmContent: `Output: ${output}\nProcess Group PGID: 1` },
  };
}

/** The two take turns, so that a change in the machine's load reaches both. */
function compare(label: string, measured: () => void, baseline: () => void): void {
  const timeOf = (work: () => void): number => {
    const started = performance.now();
    work();
    return performance.now() - started;
  };
  const pairs = Array.from({ length: PROCESSES }, () => [timeOf(measured), timeOf(baseline)] as const);
  const [ms, baselineMs] = [median(pairs.map(([time]) => time)), median(pairs.map(([, time]) => time))];
  console.log(
    `  ${label}: ${(ms / baselineMs).toFixed(2)} times (${ms.toFixed(0)} against ${baselineMs.toFixed(0)} ms)`,
  );
}

/** One group in twenty has been reviewed, and five have an approved workaround. */
async function fill(sandbox: Sandbox, vents: number): Promise<void> {
  const { storeDir, cwd } = sandbox;
  corpus.writeStore(storeDir, { vents, groups: "distinct", projects: 1 }, cwd);
  for (const program of MISSING) {
    const record = ventRecord({
      id: program,
      createdAt: new Date().toISOString(),
      recurrenceKey: `bug:${program}`,
      summary: `${program} is not installed`,
      signatures: [`${program}: command not found`],
      context: { cwd, project: cwd, source: "agent_vent_tool" },
    });
    appendFileSync(join(storeDir, "vents.jsonl"), jsonl([record]));
    await sandbox.cli("workaround", "approve", `bug:${program}`, `Use npx ${program}.`);
  }
}

const [small, large] = [await Sandbox.start(), await Sandbox.start()];
try {
  await fill(small, 50);
  await fill(large, 100_000);

  console.log("A successful call, in a running process (goal: under 2 ms)");
  for (const [agent, probe] of Object.entries(RUNNING)) {
    for (const [kind, output] of Object.entries(OUTPUTS)) {
      console.log(`  ${agent}, ${kind}: ${median(await probe(large, output)).toFixed(2)} ms`);
    }
  }

  console.log("A successful call, in a hook process, against `node -e 0` (goal: 1.5 times)");
  const bare = (): unknown => execFileSync(process.execPath, ["-e", "0"], { env: large.env, input: "" });
  for (const [kind, output] of Object.entries(OUTPUTS)) {
    compare(kind, hookProcess(large, shellResult(COMMAND, output), /^$/), bare);
  }

  console.log("A new process at 100,000 vents, against 50 (goal: 1.5 times)");
  const failure = shellResult("zorbc -v", "bash: zorbc: command not found\nExit Code: 127");
  for (const [kind, event] of Object.entries({ briefing: { hook_event_name: "SessionStart" }, hint: failure })) {
    compare(kind, hookProcess(large, event, /npx zorbc/), hookProcess(small, event, /npx zorbc/));
  }
} finally {
  small.close();
  large.close();
}
