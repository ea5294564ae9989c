// What a finding costs: the minutes that fixing it would save, on the scale of a group's cost.
import { costOf } from "../ledger/ranking.ts";
import { SEVERITY_RANK } from "../model/vocabulary.ts";
import { getOrCreate } from "../support/collections.ts";
import { DAY } from "../support/time.ts";
import { type Gathered, type Hit, sessionCount, wordingOf } from "./gather.ts";
import type { Session } from "./history.ts";

/** The sessions of a finding's projects. */
interface SessionsAround {
  /** How many there were since its first failure, and since the last session that had it. */
  sinceFirst: number;
  sinceLast: number;
  /** When the latest one ended. */
  lastEnd: number;
}

interface Fixability {
  /** The missing path now exists. */
  isMended: boolean;
  /** It has a correction, or a line of an instruction file to blame. */
  isFixable: boolean;
  hasRule: boolean;
  /** Its failures are only alike, and share no message. */
  isVague: boolean;
}

/** Less than a further session adds to a cost, so that no session, however bad, outweighs two others. */
const MAX_SECONDS_PER_SESSION = 540;
/** By number of sessions, and 1 from three on. Most failures of one session never come again. */
const RECURRENCE_WEIGHTS = [0, 0.15, 0.6];
const QUIET_DAYS = 14;
/** This many expected failures can stay away by chance. */
const CHANCE_MISSES = 2;
const MENDED_WEIGHT = 0.1;
const FIXABLE_WEIGHT = 1.5;
const UNEXPLAINED_WEIGHT = 0.7;

export class SessionTimes {
  /** By project, the times at which its sessions ended, in order. */
  private readonly endTimes = new Map<string, number[]>();

  constructor(sessions: readonly Session[]) {
    for (const { project, endedAt, hasCalls } of sessions.toSorted((a, b) => a.endedAt - b.endedAt)) {
      if (hasCalls) getOrCreate(this.endTimes, project, () => []).push(endedAt);
    }
  }

  around(hits: readonly Hit[]): SessionsAround {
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

/** The cost as far as the logs alone show it. */
export function roughCost(gathered: Gathered, around: SessionsAround, now: number): number {
  const { hits } = gathered;
  const sessions = sessionCount(hits);
  const lastTime = (hits.at(-1) as Hit).failure.logged.at;
  const minutes = Math.min(timeSpent(hits).seconds, sessions * MAX_SECONDS_PER_SESSION) / 60;
  const { total } = costOf({ minutes, sessions, rank: SEVERITY_RANK.medium, lastTime }, now);
  const weighted = total * (wordingOf(gathered).weight ?? 1) * (RECURRENCE_WEIGHTS[sessions] ?? 1);
  return weighted / quietDivisor(sessions, lastTime, around);
}

/** 1 for a failure that still happens. It grows with the sessions and the days that have passed without it. */
function quietDivisor(
  sessionsHit: number,
  lastTime: number,
  { sinceFirst, sinceLast, lastEnd }: SessionsAround,
): number {
  const sessionsWhileActive = Math.max(sessionsHit, sinceFirst - sinceLast);
  const expectedSince = (sinceLast * sessionsHit) / sessionsWhileActive;
  const quietTime = Math.max(0, lastEnd - lastTime);
  return 1 + (Math.max(0, expectedSince - CHANCE_MISSES) * quietTime) / (QUIET_DAYS * DAY);
}

/** Favours a finding that can be fixed today over one that has to be looked into first. */
export function fixWeight({ isMended, isFixable, hasRule, isVague }: Fixability): number {
  if (isMended) return MENDED_WEIGHT;
  if (isFixable) return FIXABLE_WEIGHT;
  if (hasRule) return 1;
  return isVague ? UNEXPLAINED_WEIGHT ** 2 : UNEXPLAINED_WEIGHT;
}

export function roundCost(cost: number): number {
  return Math.round(cost * 100) / 100;
}

/**
 * The time of the failed calls and until their retries. Only a sample of failures is followed to a retry, so that
 * part is scaled up. A failure with several problems, such as lint rules, is shared equally among them.
 */
export function timeSpent(hits: readonly Hit[]): { retries: number; seconds: number } {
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
