import type { ApprovalEvent } from "../membrane/events.ts";
import { Store } from "../store/store.ts";
import { standingApprovals } from "./decisions.ts";
import { projectOf } from "./projects.ts";

/** A person's tool call waits for this, so a slow disk costs a hint and not their time. */
const PATIENCE_MS = 40;

/** Finds the approved workaround for a failure. It reads only the review events, however many vents there are. */
export class Workarounds {
  private readonly log: Store["logs"]["reviewEvents"];
  private reading: Promise<void> | undefined;

  constructor(storeDir: string) {
    this.log = new Store(storeDir).logs.reviewEvents;
  }

  async find(signature: string, cwd: string): Promise<ApprovalEvent | undefined> {
    this.reading ??= this.log.refresh().finally(() => {
      this.reading = undefined;
    });
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, "late").unref());
    // A half-read file could hold an approval without its withdrawal.
    if ((await Promise.race([this.reading, late])) === "late") return undefined;
    const matching = standingApprovals(this.log.contents.entries).filter(({ signatures }) =>
      signatures.includes(signature),
    );
    return matching.findLast(({ projects }) => projects.includes(projectOf(cwd)));
  }
}
