// Turns one log's events into failures, and follows each to its retry to see what it cost and what got through.
import type { Call, CallEvent, LogEvent, ResultEvent } from "../../agents/log-format.ts";
import { clean, clip } from "../../membrane/text.ts";
import { optionalPath } from "../../model/vent-record.ts";
import { unique } from "../../support/collections.ts";
import { sha256 } from "../../support/hash.ts";
import { memoize } from "../../support/memoize.ts";
import { commandOf, resolvePath, subjectOf } from "../command.ts";
import { Attempt, type Vote } from "../corrections.ts";
import { type Diagnosis, diagnose } from "../diagnose.ts";
import { KINDS } from "../kinds.ts";
import { edges } from "../output.ts";
import type { Problem } from "../problem.ts";
import { signatureOf } from "../signature.ts";
import type { Listener, LogReader } from "./log-reader.ts";

export interface Example {
  tool: string;
  call: string;
  output: string;
  /** The call that succeeded afterwards. */
  workedNext?: string;
}

/** A failure as the cache holds it, with all its text redacted. One with no problems is noise. */
export interface LoggedFailure {
  key: string;
  /** Epoch milliseconds; 0 if the log gives no time. */
  at: number;
  problems?: Problem[];
  message?: string;
  /** Where it ran, if that is not where the session started. */
  cwd?: string;
  seconds?: number;
  /** What came after it. If a log has one problem many times, only a sample of them is followed. */
  followed?: { retrySeconds?: number; votes?: Vote[]; isMendedByEdit?: boolean };
  example?: Example;
}

/** A failure that is being followed to its retry. */
interface Episode {
  failure: LoggedFailure & Required<Pick<LoggedFailure, "followed">>;
  call: Call;
  diagnosis: Diagnosis;
  attempt: Attempt;
  /** How many log lines with calls have come since. */
  turns: number;
  /** The calls on those lines that were parsed. */
  calls: Call[];
  votes?: Vote[];
}

/** A failure that a later result may report a second time. */
interface Repeatable {
  failure: LoggedFailure;
  /** The line of its diagnosis, by which the repeat is recognised. */
  line: string | undefined;
  turns: number;
}

/** A call not tried again within this many turns was given up on. */
const TURNS_FOLLOWED = 5;
/** The first few failures with one problem are followed, and then a sample. */
const ALWAYS_FOLLOWED = 3;
/** A prime, so that the sample does not fall into step with a loop. */
const THEN_ONE_IN = 11;
const MAX_OPEN = 8;
/** A retry with no result after this many turns from the failure will never get one. */
const TURNS_AWAITED = 2 * TURNS_FOLLOWED + 1;
/** A longer gap between two lines is a person who stepped away. */
const MAX_GAP_SECONDS = 120;
const MAX_CALL_SECONDS = 600;
const EDIT_TOOL = /edit$|^apply_patch$/i;
const KEY_LENGTH = 12;
const MAX_CALL = 200;
const MAX_OUTPUT = 300;
const CALLS_SAMPLED = 8;
const PATHS_SAMPLED = 3;
/** A path with a folder and an extension: `src/main.go`. */
const FILE_IN_FOLDER = /(?<![\w./\\@-])(?:\w:)?[\w./\\@-]*[/\\][\w.-]+\.\w+/;

const cleanPath = memoize((path) => optionalPath(resolvePath(path)) ?? "");

export class FailureRecorder implements Listener {
  readonly failures: LoggedFailure[];
  /** A few files that the session touched, by which a checkout of its project can be recognised. */
  readonly paths: string[] = [];
  hasCalls = false;
  /** Episodes whose retry is running, by that retry's id. */
  readonly awaited = new Map<string, Episode>();
  /** Episodes with no retry yet. */
  private open: Episode[] = [];
  private repeatable: Repeatable[] = [];
  private callsToSample: number;
  private readonly timesSeen = new Map<string, number>();
  private readonly reader: LogReader;

  /** `earlier` is given when a log is read on from where an earlier scan stopped. */
  constructor(reader: LogReader, earlier?: LoggedFailure[]) {
    this.reader = reader;
    this.failures = earlier ?? [];
    this.callsToSample = earlier ? 0 : CALLS_SAMPLED;
    for (const { problems = [] } of this.failures) this.count(problems);
  }

