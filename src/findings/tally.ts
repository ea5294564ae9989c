import type { Call } from "../agents/log-format.ts";
import { clean, clip } from "../membrane/text.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { sha256 } from "../support/hash.ts";
import { commandOf, subjectOf } from "./command.ts";
import { MAX_PATH } from "./logs/log-files.ts";
import { edges } from "./output.ts";
import type { Diagnosis } from "./signature.ts";

/** What a scan has found so far, over all its logs. */
export class Findings {
  noise = 0;
  readonly #seen = new Set<string>();
  readonly #walls = new Map<string, SignatureTally>();
  readonly #since: number | undefined;

  constructor(since: number | undefined) {
    this.#since = since;
  }

  get failures(): number {
    return this.#seen.size;
  }

  /** Counts a failure, unless it is too old or a copy of one already counted. */
  admit(key: string, at: number): boolean {
    if (this.#seen.has(key) || (this.#since !== undefined && at < this.#since)) return false;
    this.#seen.add(key);
    return true;
  }

  add(sighting: Sighting): SignatureTally {
    const wall = getOrCreate(this.#walls, sighting.diagnosis.signature, () => new SignatureTally(sighting));
    wall.add(sighting);
    return wall;
  }

  /** Heaviest first. Equals stay in the order they were found in. */
  async ranked(): Promise<Finding[]> {
    const weighed: { finding: Finding; weight: number }[] = [];
    await forEachYielding([...this.#walls.values()], (wall) =>
      weighed.push({ finding: wall.toFinding(), weight: wall.weight }),
    );
    return weighed.sort((a, b) => b.weight - a.weight).map(({ finding }) => finding);
  }
}

export interface Finding {
  /** Eight hex digits, the same for the same signature in every scan. */
  id: string;
  tool: string;
  signature: string;
  /** The cause and its subject, for a person. */
  title: string;
  /** What worked instead, when several sessions agree. */
  correction?: string;
  /** The line of an instruction file that tells agents to do the failing thing. `file` is relative to `root`. */
  cause?: { file: string; line: number; text: string; root: string };
  /** A sentence ready to approve as a workaround. */
  rule?: string;
  /** The group that holds its signature, if any, and that group's state. */
  recurrenceKey?: string;
  state?: string;
  count: number;
  sessions: number;
  retries: number;
  seconds: number;
  /** ISO times; empty if the logs give none. */
  firstSeen: string;
  lastSeen: string;
  agents: string[];
  /** Most hit first. */
  cwds: string[];
  example: { call: string; output: string };
  /** What worked after the example failed. */
  workedNext?: string;
}

/** One failure that is friction. */
export interface Sighting {
  call: Call;
  diagnosis: Diagnosis;
  at: number;
  seconds: number;
  agent: string;
  session: string;
  cwd: string | undefined;
}

interface Cost {
  count: number;
  retries: number;
  seconds: number;
}

const MAX_CWDS = 20;
const MAX_CALL = 200;
const MAX_OUTPUT = 300;
/** Either of these in one session weighs half as much as a further session. */
const HEAVY_REPEATS = 5;
const HEAVY_SECONDS = 300;
/** Following a failure to its retry is the dearest part of a scan, so a common wall is sampled. */
const ALWAYS_FOLLOWED = 20;
const THEN_ONE_IN = 11;

/** All the sightings of one signature. It keeps sums and one example, never the sightings themselves. */
export class SignatureTally {
  readonly signature: string;
  readonly #costs = new Map<string, Cost>();
  readonly #cwds = new Map<string, number>();
  /** What came after the sightings that were followed. */
  readonly #followed: Cost = { count: 0, retries: 0, seconds: 0 };
  #count = 0;
  #agents: string[] = [];
  #firstSeen = Number.POSITIVE_INFINITY;
  #lastSeen = Number.NEGATIVE_INFINITY;
  #shown: Pick<Finding, "tool" | "example" | "workedNext">;

  constructor(first: Sighting) {
    this.signature = detached(first.diagnosis.signature);
    this.#shown = exampleOf(first);
  }

  get hasWayRound(): boolean {
    return this.#shown.workedNext !== undefined;
  }

  /** One for each session hit, and less than one more for its cost: no session, however bad, outweighs two others. */
  get weight(): number {
    return this.#sum(({ count, retries, seconds }) => {
      const cost = (count - 1 + retries) / HEAVY_REPEATS + seconds / HEAVY_SECONDS;
      return 1 + cost / (1 + cost);
    });
  }

  add({ at, seconds, agent, session, cwd }: Sighting): void {
    if (at < this.#firstSeen) this.#firstSeen = at;
    if (at > this.#lastSeen) this.#lastSeen = at;
    if (typeof cwd === "string") this.#cwds.set(cwd, (this.#cwds.get(cwd) ?? 0) + 1);
    if (!this.#agents.includes(agent)) this.#agents = this.#agents.concat(agent).sort();
    const cost = this.#costIn(session);
    cost.count++;
    cost.seconds += seconds;
    this.#count++;
  }

  /** Whether to follow the latest sighting. One that is not followed is charged the average of those that were. */
  samples({ session }: Sighting): boolean {
    const followed = this.#followed;
    if (this.#count <= ALWAYS_FOLLOWED || this.#count % THEN_ONE_IN === 0) {
      followed.count++;
      return true;
    }
    const cost = this.#costIn(session);
    cost.retries += followed.retries / followed.count;
    cost.seconds += followed.seconds / followed.count;
    return false;
  }

  addRetry({ session }: Sighting, seconds: number): void {
    for (const cost of [this.#costIn(session), this.#followed]) {
      cost.retries++;
      cost.seconds += seconds;
    }
  }

  addWayRound(sighting: Sighting, calls: Call[]): void {
    this.#shown = { ...exampleOf(sighting), workedNext: calls.map(describe).join(", then ") };
  }

  toFinding(): Finding {
    return {
      id: sha256(this.signature).slice(0, 8),
      signature: this.signature,
      title: this.signature,
      count: this.#count,
      sessions: this.#costs.size,
      retries: Math.round(this.#sum(({ retries }) => retries)),
      seconds: Math.round(this.#sum(({ seconds }) => seconds)),
      firstSeen: new Date(this.#firstSeen).toJSON() ?? "",
      lastSeen: new Date(this.#lastSeen).toJSON() ?? "",
      agents: this.#agents,
      cwds: [...this.#cwds]
        .sort((a, b) => b[1] - a[1])
        .slice(0, MAX_CWDS)
        .map(([cwd]) => clean(cwd, MAX_PATH)),
      ...this.#shown,
    };
  }

  #costIn(session: string): Cost {
    return getOrCreate(this.#costs, session, () => ({ count: 0, retries: 0, seconds: 0 }));
  }

  #sum(measure: (cost: Cost) => number): number {
    return [...this.#costs.values()].reduce((sum, cost) => sum + measure(cost), 0);
  }
}

function exampleOf({ call, diagnosis }: Sighting): Pick<Finding, "tool" | "example"> {
  return { tool: clean(call.tool, MAX_CALL), example: { call: describe(call), output: excerpt(diagnosis) } };
}

function describe(call: Call): string {
  return detached(clean(edges(commandOf(call) || `${call.tool} ${subjectOf(call)}`), MAX_CALL));
}

/** The output from its start or, if that would hide the cause, from the cause on. */
function excerpt({ text, line }: Diagnosis): string {
  const whole = clean(text, Number.POSITIVE_INFINITY);
  const cause = clean(line, MAX_OUTPUT);
  const at = whole.indexOf(cause.slice(0, -1));
  return detached(clip(at > 0 && at + cause.length >= MAX_OUTPUT ? `…${whole.slice(at)}` : whole || cause, MAX_OUTPUT));
}

/** A copy, since a slice of a string keeps the whole string in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}
