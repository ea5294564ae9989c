import type { ReviewItem } from "../ledger/describe.ts";
import type { Verdict } from "../ledger/verdicts.ts";
import { isoTime, timeOf } from "../support/time.ts";
import { counted, day, number, span } from "./format.ts";
import type { Tone } from "./style.ts";

export const VERDICT_TONES: Record<Verdict["status"], Tone> = {
  held: "success",
  helped: "success",
  regressed: "error",
  "did not help": "error",
  "not told": "warning",
  "too early to tell": "dim",
  "no new vents": "dim",
};

/** The verdict on a group's fix or workaround, with its evidence. Empty if it has neither. */
export function fixVerdict(item: ReviewItem, now: number): string {
  return [verdictLabel(item, now), verdictEvidence(item)].filter(Boolean).join(": ");
}

/** A few words, such as "held" or "regressed after 3d". */
export function verdictLabel({ verdict, reviewedAt, regressedAt }: ReviewItem, now: number): string {
  if (!verdict) return "";
  const { of, status, untoldAgents = [] } = verdict;
  if (status === "not told") return `still failing, with no record of telling ${untoldAgents.join(" or ")}`;
  if (of === "workaround") return status === "too early to tell" ? status : `workaround ${status}`;
  if (status === "regressed") return `regressed after ${span(timeOf(regressedAt) - timeOf(reviewedAt))}`;
  return status === "no new vents" ? `no new vents for ${span(now - timeOf(reviewedAt))}` : status;
}

/** Empty with no log to go by. */
export function verdictEvidence({ verdict }: ReviewItem): string {
  if (!verdict?.before || !verdict.since) return "";
  const { status, before, since } = verdict;
  const earlier = `in ${number(before.hit)} of ${counted(before.of, "session")} before`;
  const later = since.of > 0 ? `${number(since.hit)} of ${number(since.of)} since` : "no session since";
  const byVent = status === "regressed" && since.hit === 0 ? ", but a vent came" : "";
  return `${earlier}; ${later}${byVent}`;
}

export function failedFixLines(fixes: readonly { time: number; regressedAt?: string }[]): string[] {
  return fixes.flatMap(({ time, regressedAt }) =>
    regressedAt ? `The fix of ${day(isoTime(time))} failed on ${day(regressedAt)}.` : [],
  );
}
