import { DAY } from "../support/time.ts";
import type { Group } from "./group.ts";

export const RANKINGS = ["cost", "count", "minutes", "recent"] as const;
export type Ranking = (typeof RANKINGS)[number];
export type Order = (a: Group, b: Group) => number;

/** Hitting a wall in a new session costs about this much even when nobody wrote the minutes down. */
const MINUTES_PER_SESSION = 10;
const SEVERITY_WEIGHTS = [0.5, 1, 2, 4];
const HALVING_DAYS = 30;
const TREND_POINTS = 8;

export interface Cost {
  total: number;
  minutesLost: number;
  sessionMinutes: number;
  severityWeight: number;
  recencyWeight: number;
}

/** Candidates first; then severity, count and last seen; then first appearance in the file. */
export const reviewOrder: Order = (a, b) =>
  Number(b.isCandidate) - Number(a.isCandidate) ||
  b.rank - a.rank ||
  b.count - a.count ||
  b.lastTime - a.lastTime ||
  a.firstPosition - b.firstPosition;

/** A fix that did not hold leads whatever the measure. */
export function topOrder(by: Ranking, now: number): Order {
  const measures: Record<Ranking, (group: Group) => number> = {
    cost: (group) => totalCost(group, now),
    count: (group) => group.count,
    minutes: (group) => group.minutes,
    recent: (group) => group.lastTime,
  };
  const measure = measures[by];
  // A selection compares nearly every group with the same rival, which need not be measured each time.
  let rival: Group | undefined;
  let rivalMeasure = 0;
  return (a, b) => {
    if (b !== rival) [rival, rivalMeasure] = [b, measure(b)];
    return (
      Number(b.flag === "regressed") - Number(a.flag === "regressed") || rivalMeasure - measure(a) || reviewOrder(a, b)
    );
  };
}

export function costOf(group: Group, now: number): Cost {
  const rounded = (value: number): number => Math.round(value * 100) / 100;
  return {
    total: rounded(totalCost(group, now)),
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

function totalCost(group: Group, now: number): number {
  const minutes = group.minutes + group.sessions * MINUTES_PER_SESSION;
  return minutes * (SEVERITY_WEIGHTS[group.rank] as number) * recencyWeight(group, now);
}

function recencyWeight({ lastTime }: Group, now: number): number {
  return 1 / (1 + Math.max(0, Math.floor((now - lastTime) / DAY)) / HALVING_DAYS);
}
