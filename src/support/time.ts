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

/** Epoch milliseconds of a stored time. One that cannot be read counts as the oldest possible. */
export function timeOf(stored: unknown): number {
  return (typeof stored === "string" && Date.parse(stored)) || 0;
}
