// Which approved workarounds apply: in a project, to a failure, and to a vent.
import { Database } from "../ledger/database.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { covers, projectOf } from "../ledger/projects.ts";
import type { Vent } from "../ledger/vent.ts";
import type { ApprovalEvent, CurationEvent } from "../model/events.ts";
import { isSpecific } from "../model/signatures.ts";
import { SOURCES } from "../model/vocabulary.ts";
import { CachedValue } from "../store/advice-cache.ts";
import { ApprovalLog } from "../store/approvals.ts";
import { heldKeys } from "../store/evidence.ts";
import { timeOf } from "../support/time.ts";

export interface Workaround extends ApprovalEvent {
  /** How often its group was hit. */
  hits: number;
  /** Its group is resolved, and the logs show that the fix held. */
  hasHeld: boolean;
}

type HitsByKey = Record<string, number>;

/** Reads only the approvals and the cache, so it takes no longer with many vents than with few. */
export class Workarounds {
  private readonly storeDir: string;
  private readonly log: ApprovalLog;

  constructor(storeDir: string) {
    this.storeDir = storeDir;
    this.log = new ApprovalLog(storeDir);
  }

  /** Most hit first, then newest first. */
  async inProject(cwd: string): Promise<Workaround[]> {
    const approvals = await this.covering(cwd);
    if (approvals.length === 0) return [];
    let hits = hitsFile(this.storeDir).read() ?? {};
    // The cache was deleted, or an earlier release stored these approvals.
    if (approvals.length > 1 && approvals.some(({ recurrenceKey }) => !Object.hasOwn(hits, recurrenceKey))) {
      hits = await countHits(new Database(this.storeDir)).catch(() => hits);
    }
    const held = heldKeys(this.storeDir);
    return approvals
      .map((each) => ({ ...each, hits: hits[each.recurrenceKey] ?? 0, hasHeld: held.has(each.recurrenceKey) }))
      .sort((a, b) => b.hits - a.hits);
  }

  /** The approval for the narrowest of a failure's signatures that has one. */
  async forFailure(signatures: readonly string[], cwd: string): Promise<ApprovalEvent | undefined> {
    const approvals = await this.covering(cwd);
    // Approvals of 0.1.0 may hold a signature that any missing file has.
    return signatures
      .filter(isSpecific)
      .map((signature) => approvals.find((approval) => approval.signatures.includes(signature)))
      .find(Boolean);
  }

  /** Newest first. */
  private async covering(cwd: string): Promise<ApprovalEvent[]> {
    const approvals = await this.log.inForce();
    if (approvals.length === 0) return [];
    const project = projectOf(cwd);
    return approvals.filter((approval) => covers(approval, project)).reverse();
  }
}

/** Counts how often each approval's group was hit, and keeps that for briefings. */
export async function countHits(db: Database): Promise<HitsByKey> {
  const counts = await db.read((ledger) =>
    [...ledger.decisions.approvals].map(([key, { recurrenceKey }]) => {
      const group = ledger.groupOf(key);
      return [recurrenceKey, group?.timesHit ?? 0];
    }),
  );
  const hits = Object.fromEntries(counts);
  await hitsFile(db.store.paths.storeDir).write(hits);
  return hits;
}

function hitsFile(storeDir: string): CachedValue<HitsByKey> {
  return new CachedValue(storeDir, "workaround-hits");
}

/** The approval for a vent's own key, or one that the merges from that key lead to, if it covers the vent's project. */
export function workaroundForVent({ key, project }: Vent, { curation, decisions }: Ledger): ApprovalEvent | undefined {
  const path = curation.path(key);
  const inherited = path.map(({ target }, step) => {
    const approval = decisions.approvals.get(target);
    const reaches =
      approval && covers(approval, project) && path.slice(0, step + 1).every(({ event }) => carries(event, approval));
    return reaches ? approval : undefined;
  });
  const own = decisions.approvals.get(curation.home(key));
  return inherited.findLast(Boolean) ?? (own && covers(own, project) ? own : undefined);
}

/** An agent must not aim a person's words at another problem by merging it in afterwards. */
function carries({ automatic, createdAt, context }: CurationEvent, approval: ApprovalEvent): boolean {
  const isByPerson = context.source === SOURCES.slash || context.source === SOURCES.cli;
  return isByPerson || automatic === true || timeOf(createdAt) < timeOf(approval.createdAt);
}
