// A finding as people and programs get it: what it is, what it costs, what worked instead and what is to blame.

import type { Group } from "../ledger/group.ts";
import { projectName } from "../ledger/projects.ts";
import { costOf } from "../ledger/ranking.ts";
import { clip } from "../membrane/text.ts";
import { type ReviewState, SEVERITY_RANK } from "../model/vocabulary.ts";
import { countOf, getOrCreate, unique, withoutUndefined } from "../support/collections.ts";
import { sha256 } from "../support/hash.ts";
import { DAY, isoTime } from "../support/time.ts";
import { type Cause, Instructions } from "./blame.ts";
import { baseName } from "./command.ts";
import { agreedChange, type Vote } from "./corrections.ts";
import { byFrequency, type Gathered, type Hit, sessionCount } from "./gather.ts";
import type { Session } from "./history.ts";
import { KINDS, type KindWording } from "./kinds.ts";
import type { Example } from "./logs/failure-recorder.ts";
import { existsIn, isInside, relativeToRoot } from "./places.ts";
import { type Facts, type KindName, remedy, remedySentence } from "./problem.ts";

interface Tally {
  count: number;
  sessions: number;
  retries: number;
  seconds: number;
  /** ISO times; empty if the logs give none. */
  firstSeen: string;
  lastSeen: string;
  tool: string;
  example: { call: string; output: string };
  /** What worked after the example failed. */
  workedNext?: string;
}

export interface Finding extends Tally {
  /** Eight hex digits, the same for the same signature in every scan. */
  id: string;
  signature: string;
  kind: KindName;
  /** The cause and its subject, for a person. */
  title: string;
  /** What worked instead. */
  correction?: string;
  cause?: Cause;
  /** A sentence ready to approve as a workaround. */
  rule?: string;
  /** How many sessions its projects have had since it was first seen, and since it was last seen. */
  sessionsSinceFirst: number;
  sessionsSinceLast: number;
  /** The minutes that fixing it would save, on the scale of a group's cost. */
  cost: number;
  agents: string[];
  /** Most hit first. */
  cwds: string[];
  projects: (Tally & { project: string; name: string; root: string })[];
  /** The group that holds its signature. */
  recurrenceKey?: string;
  shortId?: string;
  state?: ReviewState;
  flag?: Group["flag"];
}

const MAX_CWDS = 20;
const TYPICAL_SHARE = 0.3;
const QUOTED_SHARE = 0.6;
const MAX_TITLE = 200;
/** Less than a further session counts for, so that no session, however bad, outweighs two others. */
const MAX_SECONDS_PER_SESSION = 540;
const QUIET_DAYS = 14;
/** So many expected failures can stay away by chance. */
const CHANCE_MISSES = 2;
/** By number of sessions. Most failures of one session never come again. */
const RECURRENCE_WEIGHTS = [0, 0.15, 0.6];
/** A finding with a correction or a line to blame can be fixed today. */
const FIXABLE_WEIGHT = 1.5;
/** One with not even a rule still has to be looked into, and twice over if its failures are only alike. */
const UNEXPLAINED_WEIGHT = 0.7;
const MENDED_WEIGHT = 0.1;

export function findingId(signature: string): string {
  return sha256(signature).slice(0, 8);
}

/** Describes the findings of one scan. */
export class Describer {
  /** By project, the times at which its sessions ended, in order. */
  private readonly endTimes = new Map<string, number[]>();
  private readonly instructions = new Map<string, Instructions>();
  private readonly env: NodeJS.ProcessEnv;
  private readonly now = Date.now();

  constructor(sessions: readonly Session[], env: NodeJS.ProcessEnv) {
    this.env = env;
    for (const { project, endedAt, hasCalls } of sessions.toSorted((a, b) => a.endedAt - b.endedAt)) {
      if (hasCalls) getOrCreate(this.endTimes, project, () => []).push(endedAt);
    }
  }

  /** The cost before anything is looked up on disk. */
  roughCost(gathered: Gathered): number {
    const { hits } = gathered;
    const sessions = sessionCount(hits);
    const lastTime = (hits.at(-1) as Hit).failure.logged.at;
    const minutes = Math.min(timeSpent(hits).seconds, sessions * MAX_SECONDS_PER_SESSION) / 60;
    const { total } = costOf({ minutes, sessions, rank: SEVERITY_RANK.medium, lastTime }, this.now);
    // The sessions since then that should have hit it, at its earlier rate, if it were still there.
    const { sinceFirst, sinceLast, lastEnd } = this.sessionsAround(hits);
    const missed = (sinceLast * sessions) / Math.max(sessions, sinceFirst - sinceLast);
    const stopped = 1 + (Math.max(0, missed - CHANCE_MISSES) * Math.max(0, lastEnd - lastTime)) / (QUIET_DAYS * DAY);
    return (total * (wordingOf(gathered).weight ?? 1) * (RECURRENCE_WEIGHTS[sessions] ?? 1)) / stopped;
  }

