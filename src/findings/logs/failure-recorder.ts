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
  /** What worked after it failed. */
  workedNext?: string;
}

/** All its text is redacted. One with no problems is noise. */
export interface LoggedFailure {
  key: string;
  /** Epoch milliseconds; 0 if the log gives no time. */
  at: number;
  problems?: Problem[];
  message?: string;
  /** Where it ran, if that is not where the session started. */
  cwd?: string;
  seconds?: number;
  /** Of a problem that a log has many times, only a sample is followed. */
  followed?: { retrySeconds?: number; votes?: Vote[]; isMendedByEdit?: boolean };
  example?: Example;
}

/** From a failure to the next try. */
interface Episode {
  failure: LoggedFailure & Required<Pick<LoggedFailure, "followed">>;
  call: Call;
  diagnosis: Diagnosis;
  attempt: Attempt;
  /** The lines with calls since, and the calls of those that were parsed. */
  turns: number;
  calls: Call[];
  votes?: Vote[];
}

/** A call not tried again within this many lines with calls was given up on. */
const TURNS_FOLLOWED = 5;
const FOLLOWED_PER_PROBLEM = 3;
/** A prime, so that the sample does not fall into step with a loop. */
const THEN_ONE_IN = 11;
const MAX_OPEN = 8;
/** A longer gap between two lines is a person who stepped away. */
const MAX_GAP_SECONDS = 120;
const MAX_CALL_SECONDS = 600;
const EDIT_TOOL = /edit$|^apply_patch$/i;
const KEY_LENGTH = 12;
const MAX_CALL = 200;
const MAX_OUTPUT = 300;
const CALLS_SAMPLED = 8;
const PATHS_SAMPLED = 3;
const FILE_IN_FOLDER = /(?<![\w./\\@-])(?:\w:)?[\w./\\@-]*[/\\][\w.-]+\.\w+/;

const cleanFolder = memoize((path) => optionalPath(resolvePath(path)) ?? "");

export class FailureRecorder implements Listener {
  readonly failures: LoggedFailure[];
  /** A few files that the session touched, by which a checkout of its project can be recognised. */
  readonly paths: string[] = [];
  hasCalls = false;
  /** Episodes whose retry is running, by that retry's id. */
  readonly awaited = new Map<string, Episode>();
  private open: Episode[] = [];
  /** Failures that a later result may repeat. */
  private early: { failure: LoggedFailure; line: string | undefined; turns: number }[] = [];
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
    return this.open.length + this.early.length + this.awaited.size + this.callsToSample > 0;
  }

  wants(line: Buffer): boolean {
    const isLive = (each: { turns: number }): boolean => each.turns++ < TURNS_FOLLOWED;
    this.open = this.open.filter(isLive);
    this.early = this.early.filter(isLive);
    for (const [id, episode] of this.awaited) if (episode.turns++ > 2 * TURNS_FOLLOWED) this.awaited.delete(id);
    if (this.callsToSample > 0) return this.callsToSample-- > 0;
    // The first call after a failure may be the one step that lets an unchanged retry succeed.
    return this.open.some(
      ({ turns, attempt }) => turns === 1 || attempt.needles.some((needle) => line.includes(needle)),
    );
  }

  hear(event: LogEvent): void {
    this.hasCalls = true;
    if (event.kind === "result") this.hearResult(event);
    else {
      if (this.callsToSample > 0) this.samplePath(event);
      this.open = this.open.filter((episode) => !this.isRetry(episode, event));
    }
  }

  private samplePath(call: Call): void {
    const path = FILE_IN_FOLDER.exec(subjectOf(call).slice(0, MAX_CALL))?.[0];
    if (path && !this.paths.includes(cleanFolder(path))) this.paths.push(cleanFolder(path));
    if (this.paths.length >= PATHS_SAMPLED) this.callsToSample = 0;
  }

  private isRetry(episode: Episode, call: CallEvent): boolean {
    episode.votes = episode.attempt.changesIn(call, episode.calls);
    episode.calls.push(call);
    if (!episode.votes) return false;
    episode.failure.followed.retrySeconds = secondsBetween(episode.failure.at, call.at, MAX_GAP_SECONDS);
    this.awaited.set(call.id, episode);
    return true;
  }

  private hearResult(result: ResultEvent): void {
    const { id, isError } = result;
    const sessionFolder = cleanFolder(this.reader.session.cwd ?? ".");
    const cwd = typeof result.cwd === "string" ? cleanFolder(result.cwd) : sessionFolder;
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

    const key = sha256(result.key).slice(0, KEY_LENGTH);
    const repeated = result.mayBeRepeated ? -1 : this.early.findIndex(({ line }) => line === diagnosis?.line);
    // A copy of the log may hold only the later result, so that one's key stands for both.
    for (const { failure } of repeated < 0 ? [] : this.early.splice(repeated, 1)) failure.key = key;
    if (repeated >= 0) return;
    const failure: LoggedFailure = { key, at: result.at || 0 };
    this.failures.push(failure);
    if (result.mayBeRepeated) this.early.push({ failure, line: diagnosis?.line, turns: 0 });
    if (!diagnosis) return;

    const { problems, message } = diagnosis;
    const [problem] = problems as [Problem];
    const seconds =
      Math.min(Number(result.seconds), MAX_CALL_SECONDS) || secondsBetween(call.at, result.at, MAX_CALL_SECONDS);
    // A rejected call never ran: its time is the person's.
    Object.assign(failure, {
      problems,
      message,
      cwd: cwd === sessionFolder ? undefined : cwd,
      seconds: problem.kind === "rejected" ? 0 : Math.round(seconds),
    });
    const times = this.count(problems);
    if (times === 1 && problem.kind !== "empty-search") failure.example = exampleOf(call, diagnosis);
    // The same problem again takes the episode over, so that no retry is counted twice.
    this.open = this.open
      .filter((episode) => signatureOf(episode.diagnosis.problems[0] as Problem) !== signatureOf(problem))
      .slice(1 - MAX_OPEN);
    if ((times > FOLLOWED_PER_PROBLEM && times % THEN_ONE_IN !== 0) || KINDS[problem.kind].skipsRetries) return;
    const attempt = new Attempt(call, diagnosis, cwd);
    const followed = { votes: redacted(attempt.offered) };
    this.open.push({ failure: Object.assign(failure, { followed }), call, diagnosis, attempt, turns: 0, calls: [] });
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

function noteSuccess({ failure, call, diagnosis, calls, votes = [] }: Episode): void {
  failure.followed.votes = redacted(votes) ?? failure.followed.votes;
  // A changed try, or the steps before an unchanged try and that try.
  const retry = calls.at(-1) as Call;
  if (votes.length === 0 && calls.some(({ tool }) => EDIT_TOOL.test(tool))) failure.followed.isMendedByEdit = true;
  const isPrepared = (earlier: Call): boolean =>
    votes.some(({ kind, to }) => kind === "first" && subjectOf(earlier).includes(to));
  const steps = calls.slice(0, -1).filter(isPrepared);
  const wayRound =
    steps.length > 0
      ? [...steps, retry]
      : subjectOf(retry) !== subjectOf(call)
        ? [retry]
        : calls.length === 2
          ? calls
          : [];
  if (wayRound.length === 0) return;
  failure.example = {
    ...(failure.example ?? exampleOf(call, diagnosis)),
    workedNext: wayRound.map(describe).join(", then "),
  };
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

function secondsBetween(from: number | undefined, to: number, limit: number): number {
  return Math.min(Math.max((to - (from || to)) / 1000, 0), limit) || 0;
}
