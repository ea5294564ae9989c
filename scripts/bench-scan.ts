// Times `agent-vent scan` as a whole process against one that reads every log and parses every line.
// Usage: npm run bench:scan -- [--mb 300] [--runs 5] [--logs <existing folder>] [--cli dist/cli.cjs] [--node <binary>]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { claudeLog, codexLog, jsonl, piLog, type Step } from "./support/logs.ts";
import { median } from "./support/median.ts";
import { seededRandom } from "./support/random.ts";

const FAILURE_RATE = 0.05;
const PARSE_EVERY_LINE = `
  const fs = require("node:fs");
  for (const name of fs.readdirSync(process.argv[1], { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    for (const line of fs.readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);
  }`;
const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)))`;
const SOURCE = [
  'import { readOrders } from "./orders.ts";',
  "export function total(rows: Row[]): number {",
  '  if (rows.length === 0) throw new Error("nothing to add");',
  "  // Prices are in cents – never in fractions.",
  "  return rows.reduce((sum, row) => sum + row.unit_price * row.quantity, 0);",
  "}",
];

const { values: options } = parseArgs({
  options: {
    mb: { type: "string", default: "300" },
    runs: { type: "string", default: "5" },
    logs: { type: "string" },
    cli: { type: "string", default: join(import.meta.dirname, "../dist/cli.cjs") },
    node: { type: "string", default: process.execPath },
  },
});

const random = seededRandom(1);
const below = (limit: number): number => Math.floor(random() * limit);
const lines = (count: number, line: (index: number) => string | undefined): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

function step(): Step {
  const path = `src/part${below(500)}/index.ts`;
  if (random() >= FAILURE_RATE) {
    // Most results are a few lines, and a few are whole files.
    const output = lines(Math.ceil(300 ** random()), (index) => SOURCE[index % SOURCE.length]);
    return random() < 0.5 ? { command: `cat ${path}`, output } : { tool: "read", input: { path }, output };
  }
  const failures: Step[] = [
    { command: "pnpm test", output: "bash: line 1: pnpm: command not found" },
    { command: `tool${below(200)} --json`, output: "error: unknown option '--json'" },
    {
      command: "git push",
      output: "fatal: unable to access 'https://git.example/a': Could not resolve host: git.example",
    },
    { tool: "edit", input: { path }, output: `Could not find the exact text in ${path}. It must match exactly.` },
    { command: `grep -n total ${path}` },
    { command: "npm test", output: `${lines(below(80), (index) => `ok ${index} - adds`)}\nnot ok 81 - rounds` },
    { command: "npx tsc", output: lines(below(20) + 1, (index) => `${path}(${index},1): error TS2304: Unknown name.`) },
  ];
  return { ...failures[below(failures.length)], exit: 1 };
}

function generate(folder: string, bytes: number): void {
  for (let index = 0, written = 0; written < bytes; index++) {
    const log = [claudeLog, piLog, claudeLog, codexLog][index % 4] ?? piLog;
    const text = jsonl(log({ id: `s${index}`, steps: Array.from({ length: 10 + below(200) }, step) }));
    const project = join(folder, `project-${index % 25}`);
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, `${index}.jsonl`), text);
    written += Buffer.byteLength(text);
  }
}

interface Run {
  seconds: number;
  megabytes: number;
}

function run(home: string, args: string[]): Run {
  const started = performance.now();
  const { status, output } = spawnSync(options.node, ["--require", join(home, "memory.cjs"), ...args], {
    env: { PATH: process.env.PATH, HOME: home },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`node ${args[0]} failed: ${output?.[2]}`);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(output[3]) / 1024 };
}

function report(name: string, runs: Run[]): number {
  const seconds = median(runs.map((run) => run.seconds));
  const peak = Math.max(...runs.map(({ megabytes }) => megabytes));
  console.log(`${name.padEnd(17)} median ${seconds.toFixed(2)} s, peak memory ${peak.toFixed(0)} MB`);
  return seconds;
}

const home = mkdtempSync(join(tmpdir(), "bench-scan-"));
try {
  const logs = options.logs ?? join(home, "logs");
  if (!options.logs) generate(logs, Number(options.mb) * 1e6);
  writeFileSync(join(home, "memory.cjs"), REPORT_MEMORY);
  const scans: Run[] = [];
  const parses: Run[] = [];
  for (let round = 0; round < Number(options.runs); round++) {
    parses.push(run(home, ["-e", PARSE_EVERY_LINE, logs]));
    scans.push(run(home, [options.cli, "scan", logs]));
  }
  const ratio = report("parse every line", parses) / report("scan", scans);
  console.log(`scan is ${ratio.toFixed(1)} times as fast`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
