import type { ApprovalEvent, Regression, ReviewEvent, TitleEvent } from "../model/events.ts";
import { SOURCES } from "../model/vocabulary.ts";
import { getOrCreate } from "../support/collections.ts";
import { timeOf } from "../support/time.ts";
import { Curation } from "./curation.ts";
import type { GroupDecisions } from "./group.ts";

type Decision = ReviewEvent | ApprovalEvent;

/** What people decided, filed under the key where each decision counts. */
export class Decisions {
  readonly approvals = new Map<string, ApprovalEvent>();
  /** The keys that were resolved at some time, so that a search for fixes need not read every decision. */
  readonly everResolved = new Set<string>();
  private readonly histories = new Map<string, Decision[]>();
  private readonly titles = new Map<string, TitleEvent>();
  private readonly regressions = new Map<string, string>();
  private readonly curation: Curation;

  constructor(curation: Curation) {
    this.curation = curation;
  }

  /** Returns the key that the event was filed under. */
  add(event: Decision | TitleEvent, key: string): string {
    const home = this.curation.home(key);
    if (event.eventType === "group_title") {
      const earlier = this.titles.get(home);
      if (!earlier || !isImportedBefore(event, earlier)) this.titles.set(home, event);
      return home;
    }
    if (event.eventType === "review_state") {
      this.addRegressions(event);
      if (event.state === "resolved") this.everResolved.add(home);
    }
    getOrCreate(this.histories, home, () => []).push(event);
    if (event.eventType === "workaround_approval") {
      if (event.action === "approve") this.approvals.set(home, event);
      if (event.action === "withdraw") this.approvals.delete(home);
    }
    return home;
  }

  addRegressions({ regressions = [] }: { regressions?: Regression[] }): void {
    for (const { fixId, at } of regressions) if (!this.regressions.has(fixId)) this.regressions.set(fixId, at);
  }

  get keys(): Iterable<string> {
    return [...this.histories.keys(), ...this.titles.keys()];
  }

  about(key: string): GroupDecisions | undefined {
    if (!this.histories.has(key) && !this.titles.has(key)) return undefined;
    return { reviews: this.reviews(key), title: this.titles.get(key)?.title, regressions: this.regressions };
  }

  history(key: string): readonly Decision[] {
    return this.histories.get(key) ?? [];
  }

  /** The review events that were not taken back; the last is in force. */
  reviews(key: string): ReviewEvent[] {
    let inForce: ReviewEvent[] = [];
    for (const event of this.history(key)) {
      if (event.eventType !== "review_state") continue;
      if (event.undoes) inForce = inForce.filter(({ id }) => id !== event.undoes);
      // An import appends another machine's older decisions, which must not overrule newer ones.
      else inForce.splice(inForce.findLastIndex((other) => !isImportedBefore(event, other)) + 1, 0, event);
    }
    return inForce;
  }

  review(key: string): ReviewEvent | undefined {
    return this.histories.has(key) ? this.reviews(key).at(-1) : undefined;
  }

  /** Every approval within a group, its own first. */
  approvalsIn(groupKey: string): ApprovalEvent[] {
    const own = this.approvals.get(groupKey);
    const merged = [...this.approvals].filter(([key]) => key !== groupKey && this.curation.resolve(key) === groupKey);
    return [...(own ? [own] : []), ...merged.map(([, approval]) => approval)];
  }
}

/** The approvals in force. A withdrawal names its approval's own key, so this needs no other file. */
export function activeApprovals(events: readonly (Decision | TitleEvent)[]): ApprovalEvent[] {
  const decisions = new Decisions(new Curation());
  for (const event of events) if (event.eventType === "workaround_approval") decisions.add(event, event.recurrenceKey);
  return [...decisions.approvals.values()];
}

function isImportedBefore(event: ReviewEvent | TitleEvent, other: ReviewEvent | TitleEvent): boolean {
  return event.context.source === SOURCES.import && timeOf(event.createdAt) < timeOf(other.createdAt);
}
