import { forEachYielding } from "../support/event-loop.ts";
import { pageInOrder } from "../support/sorting.ts";
import { DAY } from "../support/time.ts";
import type { Group } from "./group.ts";

export const RANKINGS = ["cost", "count", "minutes", "recent"] as const;
export type Ranking = (typeof RANKINGS)[number];

/** Hitting a problem in a new session costs about this much even when nobody wrote the minutes down. */
export const MINUTES_PER_SESSION = 10;
const SEVERITY_WEIGHTS = [0.5, 1, 2, 4];
const HALVING_DAYS = 30;
const TREND_POINTS = 8;
/** Added to a regressed group's score so that it ranks first. It exceeds any measure, even a time in milliseconds. */
const REGRESSED_LEAD = 2 ** 44;

const MEASURES: Record<Ranking, (group: Group, now: number) => number> = {
  cost: totalCost,
  count: (group) => group.timesHit,
  minutes: (group) => group.minutes,
  recent: (group) => group.lastTime,
};

/** What a cost is worked out from. A group has these, and a finding can. */
export type CostBasis = Pick<Group, "minutes" | "sessions" | "rank" | "lastTime">;

export interface Cost {
  /** What `top` ranks by: `minutes`, weighted by severity and recency. */
  total: number;
  /** The time that it is estimated to have taken: `minutesLost` plus `sessionMinutes`. */
  minutes: number;
  minutesLost: number;
  sessionMinutes: number;
  severityWeight: number;
  recencyWeight: number;
}

/** Candidates first; then severity, count and last seen; then first appearance in the file. */
export const reviewOrder = (a: Group, b: Group): number =>
  Number(b.isCandidate) - Number(a.isCandidate) ||
  b.rank - a.rank ||
  b.count - a.count ||
  b.lastTime - a.lastTime ||
  a.firstPosition - b.firstPosition;

function tieOrder(a: Group, b: Group): number {
  return (
    b.rank - a.rank ||
    b.timesHit - a.timesHit ||
    b.minutes - a.minutes ||
    b.lastTime - a.lastTime ||
    b.firstPosition - a.firstPosition
  );
}

interface Page {
  by?: Ranking;
  skip?: number;
  limit: number;
}

/** A page of the wanted groups, ranked. A fix that did not hold leads whatever the measure. */
export async function topGroups(
  groups: readonly Group[],
  isWanted: (group: Group) => boolean,
  { by = "cost", skip = 0, limit }: Page,
): Promise<{ page: Group[]; total: number }> {
  const now = Date.now();
  const measure = MEASURES[by];
  // Each group is read once, into an array of numbers: reading scattered objects is what takes the time.
  const scores = new Float64Array(groups.length);
  const wanted: number[] = [];
  await forEachYielding(groups, (group, index) => {
    if (!isWanted(group)) return;
    scores[index] = measure(group, now) + (group.flag === "regressed" ? REGRESSED_LEAD : 0);
    wanted.push(index);
  });
  const order = (a: number, b: number): number =>
    (scores[b] as number) - (scores[a] as number) || tieOrder(groups[a] as Group, groups[b] as Group);
  const page = await pageInOrder(wanted, skip, limit, order);
  return { page: page.map((index) => groups[index] as Group), total: wanted.length };
}

export function costOf(group: CostBasis, now: number): Cost {
  const rounded = (value: number): number => Math.round(value * 100) / 100;
  return {
    total: rounded(totalCost(group, now)),
    minutes: estimatedMinutes(group),
    minutesLost: group.minutes,
    sessionMinutes: group.sessions * MINUTES_PER_SESSION,
    severityWeight: SEVERITY_WEIGHTS[group.rank] as number,
    recencyWeight: rounded(recencyWeight(group, now)),
  };
}

/** Vents in each of the last eight weeks, oldest first. */
export function trendOf(group: Group, now: number): number[] {
  const counts = new Array<number>(TREND_POINTS).fill(0);
  for (const { time } of group.vents) {
    const point = TREND_POINTS - 1 - Math.max(0, Math.floor((now - time) / (7 * DAY)));
    if (point >= 0) (counts[point] as number)++;
  }
  return counts;
}

function totalCost(group: CostBasis, now: number): number {
  return estimatedMinutes(group) * (SEVERITY_WEIGHTS[group.rank] as number) * recencyWeight(group, now);
}

function estimatedMinutes({ minutes, sessions }: CostBasis): number {
  return minutes + sessions * MINUTES_PER_SESSION;
}

function recencyWeight({ lastTime }: CostBasis, now: number): number {
  return 1 / (1 + Math.max(0, Math.floor((now - lastTime) / DAY)) / HALVING_DAYS);
}
