// The original tool took "sk-" inside a key such as bug:task-queue-drops-messages for a secret, and wrote its events
// under bug:task-[REDACTED]. Those events must still reach the vents that they were about.
import { readKey } from "../model/keys.ts";
import type { StoredVent } from "../model/vent-record.ts";
import { unique } from "../support/collections.ts";
import { timeOf } from "../support/time.ts";

const MARK = "sk-[REDACTED]";
const MISTAKEN = /sk-[\w-]{16,}/g;

export function mangledKey(key: string): string {
  return key.replace(MISTAKEN, MARK);
}

export function isMangled(key: string | undefined): boolean {
  return key?.includes(MARK) ?? false;
}

export function couldBeMangled({ recurrenceKey }: StoredVent): boolean {
  return typeof recurrenceKey === "string" && recurrenceKey.includes("sk-");
}

/** The keys that an event's key stands for, itself last. Later vents are left out: the event was not about them. */
export function spellingsOf(key: string, eventTime: string, vents: readonly StoredVent[]): string[] {
  if (!isMangled(key)) return [key];
  const meant = vents
    .filter((vent) => couldBeMangled(vent) && timeOf(vent.createdAt) <= timeOf(eventTime))
    .filter(({ recurrenceKey }) => mangledKey(`${recurrenceKey}`) === key)
    .flatMap(({ recurrenceKey }) => readKey(recurrenceKey) ?? []);
  return unique([...meant, key]);
}
