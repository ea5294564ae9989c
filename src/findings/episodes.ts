import type { Call, CallEvent, Failure, LogEvent, ResultEvent } from "../agents/log-format.ts";
import { countShared } from "../model/signatures.ts";
import { baseName, commandOf, stepsOf, subjectOf, toolName } from "./command.ts";
import type { Listener, LogReader } from "./logs/log-reader.ts";
import { diagnose } from "./signature.ts";
import type { Findings, Sighting, SignatureTally } from "./tally.ts";

/** A call not tried again within this many lines with calls was given up on. */
const TURNS_FOLLOWED = 4;
const MAX_OPEN = 8;
/** A longer gap between two lines is a person who stepped away. */
const MAX_GAP_SECONDS = 120;
const MAX_CALL_SECONDS = 600;

/** From a failure to the next try. */
interface Episode {
  wall: SignatureTally;
  sighting: Sighting;
  aim: Aim;
  /** The lines with calls since, and the calls of those that were parsed. */
  turns: number;
  calls: Call[];
}

/** Turns the failures of one log into sightings of walls, and follows each to measure what it cost. */
export class Episodes implements Listener {
  hasFailures = false;
  /** Episodes whose next try may be a way round, by that try's call id. */
  readonly awaited = new Map<string, Episode>();
  #open: Episode[] = [];
  readonly #reader: LogReader;
  readonly #findings: Findings;
  readonly #path: string;

  constructor(reader: LogReader, findings: Findings, path: string) {
    this.#reader = reader;
    this.#findings = findings;
    this.#path = path;
  }

  get sessionId(): string {
    return String(this.#reader.session.id ?? this.#path);
  }

  get wantsCalls(): boolean {
    return this.#open.length > 0;
  }

  wants(line: Buffer): boolean {
    this.#open = this.#open.filter((episode) => episode.turns++ < TURNS_FOLLOWED);
    // Another tool's call matters only as the one step before a try that may be the first way round.
    return this.#open.some(
      ({ wall, sighting, turns }) => (turns === 1 && !wall.hasWayRound) || line.includes(`${sighting.call.tool}"`),
    );
  }

  hear(event: LogEvent): void {
    if (event.kind === "call") {
      this.#open = this.#open.filter((episode) => !this.#ends(episode, event));
      return;
    }
    const episode = this.awaited.get(event.id);
    this.awaited.delete(event.id);
    if (event.failure) this.#failed(event, event.failure);
    else episode?.wall.addWayRound(episode.sighting, wayRound(episode));
  }

  #ends(episode: Episode, call: CallEvent): boolean {
    const { wall, sighting, aim, calls } = episode;
    calls.push(call);
    if (!isRetry(aim, call)) return false;
    wall.addRetry(sighting, secondsBetween(sighting.at, call.at, MAX_GAP_SECONDS));
    if (!wall.hasWayRound && this.awaited.size < MAX_OPEN && wayRound(episode).length > 0) {
      this.awaited.set(call.id, episode);
    }
    return true;
  }

  #failed({ id, at }: ResultEvent, failure: Failure): void {
    if (!this.#findings.admit(failure.key, at)) return;
    this.hasFailures = true;

    let call: Call & { at?: number } = failure.call ?? { tool: "unknown", input: undefined };
    const diagnosis = diagnose(failure.output, () => {
      if (call.input === undefined) call = this.#reader.findCall(id) ?? call;
      return call;
    });
    if (!diagnosis) {
      this.#findings.noise++;
      return;
    }
    const sighting: Sighting = {
      call,
      diagnosis,
      at,
      seconds: Math.min(Number(failure.seconds), MAX_CALL_SECONDS) || secondsBetween(call.at, at, MAX_CALL_SECONDS),
      agent: this.#reader.agent?.name ?? "",
      session: this.sessionId,
      cwd: failure.cwd ?? this.#reader.session.cwd,
    };
    const wall = this.#findings.add(sighting);
    // The same wall again takes the episode over, so that no retry is counted twice.
    this.#open = this.#open.filter((episode) => episode.wall !== wall).slice(1 - MAX_OPEN);
    if (wall.samples(sighting)) this.#open.push({ wall, sighting, aim: aimOf(call), turns: 0, calls: [] });
  }
}

/** The calls that made the difference: a changed try, or the one step before an unchanged try and that try. */
function wayRound({ sighting, turns, calls }: Episode): Call[] {
  const changed = calls.slice(-1).filter((retry) => subjectOf(retry) !== subjectOf(sighting.call));
  return changed.length === 0 && turns <= 2 && calls.length === 2 ? calls : changed;
}

function secondsBetween(from: number | undefined, to: number, limit: number): number {
  return Math.min(Math.max((to - (from ?? to)) / 1000, 0), limit) || 0;
}

// Whether a later call is another try at what a failed call set out to do.
const MAX_SUBJECT = 500;
/** Programs that only look around: running one is no way round a wall. */
const LOOKS = /^(?:ls|cat|head|tail|which|type|command|find|pwd|man)$/;

export interface Aim {
  tool: string;
  program?: string;
  /** A command's arguments, or the words of a file's or another subject's name. */
  words: Set<string>;
}

export function aimOf(call: Call): Aim {
  const tool = toolName(call.tool);
  const command = commandOf(call);
  if (command !== undefined) {
    const steps = stepsOf(command);
    const program = steps[0]?.[0];
    const words = new Set<string>();
    for (const step of steps) for (const word of step) if (word !== program && word !== "2>&1") words.add(word);
    return { tool, program, words };
  }
  const name = baseName(subjectOf(call).slice(0, MAX_SUBJECT)).replace(/(?<=.)\.\w+$/, "");
  return { tool, words: new Set(name.split(/[\s"{}[\]:,]+/).filter(Boolean)) };
}

export function isRetry(failed: Aim, call: Call): boolean {
  if (failed.tool !== toolName(call.tool)) return false;
  const next = aimOf(call);
  const shared = countShared(failed.words, next.words);
  if (failed.program === next.program) return shared >= (failed.words.size + next.words.size) / 4;
  // `pnpm test`, then `npm test`.
  return shared > failed.words.size / 2 && !LOOKS.test(next.program ?? "");
}
