export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const MAX_LEAD_MS = 5;
let lastStamp = 0;

/** The present time, nudged past the last one given: flags depend on which of two quick writes came later. */
export function timestamp(): string {
  const now = Date.now();
  lastStamp = Math.min(Math.max(now, lastStamp + 1), now + MAX_LEAD_MS);
  return isoTime(lastStamp);
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** The day of a time in the user's own zone, counted from 1970. */
export function localDay(time: number): number {
  return Math.floor(localClock(time) / DAY);
}

/** `2026-08-31`, in the user's own zone. */
export function localDate(time: number): string {
  return localDateTime(time).split(" ")[0] as string;
}

/** `2026-08-31 14:05`, in the user's own zone. */
export function localDateTime(time: number): string {
  return isoTime(localClock(time)).replace(/T(\d\d:\d\d).*/, " $1");
}

function localClock(time: number): number {
  return time - new Date(time).getTimezoneOffset() * MINUTE;
}

/** Epoch milliseconds of a stored time. One that cannot be read counts as the oldest possible. */
export function timeOf(stored: unknown): number {
  return (typeof stored === "string" && Date.parse(stored)) || 0;
}
