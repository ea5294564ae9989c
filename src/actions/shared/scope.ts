import { CLASSIFICATION, REVIEW_STATES, type ReviewState } from "../../membrane/vocabulary.ts";
import { POSTURES, type ReviewItem, reviewItem, summarise } from "../../recurrence/describe.ts";
import { type Filters, hasState, Sieve, type StateFilter } from "../../recurrence/filters.ts";
import type { Group } from "../../recurrence/group.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { reviewOrder } from "../../recurrence/ranking.ts";
import { countOf, firstInOrder } from "../../support/collections.ts";
import type { Bucket, Queue, Scope, Summary } from "../../views/data.ts";
import type { Context } from "../action.ts";

export interface Selection {
  ledger: Ledger;
  sieve: Sieve;
  /** The groups that pass the filters. */
  groups: readonly Group[];
  scope: Scope;
}

/** Reads the store and hands `work` the groups that the request's filters leave. */
export function readSelection<T>(
  filters: Filters,
  context: Context,
  work: (selection: Selection) => T | Promise<T>,
  apply: "groups" | "narrowed" = "groups",
): Promise<T> {
  const sieve = new Sieve(filters, context.cwd);
  return context.keeper.read((ledger) => {
    const groups = sieve[apply](ledger.groups);
    const scope: Scope = {
      generatedAt: new Date().toISOString(),
      classification: CLASSIFICATION,
      totalRecords: ventCount(ledger.groups),
      groupCount: ledger.groups.length,
      matchingGroupCount: groups.length,
      filters: sieve.filters,
      hasFilters: !sieve.isEmpty,
    };
    return work({ ledger, sieve, groups, scope });
  });
}

export function ventCount(groups: readonly Group[]): number {
  let count = 0;
  for (const group of groups) count += group.count;
  return count;
}

export function candidateCount(groups: readonly Group[]): number {
  return countOf(groups, (group) => group.isCandidate);
}

function firstItems(groups: readonly Group[], limit: number, ledger: Ledger): ReviewItem[] {
  return firstInOrder(groups, limit, reviewOrder).map((group) => reviewItem(group, ledger));
}

export function summaryOf(groups: readonly Group[], limit: number): Summary {
  return {
    totalRecords: ventCount(groups),
    groupCount: groups.length,
    candidateIncidentCount: candidateCount(groups),
    groups: firstInOrder(groups, limit, reviewOrder).map(summarise),
  };
}

export function queueOf({ ledger, groups, scope }: Selection, stateFilter: StateFilter, limit: number): Queue {
  const queued = groups.filter((group) => hasState(group, stateFilter));
  return {
    ...scope,
    reviewEventCount: ledger.store.logs.reviewEvents.contents.entries.length,
    queueCount: queued.length,
    stateFilter,
    items: firstItems(queued, limit, ledger),
  };
}

/** `resolved` appears only once something is, so that a store without it reads just as the original tool read it. */
function byState(groups: readonly Group[]): Map<ReviewState, Group[]> {
  const buckets = new Map(REVIEW_STATES.map((state): [ReviewState, Group[]] => [state, []]));
  for (const group of groups) buckets.get(group.state)?.push(group);
  if (buckets.get("resolved")?.length === 0) buckets.delete("resolved");
  return buckets;
}

export function perState<T>(groups: readonly Group[], measure: (groups: Group[]) => T): { [S in ReviewState]?: T } {
  return Object.fromEntries([...byState(groups)].map(([state, members]) => [state, measure(members)]));
}

export function bucketsOf({ ledger, groups }: Selection, limit: number): Bucket[] {
  return [...byState(groups)].map(([state, members]) => ({
    state,
    count: members.length,
    description: POSTURES[state].summary,
    items: firstItems(members, limit, ledger),
  }));
}
