import { CLASSIFICATION, REVIEW_STATES, type ReviewState } from "../../membrane/vocabulary.ts";
import { POSTURES, reviewItem, summarise } from "../../recurrence/describe.ts";
import { type Filters, hasState, Sieve, type StateFilter } from "../../recurrence/filters.ts";
import type { Group } from "../../recurrence/group.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { reviewOrder } from "../../recurrence/ranking.ts";
import { countOf } from "../../support/collections.ts";
import { firstInOrder } from "../../support/first-in-order.ts";
import { pacedMap } from "../../support/pace.ts";
import type { Bucket, Queue, Scope, Summary } from "../../views/data.ts";
import type { Context } from "../action.ts";
import { userPath } from "./user-path.ts";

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
  const sieve = new Sieve(filters, (path) => userPath(path, context));
  return context.keeper.read((ledger) => {
    const groups = sieve[apply](ledger.groups);
    const scope: Scope = {
      generatedAt: new Date().toISOString(),
      classification: CLASSIFICATION,
      totalRecords: ledger.ventCount,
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

export async function summaryOf(groups: readonly Group[], limit: number): Promise<Summary> {
  const { first } = await firstInOrder(groups, limit, reviewOrder);
  return {
    totalRecords: ventCount(groups),
    groupCount: groups.length,
    candidateIncidentCount: candidateCount(groups),
    groups: await pacedMap(first, summarise),
  };
}

export async function queueOf(
  { ledger, groups, scope }: Selection,
  stateFilter: StateFilter,
  limit: number,
): Promise<Queue> {
  const { first, total } = await firstInOrder(groups, limit, reviewOrder, (group) => hasState(group, stateFilter));
  return {
    ...scope,
    reviewEventCount: ledger.store.logs.reviewEvents.contents.entries.length,
    queueCount: total,
    stateFilter,
    items: await pacedMap(first, (group) => reviewItem(group, ledger)),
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

export async function bucketsOf(selection: Selection, limit: number): Promise<Bucket[]> {
  const buckets: Bucket[] = [];
  for (const [state, groups] of byState(selection.groups)) {
    const { items } = await queueOf({ ...selection, groups }, "all", limit);
    buckets.push({ state, count: groups.length, description: POSTURES[state].summary, items });
  }
  return buckets;
}
