// What the logs showed of each fix, which verdicts are based on. Both files are small enough for every call to read.
import { CacheFile } from "./cache.ts";

export interface SessionShare {
  /** Sessions that had the failure, of all sessions. */
  hit: number;
  of: number;
}

/** What the logs last showed of one fix. */
export interface FixEvidence {
  /** The id of the review event or the approval. */
  id: string;
  recurrenceKey: string;
  kind: "resolved" | "workaround";
  before: SessionShare;
  since: SessionShare;
  /** Epoch milliseconds of the first failure after the fix. */
  failedAt?: number;
  /** The part of `since.hit` that had not been told the workaround. */
  untold?: { hit: number; agents: string[] };
}

/** The first time that an agent was told a workaround. */
export interface Telling {
  approvalId: string;
  /** Absent when it was published, for every agent to read. */
  agent?: string;
  at: number;
}

export function evidenceFile(storeDir: string): CacheFile<FixEvidence> {
  return new CacheFile(storeDir, "evidence.jsonl");
}

export function readTellings(storeDir: string): Telling[] {
  return tellingsFile(storeDir).read();
}

export async function noteTold(storeDir: string, approvals: readonly { id: string }[], agent?: string): Promise<void> {
  const known = new Set(readTellings(storeDir).flatMap((each) => (each.agent === agent ? each.approvalId : [])));
  const fresh = approvals.flatMap(({ id }) => (known.has(id) ? [] : { approvalId: id, agent, at: Date.now() }));
  if (fresh.length > 0) await tellingsFile(storeDir).append(fresh);
}

function tellingsFile(storeDir: string): CacheFile<Telling> {
  return new CacheFile(storeDir, "told.jsonl");
}
