// Numbers, times and states in words, the same in every view.

import type { ReviewState } from "../model/vocabulary.ts";
import { DAY, HOUR, localDate, MINUTE, timeOf } from "../support/time.ts";

const SPANS: [unit: string, length: number, upTo: number][] = [
  ["m", MINUTE, HOUR],
  ["h", HOUR, DAY],
  ["d", DAY, 60 * DAY],
  ["mo", 30 * DAY, 730 * DAY],
];
const BARS = "▁▂▃▄▅▆▇";

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

/** `toLocaleString` would load ICU data, which costs more than a whole call. */
export function number(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function span(milliseconds: number): string {
  const [unit, length] = SPANS.find(([, , upTo]) => milliseconds < upTo) ?? ["y", 365 * DAY];
  return `${Math.floor(Math.max(0, milliseconds) / length)}${unit}`;
}

export function age(time: string | undefined, now: number): string {
  if (timeOf(time) === 0) return "?";
  return now - timeOf(time) < MINUTE ? "now" : span(now - timeOf(time));
}

export function ago(time: string | undefined, now: number): string {
  const text = age(time, now);
  if (text === "?") return "at an unknown time";
  return text === "now" ? "just now" : `${text} ago`;
}

export function day(time: string | undefined): string {
  return timeOf(time) === 0 ? "an unknown date" : localDate(timeOf(time));
}

/** The days from the first time to the last, or one day if both fall on it. */
export function dayRange(first: string | undefined, last: string | undefined): string {
  return day(first) === day(last) ? day(first) : `${day(first)} to ${day(last)}`;
}

export function duration(minutes: number, hoursFrom = 120): string {
  if (minutes < hoursFrom) return `${number(minutes)} min`;
  const tenthsOfHours = Math.round(minutes / 6);
  return minutes < 10 * 60 ? `${tenthsOfHours / 10} h` : `${number(minutes / 60)} h`;
}

/** A cost, which is never exact. It turns to hours early, so that a column of costs is easy to compare. */
export function estimate(minutes: number): string {
  return `~${duration(minutes, 60)}`;
}

/** What a cost is made of, as in "25 min lost + 30 min for 3 sessions". */
export function costParts(cost: { minutesLost: number; sessionMinutes: number }, sessions: number): string {
  return `${duration(cost.minutesLost)} lost + ${duration(cost.sessionMinutes)} for ${counted(sessions, "session")}`;
}

/** The facts that are present, on one line. */
export function dotted(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

export function stateWord(state: ReviewState): string {
  return state === "escalation_drafted" ? "drafted" : state;
}

/** As in "3 new", for each state. */
export function stateCounts(counts: { [State in ReviewState]?: number }): string[] {
  return Object.entries(counts).map(([state, count]) => `${number(count)} ${stateWord(state as ReviewState)}`);
}

export function sparkline(counts: readonly number[]): string {
  const peak = Math.max(...counts, 3);
  return counts.map((count) => (count === 0 ? "·" : BARS[Math.ceil((count / peak) * BARS.length) - 1])).join("");
}
