// What the logs last showed of each fix. It is small, so that every call and every briefing can afford to read it.
import { CacheFile } from "./cache.ts";

export interface SessionShare {
  /** Sessions that had the failure, of all sessions. */
  hit: number;
  of: number;
}

export interface FixEvidence {
  /** The id of the review event or the approval. */
  id: string;
  recurrenceKey: string;
  kind: "resolved" | "workaround";
  before: SessionShare;
  since: SessionShare;
  /** Epoch milliseconds of the first failure after the fix. */
  failedAt?: number;
}

/** A run of clean sessions proves a fix once it would be this unlikely without one. */
const CHANCE = 0.05;

export function evidenceFile(storeDir: string): CacheFile<FixEvidence> {
  return new CacheFile(storeDir, "evidence.jsonl");
}

export function hasHeld({ before, since }: FixEvidence): boolean {
  // One clean session is added to the earlier ones, so that "3 of 3" does not read as certainty.
  return since.hit === 0 && (1 - before.hit / (before.of + 1)) ** since.of <= CHANCE;
}

/** The groups that were resolved and have held, so that their workarounds are no longer needed. */
export function heldKeys(storeDir: string): Set<string> {
  const held = evidenceFile(storeDir)
    .read()
    .filter((evidence) => evidence.kind === "resolved" && hasHeld(evidence));
  return new Set(held.map(({ recurrenceKey }) => recurrenceKey));
}