  describe(gathered: Gathered, group: Group | undefined): Finding {
    const { signature, kind, hits } = gathered;
    const byProject = new Map<string, Hit[]>();
    for (const hit of hits) getOrCreate(byProject, hit.failure.place.project, () => []).push(hit);
    const projectHits = [...byProject.values()].sort((a, b) => b.length - a.length);
    const places = projectHits.map(
      (each) => (each.findLast(({ failure }) => failure.place.checkout) ?? (each.at(-1) as Hit)).failure.place,
    );

    const facts = factsOf(gathered);
    const wording = wordingOf(gathered);
    const title = clip(wording.title?.(facts) ?? signature, MAX_TITLE);
    const isMended = kind === "missing-path" && places.every((place) => existsIn(place, facts.subject));
    const causes = isMended
      ? []
      : places.map(({ checkout }) => checkout && this.instructionsIn(checkout).causeOf(facts));
    const cause = causes.find(Boolean) || undefined;
    const { change } = facts;
    const correction = correctionOf(facts);
    const rule = wording.rule?.(facts) ?? (change && `${title}.${remedySentence(facts)}`);
    const tally = tallyOf(hits);
    const { sinceFirst, sinceLast } = this.sessionsAround(hits);
    const weight = isMended
      ? MENDED_WEIGHT
      : cause || correction
        ? FIXABLE_WEIGHT
        : rule
          ? 1
          : UNEXPLAINED_WEIGHT ** (gathered.isFamily && !facts.quote ? 2 : 1);
    return withoutUndefined({
      id: findingId(signature),
      signature,
      kind,
      title,
      correction,
      cause,
      rule: !isMended && (tally.sessions > 1 || cause || change) ? rule : undefined,
      ...tally,
      sessionsSinceFirst: Math.max(sinceFirst, tally.sessions),
      sessionsSinceLast: sinceLast,
      cost: Math.round(this.roughCost(gathered) * weight * 100) / 100,
      agents: unique(hits.map(({ failure }) => failure.agent)).sort(),
      cwds: byFrequency(hits.map(({ failure }) => failure.cwd || undefined)).slice(0, MAX_CWDS),
      projects: places.map(({ project, checkout, root }, index) => ({
        project,
        name: projectName(project),
        root: checkout ?? root,
        ...tallyOf(projectHits[index] as Hit[]),
      })),
      recurrenceKey: group?.key,
      shortId: group?.shortId,
      state: group?.state,
      flag: group?.flag,
    });
  }

  private instructionsIn(checkout: string): Instructions {
    return getOrCreate(this.instructions, checkout, () => new Instructions(checkout, this.env));
  }

  private sessionsAround(hits: readonly Hit[]): { sinceFirst: number; sinceLast: number; lastEnd: number } {
    const first = (hits[0] as Hit).failure.logged.at;
    const last = hits.reduce((time, { failure }) => Math.max(time, failure.session.endedAt), 0);
    const around = { sinceFirst: 0, sinceLast: 0, lastEnd: 0 };
    for (const project of new Set(hits.map(({ failure }) => failure.session.project))) {
      const times = this.endTimes.get(project) ?? [];
      around.sinceFirst += times.length - 1 - times.findLastIndex((time) => time < first);
      around.sinceLast += times.length - 1 - times.findLastIndex((time) => time <= last);
      around.lastEnd = Math.max(around.lastEnd, times.at(-1) ?? 0);
    }
    return around;
  }
}

function wordingOf({ kind, isFamily }: Gathered): KindWording {
  return (isFamily && KINDS[kind].family) || KINDS[kind];
}