  get wantsCalls(): boolean {
    return this.open.length + this.repeatable.length + this.awaited.size + this.callsToSample > 0;
  }

  wants(line: Buffer): boolean {
    this.startTurn();
    if (this.callsToSample > 0) {
      this.callsToSample--;
      return true;
    }
    // The first call after a failure may be the one step that lets an unchanged retry succeed.
    return this.open.some(
      ({ turns, attempt }) => turns === 1 || attempt.needles.some((needle) => line.includes(needle)),
    );
  }

  hear(event: LogEvent): void {
    this.hasCalls = true;
    if (event.kind === "call") this.hearCall(event);
    else this.hearResult(event);
  }

  /** Counts one more line with calls, and forgets whatever has waited too long. */
  private startTurn(): void {
    for (const waiting of [...this.open, ...this.repeatable, ...this.awaited.values()]) waiting.turns++;
    this.open = this.open.filter(({ turns }) => turns <= TURNS_FOLLOWED);
    this.repeatable = this.repeatable.filter(({ turns }) => turns <= TURNS_FOLLOWED);
    for (const [id, { turns }] of this.awaited) if (turns > TURNS_AWAITED) this.awaited.delete(id);
  }

  private hearCall(call: CallEvent): void {
    if (this.callsToSample > 0) this.samplePath(call);
    for (const episode of this.open) {
      episode.votes = episode.attempt.changesIn(call, episode.calls);
      episode.calls.push(call);
      if (!episode.votes) continue;
      episode.failure.followed.retrySeconds = secondsBetween(episode.failure.at, call.at, MAX_GAP_SECONDS);
      this.awaited.set(call.id, episode);
    }
    this.open = this.open.filter(({ votes }) => !votes);
  }

  private samplePath(call: Call): void {
    const path = FILE_IN_FOLDER.exec(subjectOf(call).slice(0, MAX_CALL))?.[0];
    if (path && !this.paths.includes(cleanPath(path))) this.paths.push(cleanPath(path));
    if (this.paths.length >= PATHS_SAMPLED) this.callsToSample = 0;
  }

  private hearResult(result: ResultEvent): void {
    const { id, isError } = result;
    const sessionFolder = cleanPath(this.reader.session.cwd ?? ".");
    const cwd = typeof result.cwd === "string" ? cleanPath(result.cwd) : sessionFolder;
    let call: Call & { at?: number } = result.call ?? { tool: "unknown", input: undefined };
    const diagnosis = diagnose({ ...result, cwd }, () => {
      if (call.input === undefined) call = this.reader.findCall(id) ?? call;
      return call;
    });
    const retried = this.awaited.get(id);
    this.awaited.delete(id);
    if (!isError && !diagnosis) {
      if (retried) noteSuccess(retried);
      return;
    }

    const failure = this.addFailure(result, diagnosis?.line);
    if (!failure || !diagnosis) return;
    const { problems, message } = diagnosis;
    const { kind } = problems[0] as Problem;
    failure.problems = problems;
    failure.message = message;
    failure.cwd = cwd === sessionFolder ? undefined : cwd;
    // A rejected call never ran: its time is the person's.
    failure.seconds = kind === "rejected" ? 0 : Math.round(durationOf(result, call.at));
    const times = this.count(problems);
    if (times === 1 && kind !== "empty-search") failure.example = exampleOf(call, diagnosis);

    // An earlier episode of the same problem ends here, so that no retry is counted twice.
    const others = this.open.filter((episode) => firstSignature(episode.diagnosis) !== firstSignature(diagnosis));
    this.open = others.slice(-(MAX_OPEN - 1));
    const isSampled = times <= ALWAYS_FOLLOWED || times % THEN_ONE_IN === 0;
    if (!isSampled || KINDS[kind].skipsRetries) return;
    const attempt = new Attempt(call, diagnosis, cwd);
    const followed = { votes: redacted(attempt.offered) };
    this.open.push({ failure: Object.assign(failure, { followed }), call, diagnosis, attempt, turns: 0, calls: [] });
  }

