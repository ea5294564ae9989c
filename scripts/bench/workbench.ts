import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Interface } from "../../src/grammar/commands.ts";
import { median } from "../support/median.ts";
import { Person } from "../support/person.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { ARGUMENTS, NEEDS_OWN_VENT } from "./cases.ts";
import { Corpus, type Shape } from "./corpus.ts";
import { type Answer, INTERFACES, type Session } from "./interfaces.ts";

export interface Measurement {
  /** Times the baseline. */
  first: number;
  later: number;
  firstMs: number;
  /** Peak memory above the same process on an empty store, in times the store's size. */
  memory: number;
  held: number;
}

export interface Calls {
  /** How many follow the first in each process. */
  later: number;
  /** How many processes make them. */
  rounds: number;
}

type Round = Record<"baselineMs" | "firstMs" | "laterMs" | "heldMs" | "bytes", number>;

/** One generated store, which every measurement gets a fresh copy of. */
export class Workbench {
  readonly bytes: number;
  private readonly sandbox: Sandbox;
  private readonly corpus: Corpus;
  private readonly original: string;
  private readonly shape: Shape;
  private readonly keys: string[];
  private readonly idle = new Map<Interface, number>();

  constructor(sandbox: Sandbox, shape: Shape, seed: number) {
    this.sandbox = sandbox;
    this.shape = shape;
    this.corpus = new Corpus(seed);
    this.original = join(sandbox.home, "original");
    this.keys = this.corpus.writeStore(this.original, shape, sandbox.cwd);
    const path = join(this.original, "vents.jsonl");
    this.bytes = statSync(path).size;
  }

  baselineMs(): number {
    const script = join(import.meta.dirname, "baseline.ts");
    return Number(execFileSync(process.execPath, ["--no-warnings", script, join(this.original, "vents.jsonl")]));
  }

  reset(): void {
    rmSync(this.sandbox.storeDir, { recursive: true, force: true });
    cpSync(this.original, this.sandbox.storeDir, { recursive: true });
  }

  /**
   * The first call of a new process, and the median of the calls after it. Other programs only ever add time, so each
   * figure and the baseline are the least of their rounds.
   */
  async measure(action: string, via: Interface, calls: Calls): Promise<Measurement> {
    const rounds: Round[] = [];
    while (rounds.length < calls.rounds) rounds.push(await this.round(action, via, calls.later));
    const least = (name: keyof Round): number => Math.min(...rounds.map((round) => round[name]));
    return {
      first: NEEDS_OWN_VENT.includes(action) && via !== "cli" ? Number.NaN : least("firstMs") / least("baselineMs"),
      firstMs: least("firstMs"),
      later: least("laterMs") / least("baselineMs"),
      memory: median(rounds.map(({ bytes }) => bytes)) / this.bytes,
      held: least("heldMs"),
    };
  }

  private async round(action: string, via: Interface, laterCalls: number): Promise<Round> {
    const otherStore = join(this.sandbox.home, "other");
    if (action === "import") this.corpus.writeStore(otherStore, this.shape, this.sandbox.cwd);
    const idle = await this.idleBytes(via);
    this.reset();
    // Measured anew each time, since a shared machine changes speed from minute to minute.
    const baselineMs = this.baselineMs();
    const keys = this.keys.values();
    const answers: Answer[] = [];
    const peak = await this.peakBytes(via, async (session) => {
      const person = new Person(this.sandbox.storeDir);
      const stage = { corpus: this.corpus, person, session, otherStore, key: () => keys.next().value as string };
      for (let turn = 0; turn <= (via === "cli" ? 0 : laterCalls); turn++) {
        const answer = await session.call([...action.split(" "), ...((await ARGUMENTS[action]?.(stage)) ?? [])]);
        if (answer.isError) throw new Error(`${action} failed through ${via}: ${answer.text}`);
        answers.push(answer);
      }
    });
    const [firstMs = Number.NaN, ...later] = answers.map(({ ms }) => ms);
    const heldMs = Math.max(...answers.map(({ held }) => held ?? Number.NaN));
    return { baselineMs, firstMs, laterMs: median(later), heldMs, bytes: Math.max(0, peak - idle) };
  }

  private async idleBytes(via: Interface): Promise<number> {
    if (!this.idle.has(via)) {
      rmSync(this.sandbox.storeDir, { recursive: true, force: true });
      const calls = Array.from({ length: via === "cli" ? 1 : 8 });
      const peak = await this.peakBytes(via, async (session) => {
        for (const _ of calls) await session.call(["path"]);
      });
      this.idle.set(via, peak);
    }
    return this.idle.get(via) as number;
  }

  private async peakBytes(via: Interface, work: (session: Session) => Promise<void>): Promise<number> {
    const { home, env } = this.sandbox;
    const [hook, report] = [join(home, "peak.cjs"), join(home, "peak")];
    // Not maxRSS: on Linux a child starts with its parent's.
    const peak = `/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]`;
    writeFileSync(
      hook,
      `const fs = require("fs"); process.on("exit", () => fs.writeFileSync(${JSON.stringify(report)}, ${peak}))`,
    );
    env.NODE_OPTIONS = `--require ${hook}`;
    const session = await INTERFACES[via](this.sandbox);
    try {
      await work(session);
    } finally {
      await session.close();
      delete env.NODE_OPTIONS;
    }
    return Number(readFileSync(report, "utf8")) * 1024;
  }
}
