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
  return text === "now" ? "just now" : text === "?" ? "at an unknown time" : `${text} ago`;
}

export function day(time: string | undefined): string {
  return timeOf(time) === 0 ? "an unknown date" : localDate(timeOf(time));
}

export function duration(minutes: number, hoursFrom = 120): string {
  return minutes < hoursFrom
    ? `${number(minutes)} min`
    : `${minutes < 600 ? Math.round(minutes / 6) / 10 : number(minutes / 60)} h`;
}

/** A cost, which is never exact. It turns to hours early, so that a column of costs is easy to compare. */
export function estimate(minutes: number): string {
  return `~${duration(minutes, 60)}`;
}

export function stateWord(state: ReviewState): string {
  return state === "escalation_drafted" ? "drafted" : state;
}

export function sparkline(counts: readonly number[]): string {
  const peak = Math.max(...counts, 3);
  return counts.map((count) => (count === 0 ? "·" : BARS[Math.ceil((count / peak) * BARS.length) - 1])).join("");
}
