// What happened after a group was closed: whether a fix failed, and whether a dismissed problem grew.
import type { Regression, ReviewEvent } from "../model/events.ts";
import { type ReviewState, SEVERITY_RANK } from "../model/vocabulary.ts";
import { isoTime, MINUTE, timeOf } from "../support/time.ts";
import type { AmendedVent } from "./amended-vent.ts";
import { covers } from "./projects.ts";

export type Flag = "regressed" | "escalating";

/** One time that a group was resolved. */
export interface Fix {
  /** The id of its review event. */
  id: string;
  kind: "resolved";
  /** Epoch milliseconds. */
  time: number;
  /** When the next change of state replaced it. */
  until?: number;
  /** The first sign that it had failed. */
  regressedAt?: string;
  /** The projects that it covers; all, when absent. */
  projects?: string[];
  note?: string;
  ref?: string;
}

export interface Evidence {
  vents: readonly AmendedVent[];
  loggedFailureAt?: number;
}

const MIN_VENTS_TO_ESCALATE = 3;

export function isClosed(state: ReviewState): boolean {
  return state === "dismissed" || state === "resolved";
}

/** Whether the evidence has reopened a group that `review` closed. */
export function flagOf(review: ReviewEvent, evidence: Evidence): Flag | undefined {
  if (review.state === "resolved") return firstFailure(review, evidence) === undefined ? undefined : "regressed";
  return review.state === "dismissed" && hasOutgrown(review, evidence.vents) ? "escalating" : undefined;
}

/** The fixes among `reviews`, oldest first. `recorded` has the regressions that events and receipts have kept. */
export function fixesOf(
  reviews: readonly ReviewEvent[],
  evidence: Evidence,
  recorded: ReadonlyMap<string, string>,
): Fix[] {
  return reviews.flatMap((review, index): Fix | [] => {
    if (review.state !== "resolved") return [];
    const { id, projects, note, ref } = review;
    const next = reviews[index + 1];
    const until = next && timeOf(next.createdAt);
    const failedAt = firstFailure(review, evidence);
    const hasFailed = failedAt !== undefined && (until === undefined || failedAt <= until);
    const regressedAt = recorded.get(id) ?? (hasFailed ? isoTime(failedAt) : undefined);
    return { id, kind: "resolved", time: timeOf(review.createdAt), until, regressedAt, projects, note, ref };
  });
}

/** The failed fixes, in the form in which events and receipts keep them. */
export function regressionsOf(fixes: readonly Fix[] = []): Regression[] {
  return fixes.flatMap(({ id, regressedAt }) => (regressedAt ? { fixId: id, at: regressedAt } : []));
}

function firstFailure(review: ReviewEvent, { vents, loggedFailureAt = 0 }: Evidence): number | undefined {
  const isLater = laterThan(review);
  let first = loggedFailureAt > timeOf(review.createdAt) ? loggedFailureAt : undefined;
  for (const vent of vents) {
    if ((first === undefined || vent.time < first) && isLater(vent) && covers(review, vent.project)) first = vent.time;
  }
  // A vent that is dated in the future cannot have arrived later than now.
  return first !== undefined && first > Date.now() + MINUTE ? Date.now() : first;
}

/**
 * Whether a dismissed group has since got a more severe vent, or has doubled in size. The original tool's events hold
 * no size or severity, so for them these are worked out from the earlier vents.
 */
function hasOutgrown(review: ReviewEvent, vents: readonly AmendedVent[]): boolean {
  const isLater = laterThan(review);
  const before = { count: 0, rank: -1 };
  const after = { count: 0, rank: -1 };
  for (const vent of vents) {
    if (review.projects && !covers(review, vent.project)) continue;
    const side = isLater(vent) ? after : before;
    side.count++;
    side.rank = Math.max(side.rank, vent.rank);
  }
  const rankThen = review.maxSeverity ? SEVERITY_RANK[review.maxSeverity] : before.rank;
  const countThen = review.recordCount ?? before.count;
  // A graver vent counts whatever its date: the decision's author did not see it.
  const isGraver = rankThen >= 0 && Math.max(before.rank, after.rank) > rankThen;
  return isGraver || after.count >= Math.max(MIN_VENTS_TO_ESCALATE, countThen);
}

function laterThan({ createdAt, postdatedVentIds }: ReviewEvent): (vent: AmendedVent) => boolean {
  const decidedAt = timeOf(createdAt);
  return (vent) => vent.time > decidedAt && !postdatedVentIds?.includes(vent.fields.id);
}
