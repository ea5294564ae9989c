import type { ReviewEvent } from "../membrane/events.ts";
import { SEVERITY_RANK } from "../membrane/vocabulary.ts";
import { obtain } from "../support/collections.ts";
import { timeOf } from "../support/time.ts";
import type { Vent } from "./vent.ts";

export type Flag = "regressed" | "escalating";

const MIN_VENTS_TO_ESCALATE = 3;

/** Every ranking asks for every closed group's flag, so an event's time is parsed once. */
const decisionTimes = new WeakMap<ReviewEvent, number>();

/** Whether vents since `review` have reopened a group that it closed. */
export function flagOf(review: ReviewEvent, group: { lastTime: number; vents: readonly Vent[] }): Flag | undefined {
  if (review.state !== "resolved" && review.state !== "dismissed") return undefined;
  const decidedAt = obtain(decisionTimes, review, () => timeOf(review.createdAt));
  if (group.lastTime <= decidedAt) return undefined;
  if (review.state === "resolved") return "regressed";
  return hasOutgrown(review, decidedAt, group.vents) ? "escalating" : undefined;
}

/** The original tool's events do not say how the group stood, so for them the earlier vents tell. */
function hasOutgrown(review: ReviewEvent, decidedAt: number, vents: readonly Vent[]): boolean {
  const before = { count: 0, rank: -1 };
  const after = { count: 0, rank: -1 };
  for (const { time, rank } of vents) {
    const side = time > decidedAt ? after : before;
    side.count++;
    side.rank = Math.max(side.rank, rank);
  }
  const rankThen = review.maxSeverity ? SEVERITY_RANK[review.maxSeverity] : before.rank;
  const countThen = review.recordCount ?? before.count;
  return (rankThen >= 0 && after.rank > rankThen) || after.count >= Math.max(MIN_VENTS_TO_ESCALATE, countThen);
}
