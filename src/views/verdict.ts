import type { ReviewItem } from "../ledger/describe.ts";
import { timeOf } from "../support/time.ts";
import { span } from "./format.ts";

/** Whether a resolved group's fix has held, and for how long. */
export function fixVerdict({ flag, reviewedAt, regressedAt }: ReviewItem, now: number): string {
  const since = timeOf(reviewedAt);
  return flag ? `regressed after ${span(timeOf(regressedAt) - since)}` : `held for ${span(now - since)}`;
}