  /** Undefined if the result only repeats a failure that is already recorded. */
  private addFailure(result: ResultEvent, line: string | undefined): LoggedFailure | undefined {
    const key = sha256(result.key).slice(0, KEY_LENGTH);
    const earlier = result.mayBeRepeated ? undefined : this.repeatable.find((each) => each.line === line);
    if (earlier) {
      // A copy of the log may hold only the later result, so that one's key is used for both.
      earlier.failure.key = key;
      this.repeatable = this.repeatable.filter((each) => each !== earlier);
      return undefined;
    }
    const failure: LoggedFailure = { key, at: result.at || 0 };
    this.failures.push(failure);
    if (result.mayBeRepeated) this.repeatable.push({ failure, line, turns: 0 });
    return failure;
  }

  /** How many times the rarest of these problems has now been seen. */
  private count(problems: readonly Problem[]): number {
    const counts = problems.map(signatureOf).map((name) => {
      const times = (this.timesSeen.get(name) ?? 0) + 1;
      this.timesSeen.set(name, times);
      return times;
    });
    return Math.min(...counts);
  }
}

function firstSignature({ problems }: Diagnosis): string {
  return signatureOf(problems[0] as Problem);
}

function noteSuccess(episode: Episode): void {
  const { failure, call, diagnosis, calls, votes = [] } = episode;
  failure.followed.votes = redacted(votes) ?? failure.followed.votes;
  if (votes.length === 0 && calls.some(({ tool }) => EDIT_TOOL.test(tool))) failure.followed.isMendedByEdit = true;
  const worked = callsThatWorked(episode);
  if (worked.length === 0) return;
  const example = failure.example ?? exampleOf(call, diagnosis);
  failure.example = { ...example, workedNext: worked.map(describe).join(", then ") };
}

/** The retry, after any calls that prepared for it. None if it is unclear what made the difference. */
function callsThatWorked({ call: failed, calls, votes = [] }: Episode): Call[] {
  const retry = calls.at(-1) as Call;
  const between = calls.slice(0, -1);
  const preparing = between.filter((call) =>
    votes.some(({ kind, to }) => kind === "first" && subjectOf(call).includes(to)),
  );
  if (preparing.length > 0) return [...preparing, retry];
  if (subjectOf(retry) !== subjectOf(failed)) return [retry];
  return between.length === 1 ? calls : [];
}

function redacted(votes: Vote[]): Vote[] | undefined {
  if (votes.length === 0) return undefined;
  return votes.map((vote) => ({ ...vote, from: clean(vote.from, MAX_CALL), to: clean(vote.to, MAX_CALL) }));
}

function exampleOf(call: Call, diagnosis: Diagnosis): Example {
  return { tool: clean(call.tool, MAX_CALL), call: describe(call), output: excerpt(diagnosis) };
}

function describe(call: Call): string {
  return cleanCall(edges(commandOf(call) || `${call.tool} ${subjectOf(call)}`));
}

const cleanCall = memoize((text) => detached(clean(text, MAX_CALL)));
const cleanOutput = memoize((text) => detached(clean(text, MAX_OUTPUT)));

/** The output from its start or, if that would hide the cause, from the cause on. */
function excerpt({ text, line }: Diagnosis): string {
  const at = text.indexOf(line);
  const isCut = at > 0 && at + line.length >= MAX_OUTPUT;
  // Some agents show a command's errors twice.
  const lines = unique((isCut ? text.slice(at) : text || line).split("\n"));
  return clip((isCut ? "…" : "") + cleanOutput(lines.join("\n")), MAX_OUTPUT);
}

/** A copy, since a slice of a string keeps the whole string in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** The time that the log states, or else the time between the call's line and the result's. */
function durationOf({ seconds, at }: ResultEvent, calledAt: number | undefined): number {
  return seconds ? Math.min(seconds, MAX_CALL_SECONDS) : secondsBetween(calledAt, at, MAX_CALL_SECONDS);
}

/** 0 if either time is unknown. */
function secondsBetween(from: number | undefined, to: number, limit: number): number {
  return from && to ? Math.min(Math.max((to - from) / 1000, 0), limit) : 0;
}
