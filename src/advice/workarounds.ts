import { activeApprovals } from "../ledger/decisions.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { projectOf } from "../ledger/projects.ts";
import type { Vent } from "../ledger/vent.ts";
import type { ApprovalEvent, CurationEvent } from "../model/events.ts";
import { SOURCES } from "../model/vocabulary.ts";
import { Store } from "../store/store.ts";
import { timeOf } from "../support/time.ts";

/** A person's tool call waits for this, so a slow disk costs a hint and not their time. */
const PATIENCE_MS = 40;

/** Finds the approved workaround for a failure. It reads only the review events, however many vents there are. */
export class Workarounds {
  private readonly log: Store["logs"]["reviewEvents"];
  private reading: Promise<void> | undefined;

  constructor(storeDir: string) {
    this.log = new Store(storeDir).logs.reviewEvents;
  }

  async forFailure(signature: string, cwd: string): Promise<ApprovalEvent | undefined> {
    this.reading ??= this.log.refresh().finally(() => {
      this.reading = undefined;
    });
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, "late").unref());
    // A half-read file could hold an approval without its withdrawal.
    if ((await Promise.race([this.reading, late])) === "late") return undefined;
    const matching = activeApprovals(this.log.contents.entries).filter(({ signatures }) =>
      signatures.includes(signature),
    );
    return matching.findLast(({ projects }) => projects.includes(projectOf(cwd)));
  }
}

/** The approval for a vent's own key, or one for its project that the merges from that key lead to. */
export function workaroundForVent({ key, project }: Vent, { curation, decisions }: Ledger): ApprovalEvent | undefined {
  const path = curation.path(key);
  const inherited = path.map(({ target }, step) => {
    const approval = decisions.approvals.get(target);
    const reaches =
      approval?.projects.includes(project) && path.slice(0, step + 1).every(({ event }) => carries(event, approval));
    return reaches ? approval : undefined;
  });
  return inherited.findLast(Boolean) ?? decisions.approvals.get(curation.home(key));
}

/** An agent must not aim a person's words at another problem by merging it in afterwards. */
function carries({ automatic, createdAt, context }: CurationEvent, approval: ApprovalEvent): boolean {
  const isByPerson = context.source === SOURCES.slash || context.source === SOURCES.cli;
  return isByPerson || automatic === true || timeOf(createdAt) < timeOf(approval.createdAt);
}
