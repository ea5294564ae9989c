// Checks that ten times the input takes at most twelve times as long. See docs/performance.md.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { show } from "../src/actions/look/review.ts";
import { top } from "../src/actions/look/top.ts";
import { importLog } from "../src/actions/maintain/import.ts";
import { DAY, isoTime } from "../src/support/time.ts";
import { Corpus } from "./bench/corpus.ts";
import { Person } from "./support/person.ts";
import { mustRun } from "./support/run.ts";

const [SMALL, LARGE] = [2000, 20_000];
const GOAL = 12;
const ROUNDS = 3;

/** Writes an input of this size into an empty folder, and returns the work to time. */
type Case = (size: number, folder: string) => () => Promise<unknown>;

const keyOf = (number: number): string => `bug:link-${number}`;
const dateOf = (number: number): string => isoTime(Date.now() - 30 * DAY + number * 60_000);

function writeLines(path: string, count: number, lineOf: (number: number) => object): void {
  const lines = Array.from({ length: count }, (_, number) => `${JSON.stringify(lineOf(number))}\n`);
  writeFileSync(path, lines.join(""), { mode: 0o600 });
}

/** Each group is merged into the next. `linkAt` says which link of the chain each merge makes. */
function mergeChain(linkAt: (merge: number, size: number) => number): Case {
  return (size, folder) => {
    writeLines(join(folder, "vents.jsonl"), size + 1, (number) => ({
      id: `vent-${number}`,
      createdAt: dateOf(number),
      recurrenceKey: keyOf(number),
      summary: `Link ${number} is broken`,
    }));
    writeLines(join(folder, "curation-events.jsonl"), size, (number) => ({
      id: `merge-${number}`,
      createdAt: dateOf(number),
      action: "merge",
      sourceRecurrenceKey: keyOf(linkAt(number, size)),
      targetRecurrenceKey: keyOf(linkAt(number, size) + 1),
    }));
    return async () => {
      const person = new Person(folder);
      const { groups } = await person.call(top, {});
      if (groups[0]?.count !== size + 1) throw new Error("The merges did not make one group.");
      await person.call(show, { id: keyOf(0) });
    };
  };
}

const peerImport: Case = (size, folder) => {
  const corpus = new Corpus(1);
  const path = join(folder, ".papercuts.jsonl");
  writeLines(path, size, (number) => ({
    kind: "cut",
    id: `pc_${number}`,
    ts: dateOf(number),
    text: corpus.sentence(),
  }));
  return async () => {
    const person = new Person(join(folder, "store"));
    await person.call(importLog, { path }, folder);
    if ((await person.db.read(({ ventCount }) => ventCount)) !== size) throw new Error("Entries were left out.");
  };
};

const CASES: Record<string, Case> = {
  "A chain of merges, made from its start": mergeChain((merge) => merge),
  "A chain of merges, made from its end": mergeChain((merge, size) => size - 1 - merge),
  "An import of peer entries": peerImport,
};

/** CPU time, which other programs on the machine disturb less than they do the clock. */
async function cpuMs(prepare: Case, size: number): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), "vent-growth-"));
  try {
    const work = prepare(size, folder);
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each round has a process of its own, as a command has. */
async function leastCpuMs(name: string, size: number): Promise<number> {
  const args = [...process.execArgv, import.meta.filename, name, `${size}`];
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(Number(await mustRun(process.execPath, args)));
  return Math.min(...times);
}

const [caseName, size] = process.argv.slice(2);
if (caseName) console.log(await cpuMs(CASES[caseName] as Case, Number(size)));
else {
  console.log(`CPU time for ${LARGE} against ${SMALL}, each the least of ${ROUNDS} rounds. The goal is ${GOAL} times.`);
  for (const name of Object.keys(CASES)) {
    const [small, large] = [await leastCpuMs(name, SMALL), await leastCpuMs(name, LARGE)];
    const times = `${large.toFixed(0)} ms against ${small.toFixed(0)} ms, ${(large / small).toFixed(1)} times`;
    console.log(`${name}: ${times}${large / small > GOAL ? " (over the goal)" : ""}`);
  }
}
