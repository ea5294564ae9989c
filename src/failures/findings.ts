import { createHash } from "node:crypto";
import { clean, clip } from "../membrane/text.ts";
import { paced } from "../support/pace.ts";
import { type Call, commandOf, subjectOf } from "./command.ts";
import { MAX_PATH } from "./logs/log-files.ts";
import { edges } from "./output.ts";
import type { Diagnosis } from "./signature.ts";

export interface Finding {
  /** Eight hex digits, the same for the same signature in every scan. */
  id: string;
  tool: string;
  signature: string;
  count: number;
  sessions: number;
  retries: number;
  seconds: number;
  firstSeen: string;
  lastSeen: string;
  agents: string[];
  /** Most hit first. */
  cwds: string[];
  example: { call: string; output: string };
  workedNext?: string;
}

export interface Sighting {
  call: Call;
  diagnosis: Diagnosis;
  at: number;
  seconds: number;
  agent: string;
  session: string;
  cwd: string | undefined;
}

const MAX_CWDS = 20;
const MAX_CALL = 200;
const MAX_OUTPUT = 300;
/** Each of these costs as much as half a session. */
const HEAVY_REPEATS = 5;
const HEAVY_SECONDS = 300;

/** One wall over all sessions. */
class Wall {
  readonly hits = new Map<string, Hit>();
  readonly cwds = new Map<string, number>();
  readonly agents = new Set<string>();
  firstSeen = Number.POSITIVE_INFINITY;
  lastSeen = Number.NEGATIVE_INFINITY;
  tool = "";
  example = { call: "", output: "" };
  workedNext: string | undefined;

  show({ call, diagnosis }: Sighting): void {
    this.tool = clean(call.tool, MAX_CALL);
    this.example = { call: describe(call), output: excerpt(diagnosis) };
  }
}

/** One wall in one session. */
export class Hit {
  count = 0;
  retries = 0;
  seconds = 0;

  addRetry(seconds: number): void {
    this.retries++;
    this.seconds += seconds;
  }

  /** One for being hit, and less than one more for its cost: no session, however bad, outweighs two others. */
  get weight(): number {
    const cost = (this.count - 1 + this.retries) / HEAVY_REPEATS + this.seconds / HEAVY_SECONDS;
    return 1 + cost / (1 + cost);
  }
}

export class Findings {
  noise = 0;
  readonly #seen = new Set<string>();
  readonly #walls = new Map<string, Wall>();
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

  add(sighting: Sighting): Hit {
    const { diagnosis, at, session, cwd } = sighting;
    const wall = this.#walls.get(diagnosis.signature) ?? new Wall();
    if (wall.hits.size === 0) {
      this.#walls.set(detached(diagnosis.signature), wall);
      wall.show(sighting);
    }
    if (at < wall.firstSeen) wall.firstSeen = at;
    if (at > wall.lastSeen) wall.lastSeen = at;
    if (typeof cwd === "string") wall.cwds.set(cwd, (wall.cwds.get(cwd) ?? 0) + 1);
    wall.agents.add(sighting.agent);

    const hit = wall.hits.get(session) ?? new Hit();
    wall.hits.set(session, hit);
    hit.count++;
    hit.seconds += sighting.seconds;
    return hit;
  }

  /** Keeps the first way round a wall, with the failure that it answers as the example. */
  addWayRound(sighting: Sighting, calls: Call[]): void {
    const wall = this.#walls.get(sighting.diagnosis.signature);
    if (!wall || wall.workedNext || calls.length === 0) return;
    wall.workedNext = calls.map(describe).join(", then ");
    wall.show(sighting);
  }

  async ranked(): Promise<Finding[]> {
    const scored: { finding: Finding; score: number }[] = [];
    await paced([...this.#walls], ([signature, wall]) => {
      scored.push({ finding: findingOf(signature, wall), score: total(wall, "weight") });
    });
    return scored
      .sort((a, b) => b.score - a.score || (a.finding.id < b.finding.id ? -1 : 1))
      .map(({ finding }) => finding);
  }
}

function findingOf(signature: string, wall: Wall): Finding {
  return {
    id: createHash("sha256").update(signature).digest("hex").slice(0, 8),
    tool: wall.tool,
    signature,
    count: total(wall, "count"),
    sessions: wall.hits.size,
    retries: total(wall, "retries"),
    seconds: Math.round(total(wall, "seconds")),
    firstSeen: new Date(wall.firstSeen).toJSON() ?? "",
    lastSeen: new Date(wall.lastSeen).toJSON() ?? "",
    agents: [...wall.agents].sort(),
    cwds: [...wall.cwds]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_CWDS)
      .map(([cwd]) => clean(cwd, MAX_PATH)),
    example: wall.example,
    ...(wall.workedNext && { workedNext: wall.workedNext }),
  };
}

function total(wall: Wall, measure: "count" | "retries" | "seconds" | "weight"): number {
  let sum = 0;
  for (const hit of wall.hits.values()) sum += hit[measure];
  return sum;
}

function describe(call: Call): string {
  return detached(clean(edges(commandOf(call) || `${call.tool} ${subjectOf(call)}`), MAX_CALL));
}

/** The output from its start or, if that would hide the cause, from the cause on. */
function excerpt({ text, line }: Diagnosis): string {
  const whole = clean(text, text.length * 2);
  const cause = clean(line, MAX_OUTPUT);
  const at = whole.indexOf(cause.slice(0, -1));
  return detached(clip(at > 0 && at + cause.length >= MAX_OUTPUT ? `…${whole.slice(at)}` : whole || cause, MAX_OUTPUT));
}

/** A copy, since a slice of a string keeps the whole string in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}
