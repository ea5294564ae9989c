// The groups that pass a request's filters, and the summaries, queues and counts that are made from them.
import { REVIEW_STATES, type ReviewState } from "../model/vocabulary.ts";
import { countOf } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { firstInOrder } from "../support/sorting.ts";
import { type GroupSummary, POSTURES, type ReviewItem, reviewItem, summarise } from "./describe.ts";
import { type Filters, hasState, type StateFilter, type VentFilter } from "./filters.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { reviewOrder } from "./ranking.ts";

export interface Scope {
  generatedAt: string;
  classification: string;
  /** Of the whole store, before filters. */
  totalRecords: number;
  groupCount: number;
  matchingGroupCount: number;
  filters: Filters;
  hasFilters: boolean;
}

export interface Count {
  name: string;
  count: number;
}

export interface Summary {
  totalRecords: number;
  groupCount: number;
  candidateIncidentCount: number;
  groups: GroupSummary[];
}

export interface Queue extends Scope {
  reviewEventCount: number;
  queueCount: number;
  stateFilter: StateFilter;
  items: ReviewItem[];
}

export interface Bucket {
  state: ReviewState;
  count: number;
  description: string;
  items: ReviewItem[];
}

export interface Selection {
  ledger: Ledger;
  filter: VentFilter;
  /** The groups that pass the filters. */
  groups: readonly Group[];
  scope: Scope;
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
    groups: await mapYielding(first, summarise),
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
    items: await mapYielding(first, (group) => reviewItem(group, ledger)),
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

/** The commonest names among `items`, then by name. */
export async function tally<T>(
  items: readonly T[],
  limit: number,
  namesOf: (item: T) => Iterable<string | undefined>,
): Promise<Count[]> {
  const counts = new Map<string, number>();
  await forEachYielding(items, (item) => {
    for (const name of namesOf(item)) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  });
  return [...counts]
    .map(([name, count]) => ({ name, count }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name))
    .slice(0, limit);
}
