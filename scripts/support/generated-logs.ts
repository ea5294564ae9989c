// Logs for benchmarks, with the mix of lines of public sessions: a third of the calls are commands, a file that is read
// has about 110 lines, most calls follow some text of the model's, and one call in twenty-five fails.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeLog, codexLog, jsonl, piLog, type Step } from "./logs.ts";
import { seededRandom } from "./random.ts";

const FAILURE_RATE = 0.04;
const PROJECTS = 25;
const SOURCE = [
  'import { readOrders } from "./orders.ts";',
  "export function total(rows: Row[]): number {",
  '  if (rows.length === 0) throw new Error("nothing to add");',
  "  // Prices are in cents – never in fractions.",
  "  return rows.reduce((sum, row) => sum + row.unit_price * row.quantity, 0);",
  "}",
];
const PROSE = "The total is rounded too early, so I will read how the orders are loaded before I change it. ";

/** Writes about `bytes` of sessions. Another `seed` gives other sessions. */
export function generateLogs(folder: string, bytes: number, seed = 1): void {
  const random = seededRandom(seed);
  for (let index = 0, written = 0; written < bytes; index++) {
    const id = `${seed}-${index}`;
    const project = `project-${index % PROJECTS}`;
    const steps = Array.from({ length: 10 + Math.floor(random() * 200) }, () => step(random));
    const start = new Date(Date.UTC(2026, 0, 1, index)).toISOString();
    const log = [claudeLog, piLog, claudeLog, codexLog][index % 4] ?? piLog;
    const text = jsonl(
      log({ id, cwd: `/srv/${project}`, start, steps: log === codexLog ? steps.map(inShell) : steps }),
    );
    mkdirSync(join(folder, project), { recursive: true });
    writeFileSync(join(folder, project, `${id}.jsonl`), text);
    written += Buffer.byteLength(text);
  }
}

/** Codex reads and edits through its shell. */
function inShell({ tool, input, ...step }: Step): Step {
  return tool
    ? { ...step, command: `${tool === "read" ? "sed -n 1,600p" : "apply_patch"} '${JSON.stringify(input)}'` }
    : step;
}

function step(random: () => number): Step {
  const below = (limit: number): number => Math.floor(random() * limit);
  const pick = (steps: (() => Step)[]): Step => steps[below(steps.length)]?.() ?? {};
  /** Most outputs are a few lines, and a few are hundreds. */
  const lines = (most: number, line: (index: number) => string): string =>
    Array.from({ length: Math.ceil(most ** random()) }, (_, index) => line(index)).join("\n");
  const source = (index: number): string => SOURCE[index % SOURCE.length] ?? "";
  const passes = (): string => lines(80, (index) => `ok ${index} - adds ${below(1000)} rows`);
  const path = `src/part${below(500)}/index.ts`;
  const said = PROSE.repeat(below(12));
  const roll = random();
  if (roll < FAILURE_RATE) {
    const failure = pick([
      () => ({ command: "pnpm test", output: "bash: line 1: pnpm: command not found" }),
      () => ({ command: `tool${below(200)} --json`, output: "error: unknown option '--json'" }),
      () => ({
        command: "git push",
        output: "fatal: unable to access 'https://git.example/a': Could not resolve host: git.example",
      }),
      () => ({ command: `cat ${path} | head`, output: `cat: ${path}: No such file or directory`, exit: 0 }),
      () => ({ tool: "read", input: { path }, output: "File does not exist." }),
      () => ({
        tool: "edit",
        input: { path },
        output: `Could not find the exact text in ${path}. It must match exactly.`,
      }),
      () => ({ command: `grep -n total ${path}` }),
      () => ({ command: "npm test", output: `${passes()}\nnot ok 81 - rounds` }),
      () => ({ command: "npx tsc", output: lines(20, (index) => `${path}(${index},1): error TS2304: Unknown name.`) }),
      () => ({
        command: "npx eslint .",
        output: `${path}\n  ${below(90)}:1  error  'a' is never used  no-unused-vars`,
      }),
    ]);
    return { exit: 1, ...failure, said };
  }
  const commands = [
    () => ({ command: `git diff ${path}`, output: lines(150, (index) => `+${source(index)}`) }),
    () => ({ command: `rg -n total ${path}`, output: lines(40, (index) => `${path}:${index}:${source(index)}`) }),
    () => ({ command: "npm test 2>&1 | tail -80", output: passes() }),
    () => ({ command: "git status --short", output: lines(10, () => ` M ${path}`) }),
  ];
  const tools = [
    () => ({ tool: "read", input: { path }, output: lines(750, (index) => `${index}\t${source(index)}`) }),
    () => ({ tool: "edit", input: { path, before: lines(30, source), after: lines(40, source) }, output: "Edited." }),
  ];
  return { ...pick(roll < 0.35 ? commands : tools), said };
}
