import { type Call, subjectOf } from "./command.ts";
import type { Findings, Hit, Sighting } from "./findings.ts";
import type { CallEvent, Failure, LogEvent, ResultEvent } from "./logs/format.ts";
import type { Listener, LogReader } from "./logs/log-reader.ts";
import { type Aim, aimOf, isRetry } from "./recovery.ts";
import { diagnose } from "./signature.ts";

/** A wall not got round within this many calls was given up on. */
const CALLS_FOLLOWED = 5;
const MAX_OPEN = 8;
/** A longer gap between two lines is a person away from the desk. */
const MAX_GAP_SECONDS = 120;
const MAX_CALL_SECONDS = 600;

/** From a failure to the call that got round it. */
interface Episode {
  hit: Hit;
  sighting: Sighting;
  aim: Aim;
  failedAt: number;
  /** The calls made since. */
  calls: CallEvent[];
  /** The one among them that tries again, until its result is in. */
  retry?: CallEvent;
}

/** Turns the events of one log into hits, and follows each to measure what it cost. */
export class Episodes implements Listener {
  hasFailures = false;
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

  get awaited(): string[] {
    return this.#open.flatMap(({ retry }) => (retry ? [retry.id] : []));
  }

  hear(event: LogEvent): void {
    if (event.kind === "call") this.#called(event);
    else if (event.failure) this.#failed(event, event.failure);
    else this.#succeeded(event);
  }

  #called(call: CallEvent): void {
    this.#open = this.#open.filter(({ calls }) => calls.length < CALLS_FOLLOWED);
    const aim = aimOf(call);
    for (const episode of this.#open) {
      episode.calls.push(call);
      if (episode.retry || !isRetry(episode.aim, aim)) continue;
      episode.retry = call;
      episode.hit.addRetry(secondsBetween(episode.failedAt, call.at, MAX_GAP_SECONDS));
      episode.failedAt = call.at;
    }
  }

  #succeeded({ id }: ResultEvent): void {
    for (const episode of this.#open) {
      if (episode.retry?.id === id) this.#findings.addWayRound(episode.sighting, wayRound(episode));
    }
    this.#open = this.#open.filter(({ retry }) => retry?.id !== id);
  }

  #failed({ id, at }: ResultEvent, failure: Failure): void {
    for (const episode of this.#open) if (episode.retry?.id === id) episode.retry = undefined;
    if (!this.#findings.admit(failure.key, at)) return;
    this.hasFailures = true;

    const logged = failure.call?.input === undefined ? this.#reader.findCall(id) : undefined;
    const call = logged ?? failure.call ?? { tool: "unknown", input: undefined };
    const diagnosis = diagnose({ tool: call.tool, input: call.input, output: failure.output });
    if (!diagnosis) {
      this.#findings.noise++;
      return;
    }
    const sighting: Sighting = {
      call,
      diagnosis,
      at,
      seconds: Math.min(Number(failure.seconds), MAX_CALL_SECONDS) || secondsBetween(logged?.at, at, MAX_CALL_SECONDS),
      agent: this.#reader.format?.agent ?? "",
      session: this.sessionId,
      cwd: failure.cwd ?? this.#reader.session.cwd,
    };
    const hit = this.#findings.add(sighting);
    // The same wall again carries the episode on from here, so that no retry is counted twice.
    const others = this.#open.filter((episode) => episode.hit !== hit).slice(1 - MAX_OPEN);
    this.#open = [...others, { hit, sighting, aim: aimOf(call), failedAt: at, calls: [] }];
  }
}

/** The calls that made the difference: a changed retry, or the one step before an unchanged one. */
function wayRound({ sighting, calls, retry }: Episode): Call[] {
  if (!retry) return [];
  if (subjectOf(retry) !== subjectOf(sighting.call)) return [retry];
  return calls.indexOf(retry) === 1 ? calls.slice(0, 2) : [];
}

function secondsBetween(from: number | undefined, to: number, limit: number): number {
  return Math.min(Math.max((to - (from ?? to)) / 1000, 0), limit) || 0;
}
