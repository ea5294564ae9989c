// Times every interface against a baseline measured in the same run. See docs/performance.md.
// Usage: bench [actions] [sizes] [scaling] [start] [inbox] [--via tool] [--action record] [--vents 5000]
//              [--rounds 3] [--seed 1]
import { readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isAllowed } from "../src/actions/action.ts";
import { ACTIONS } from "../src/actions/table.ts";
import type { Interface } from "../src/grammar/commands.ts";
import { wordsOf } from "../src/grammar/syntax.ts";
import { TIMED_ELSEWHERE } from "./bench/cases.ts";
import { Corpus, type Shape } from "./bench/corpus.ts";
import { INTERFACES, PROBE, timed } from "./bench/interfaces.ts";
import { type Calls, type Measurement, Workbench } from "./bench/workbench.ts";
import { median } from "./support/median.ts";
import { Rpc } from "./support/rpc.ts";
import { ROOT, run } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const several = { type: "string", multiple: true } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    via: several,
    action: several,
    vents: several,
    rounds: { type: "string", default: "3" },
    seed: { type: "string", default: `${Date.now() % 1000}` },
  },
});
const seed = Number(values.seed);
const rounds = Number(values.rounds);
const interfaces = (values.via ?? Object.keys(INTERFACES)) as Interface[];
const EVERYDAY = ["record", "review", "summary", "top", "search"];
const sandbox = await Sandbox.start();
Object.assign(sandbox.env, { PI_AGENT_VENT_MAX_PER_SESSION: "0", PI_AGENT_VENT_MAX_PER_10MIN: "0" });

const distinct = (vents: number): Shape => ({ vents, groups: "distinct", projects: 1 });
const figure = (value: number): string =>
  (Number.isNaN(value) ? "-" : value.toFixed(value < 1 ? 3 : value < 10 ? 2 : 0)).padStart(6);
const cells = ({ first, later, memory }: Measurement): string => [first, later, memory].map(figure).join(" ");

async function table(shape: Shape, names: string[], calls: Calls): Promise<void> {
  const bench = new Workbench(sandbox, shape, seed);
  const size = `${(bench.bytes / 1e6).toFixed(2)} MB, baseline ${bench.baselineMs().toFixed(1)} ms`;
  console.log(`\n${shape.vents} vents, ${shape.groups} groups, ${shape.projects} project(s): ${size}`);
  console.log(
    `${"".padEnd(21)}${interfaces.map((via) => `${via}: first  later memory`.padStart(27)).join("")}  held ms`,
  );
  for (const action of ACTIONS) {
    const name = wordsOf(action).join(" ");
    if (!names.includes(name) || values.action?.includes(name) === false) continue;
    let row = name.padEnd(21);
    let held = Number.NaN;
    for (const via of interfaces) {
      const isOffered = isAllowed(action, { via, role: via === "tool" || via === "mcp" ? "agent" : "person" });
      const measured = isOffered
        ? await bench.measure(name, via, name === "regroup" ? { ...calls, later: 1 } : calls)
        : undefined;
      if (via === "tool" && measured) held = measured.held;
      row += (measured ? cells(measured) : "").padStart(27);
    }
    console.log(`${row}   ${figure(held)}`);
  }
}

/** The two take turns, so that a change in the machine's load hits both. */
async function compare(
  title: string,
  runs: number,
  ours: () => Promise<number>,
  bare: () => Promise<number>,
): Promise<void> {
  const pairs: [number, number][] = [];
  for (let turn = 0; turn < runs; turn++) pairs.push([await ours(), await bare()]);
  const [a, b] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
  console.log(`${title}: ${a.toFixed(0)} ms against ${b.toFixed(0)} ms, ${(a / b).toFixed(2)} times`);
}

async function piStart(extensions: string[]): Promise<number> {
  sandbox.extensions = extensions;
  const [ms, pi] = await timed(async () => {
    const started = new Rpc(sandbox);
    await started.ready();
    return started;
  });
  await pi.close();
  return ms;
}

const PARTS: Record<string, () => Promise<void>> = {
  actions: () =>
    table(
      distinct(5000),
      ACTIONS.map((action) => wordsOf(action).join(" ")).filter((name) => !TIMED_ELSEWHERE.includes(name)),
      { later: 5, rounds: 1 },
    ),

  async sizes() {
    for (const vents of values.vents?.map(Number) ?? [50, 5000, 100_000]) {
      for (const groups of ["few", "distinct"] as const) {
        for (const projects of [1, 25]) await table({ vents, groups, projects }, EVERYDAY, { later: 9, rounds });
      }
    }
  },

  async scaling() {
    console.log("\nFirst slash command at 50,000 vents, in times that at 5,000, and its peak memory");
    const names = ["regroup", "import", "export", "retention preview", "retention archive", "retention restore"];
    const small = new Map<string, number>();
    for (const vents of [5000, 50_000]) {
      const bench = new Workbench(sandbox, distinct(vents), seed);
      for (const name of names.filter((each) => values.action?.includes(each) ?? true)) {
        const { firstMs: ms, memory } = await bench.measure(name, "slash", { later: 0, rounds: 1 });
        if (small.has(name))
          console.log(
            `${name.padEnd(21)}${figure(ms / (small.get(name) as number))} ${figure(memory)}   (${ms.toFixed(0)} ms)`,
          );
        small.set(name, ms);
      }
    }
  },

  async start() {
    console.log("");
    for (const vents of [100_000, 50]) {
      new Workbench(sandbox, distinct(vents), seed).reset();
      await compare(
        `Pi's start with and without us, ${vents} vents`,
        21,
        () => piStart([ROOT]),
        () => piStart([]),
      );
    }
    const corpus = new Corpus(seed);
    const record = async (): Promise<number> => (await timed(() => sandbox.cli("record", corpus.sentence())))[0];
    const bare = async (): Promise<number> =>
      (await timed(() => run(process.execPath, ["-e", "0"], { env: sandbox.env })))[0];
    await compare("agent-vent record on that store and node -e 0", 31, record, bare);
  },

  async inbox() {
    new Workbench(sandbox, distinct(20_500), seed).reset();
    const keyLog = join(sandbox.home, "keys");
    sandbox.extensions = [ROOT, PROBE];
    sandbox.env.PROBE_KEY_LOG = keyLog;
    const terminal = await Terminal.open(sandbox, 160, 45);
    delete sandbox.env.PROBE_KEY_LOG;
    await terminal.submit("/agent_vent inbox state=all");
    console.log(
      `\nInbox, ${/of ([\d,]+)/.exec(await terminal.waitFor("q quit"))?.[1]} groups: ms from a key press to its redraw`,
    );
    for (const keys of [["Down"], ["PageDown"], ["End", "Home"], ["r", "u"]]) {
      await sleep(1500);
      rmSync(keyLog, { force: true });
      for (let press = 0; press < 30; press++) {
        await terminal.press(keys[press % keys.length] as string);
        await sleep(100);
      }
      const times = readFileSync(keyLog, "utf8").trim().split("\n").slice(1).map(Number);
      console.log(`${keys.join(", ").padEnd(21)}median ${figure(median(times))}, worst ${figure(Math.max(...times))}`);
    }
    await terminal.close();
  },
};

try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, seed ${seed}`);
  console.log(
    "Times are multiples of the baseline. Memory is the peak above an idle process, in multiples of the store's size.",
  );
  for (const [name, part] of Object.entries(PARTS))
    if (positionals.length === 0 || positionals.includes(name)) await part();
} finally {
  sandbox.close();
}
