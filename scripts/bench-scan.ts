// Times `agent-vent scan` as a whole process against one that reads every log and parses every line,
// and a second scan, after one new session, against the same.
// Usage: npm run bench:scan -- [--mb 1000] [--runs 5] [--logs <existing folder>] [--cli dist/cli.cjs] [--node <binary>]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generateLogs } from "./support/generated-logs.ts";
import { median } from "./support/median.ts";

const PARSE_EVERY_LINE = `
  const fs = require("node:fs");
  for (const name of fs.readdirSync(process.argv[1], { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    for (const line of fs.readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);
  }`;
const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)))`;

const { values: options } = parseArgs({
  options: {
    mb: { type: "string", default: "1000" },
    runs: { type: "string", default: "5" },
    logs: { type: "string" },
    cli: { type: "string", default: join(import.meta.dirname, "../dist/cli.cjs") },
    node: { type: "string", default: process.execPath },
  },
});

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
  if (!options.logs) generateLogs(logs, Number(options.mb) * 1e6);
  writeFileSync(join(home, "memory.cjs"), REPORT_MEMORY);
  const runs = { parse: [] as Run[], first: [] as Run[], second: [] as Run[] };
  for (let round = 0; round < Number(options.runs); round++) {
    const added = join(home, "added");
    for (const folder of [added, join(home, ".pi")]) rmSync(folder, { recursive: true, force: true });
    generateLogs(added, 1, 2);
    runs.parse.push(run(home, ["-e", PARSE_EVERY_LINE, logs]));
    runs.first.push(run(home, [options.cli, "scan", logs, added]));
    generateLogs(added, 1, 3);
    runs.second.push(run(home, [options.cli, "scan", logs, added]));
  }
  const parse = report("parse every line", runs.parse);
  const [first, second] = [report("first scan", runs.first), report("second scan", runs.second)];
  console.log(
    `The first scan is ${(parse / first).toFixed(1)} times as fast, and the second ${(parse / second).toFixed(1)}.`,
  );
} finally {
  rmSync(home, { recursive: true, force: true });
}