function factsOf({ kind, hits }: Gathered): Facts {
  const problems = hits.map(({ problem }) => problem);
  const { needsDetail, isMendedBy } = KINDS[kind];
  const subjects = byFrequency(problems.map(({ subject }) => subject));
  const sources = problems.map(({ source }) => source);
  const [commonest = ""] = byFrequency(sources);
  // One complaint from several subcommands is the program's.
  const source =
    ((kind === "message" || kind === "denied-path") && !typical(sources, QUOTED_SHARE) && commonest.split(" ")[0]) ||
    commonest;
  const details = problems.map(({ detail }) => detail);
  const detail = needsDetail ? byFrequency(details)[0] : typical(details, TYPICAL_SHARE);
  const quotes = problems.map(({ quote }) => quote);
  const folders = unique(hits.map(({ failure }) => failure.folder));
  const votes = hits.flatMap((hit) =>
    (hit.failure.logged.followed?.votes ?? [])
      .flatMap((vote) => placed(vote, hit))
      .filter((vote) => isMendedBy?.(vote, detail) ?? true)
      .map((vote) => ({ session: hit.failure.session, vote })),
  );
  return {
    kind,
    subject: subjects[0] ?? "",
    subjects,
    quotes: byFrequency(quotes),
    example: exampleOf(hits),
    source,
    detail,
    quote: typical(quotes, QUOTED_SHARE),
    change: agreedChange(votes),
    folder: folders.length === 1 && isInside(folders[0] as string) ? folders[0] : undefined,
  };
}

/** The commonest value, if it is the only one or comes twice and has this share. */
function typical(values: readonly (string | undefined)[], share: number): string | undefined {
  const [commonest] = byFrequency(values);
  const needed = Math.min(values.length, Math.max(2, values.length * share));
  return countOf(values, (each) => each === commonest) >= needed ? commonest : undefined;
}

/** A path that worked, in its project. For a missing folder, the folder that really holds what was sought in it. */
function placed(vote: Vote, { problem, failure }: Hit): Vote[] {
  const to = relativeToRoot(vote.to, failure.place.root);
  if (vote.kind === "folder") return to === "." || isInside(to) ? [{ ...vote, to }] : [];
  if (vote.kind !== "path") return [vote];
  if (problem.kind !== "missing-path") return [];
  // A file in another folder may have another ending too, as under `java` and `kotlin`.
  const ending = /\.\w+$/.exec(to)?.[0] ?? "$&";
  const below = failure.problems[0]?.subject.slice(problem.subject.length).replace(/\.\w+$/, ending) ?? "";
  const isSound =
    to.endsWith(below) && to.length > below.length && baseName(to) !== "" && existsIn(failure.place, to) !== false;
  return isSound ? [{ ...vote, from: problem.subject, to: to.slice(0, to.length - below.length) }] : [];
}

function correctionOf(facts: Facts): string | undefined {
  const { kind, change } = facts;
  if (KINDS[kind].correction || !change) return KINDS[kind].correction?.(facts);
  return change.kind && change.kind !== "path" ? remedy(change) : change.to || `drop \`${change.from}\``;
}

function tallyOf(hits: readonly Hit[]): Tally {
  const { tool = "", call = "", output = "", workedNext } = exampleOf(hits) ?? {};
  const time = (hit: Hit | undefined): string => (hit?.failure.logged.at ? isoTime(hit.failure.logged.at) : "");
  const { retries, seconds } = timeSpent(hits);
  return withoutUndefined({
    count: hits.length,
    sessions: sessionCount(hits),
    retries: Math.round(retries),
    seconds: Math.round(seconds),
    firstSeen: time(hits[0]),
    lastSeen: time(hits.at(-1)),
    tool,
    example: { call, output },
    workedNext,
  });
}

/** The latest of the examples that best show what the title says. */
function exampleOf(hits: readonly Hit[]): Example | undefined {
  const [source] = byFrequency(hits.map(({ problem }) => problem.source));
  const merit = ({ failure, problem }: Hit): number =>
    4 * Number(problem.source === source) +
    2 * Number(failure.problems.length === 1) +
    Number(failure.logged.example?.workedNext !== undefined);
  const shown = hits.filter(({ failure }) => failure.logged.example);
  return shown.sort((a, b) => merit(a) - merit(b)).at(-1)?.failure.logged.example;
}

/** A failure that was not followed is charged the average of those that were. A run that broke several rules is shared among them. */
function timeSpent(hits: readonly Hit[]): { retries: number; seconds: number } {
  const followed = { count: 0, retries: 0, seconds: 0 };
  let seconds = 0;
  for (const { failure } of hits) {
    const { logged, problems } = failure;
    seconds += (logged.seconds ?? 0) / problems.length;
    if (logged.followed) followed.count++;
    if (logged.followed?.retrySeconds === undefined) continue;
    followed.retries++;
    followed.seconds += logged.followed.retrySeconds / problems.length;
  }
  const scale = hits.length / (followed.count || 1);
  return { retries: followed.retries * scale, seconds: seconds + followed.seconds * scale };
}
