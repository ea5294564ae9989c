// Which approved workarounds apply: in a project, to a failure, and to a vent.
import type { Database } from "../ledger/database.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { covers, projectOf } from "../ledger/projects.ts";
import type { Vent } from "../ledger/vent.ts";
import { verdictOf } from "../ledger/verdicts.ts";
import type { ApprovalEvent, CurationEvent } from "../model/events.ts";
import { SOURCES } from "../model/vocabulary.ts";
import { ApprovalLog } from "../store/approvals.ts";
import { CacheFile } from "../store/cache.ts";
import { timeOf } from "../support/time.ts";

export interface Workaround extends ApprovalEvent {
  /** How often its group was hit. */
  hits: number;
  /** In this project its group is resolved, and the fix has held or the group is archived. */
  isFixed: boolean;
}

/** What a briefing needs to know of an approval's group. */
interface GroupFacts {
  approvalId: string;
  hits: number;
  /** The fix that has made the workaround needless, where it applies. */
  fix?: { projects?: string[] };
}

/** Reads only the approvals and the cache, so it takes no longer with many vents than with few. */
export class Workarounds {
  readonly storeDir: string;
  private readonly log: ApprovalLog;

  constructor(storeDir: string) {
    this.storeDir = storeDir;
    this.log = new ApprovalLog(storeDir);
  }

  /** Most hit first, then newest first. */
  async inProject(cwd: string): Promise<Workaround[]> {
    const approvals = await this.covering(cwd);
    if (approvals.length === 0) return [];
    const cached = factsFile(this.storeDir).read();
    // The cache may have been deleted, or the approvals stored by an earlier release.
    const isComplete = approvals.every(({ id }) => cached.some(({ approvalId }) => approvalId === id));
    const facts = isComplete ? cached : await this.freshFacts().catch(() => cached);
    const project = projectOf(cwd);
    return approvals
      .map((approval) => {
        const { hits = 0, fix } = facts.find(({ approvalId }) => approvalId === approval.id) ?? {};
        return { ...approval, hits, isFixed: fix !== undefined && covers(fix, project) };
      })
      .sort((a, b) => b.hits - a.hits);
  }

  /** The approval for the narrowest of a failure's signatures that has one. */
  async forFailure(signatures: readonly string[], cwd: string): Promise<ApprovalEvent | undefined> {
    const approvals = await this.covering(cwd);
    return signatures
      .map((signature) => approvals.find((approval) => approval.signatures.includes(signature)))
      .find(Boolean);
  }

  private async freshFacts(): Promise<GroupFacts[]> {
    const { Database } = await import("../ledger/database.ts");
    return cacheGroupFacts(new Database(this.storeDir));
  }

  /** Newest first. */
  private async covering(cwd: string): Promise<ApprovalEvent[]> {
    const approvals = await this.log.inForce();
    if (approvals.length === 0) return [];
    const project = projectOf(cwd);
    return approvals.filter((approval) => covers(approval, project)).reverse();
  }
}

/** Called after every action that read the store, so that a briefing need not read it. */
export async function cacheGroupFacts(db: Database): Promise<GroupFacts[]> {
  const facts = await db.read((ledger) =>
    [...ledger.decisions.approvals].map(([key, { id }]): GroupFacts => {
      const group = ledger.groupOf(key);
      const review = group ? group.review : ledger.decisions.review(ledger.curation.resolve(key));
      const isFixed = review?.state === "resolved" && (!group || verdictOf(group, ledger)?.status === "held");
      return { approvalId: id, hits: group?.timesHit ?? 0, fix: isFixed ? { projects: review.projects } : undefined };
    }),
  );
  const file = factsFile(db.store.paths.storeDir);
  if (JSON.stringify(file.read()) !== JSON.stringify(facts)) await file.replace(facts);
  return facts;
}

function factsFile(storeDir: string): CacheFile<GroupFacts> {
  return new CacheFile(storeDir, "workarounds.jsonl");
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

/**
 * Whether an approval passes through a merge.
 * An agent must not apply a person's words to another problem by merging it in afterwards.
 */
function carries({ automatic, createdAt, context }: CurationEvent, approval: ApprovalEvent): boolean {
  const isByPerson = context.source === SOURCES.slash || context.source === SOURCES.cli;
  return isByPerson || automatic === true || timeOf(createdAt) < timeOf(approval.createdAt);
}
