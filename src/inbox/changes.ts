// What the inbox can change. Each change is made by an action, and comes with the action that takes it back.
import { merge, removeAlias } from "../actions/decide/curate.ts";
import { setReview, undoReview } from "../actions/decide/state.ts";
import { approveWorkaround, withdrawWorkaround } from "../actions/decide/workaround.ts";
import { archive, restore, retentionPreview } from "../actions/maintain/retention.ts";
import type { ReviewItem } from "../ledger/describe.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import type { Run } from "./listing.ts";

export interface Change {
  /** As in "Resolved bug:x". */
  done: string;
  key: string;
  undo(): Promise<unknown>;
}

export async function changeState(
  run: Run,
  { recurrenceKey }: ReviewItem,
  reviewState: ReviewState,
  note?: string,
): Promise<Change> {
  const { details } = await run(setReview, { recurrenceKey, reviewState, reviewNote: note || undefined });
  const verb = reviewState === "new" ? "Reopened" : reviewState.charAt(0).toUpperCase() + reviewState.slice(1);
  const undo = (): Promise<unknown> => run(undoReview, { recurrenceKey, event: details.reviewEvent.id });
  return { done: `${verb} ${recurrenceKey}`, key: recurrenceKey, undo };
}

export async function mergeInto(run: Run, source: ReviewItem, target: ReviewItem): Promise<Change> {
  const sourceRecurrenceKey = source.recurrenceKey;
  await run(merge, { sourceRecurrenceKey, targetRecurrenceKey: target.recurrenceKey });
  const done = `Merged ${sourceRecurrenceKey} into ${target.recurrenceKey}`;
  return { done, key: sourceRecurrenceKey, undo: () => run(removeAlias, { sourceRecurrenceKey }) };
}

/** An empty text withdraws the workaround. */
export async function changeWorkaround(
  run: Run,
  { recurrenceKey, approvedWorkaround }: ReviewItem,
  text: string,
): Promise<Change> {
  const set = (to: string | undefined): Promise<unknown> =>
    to ? run(approveWorkaround, { recurrenceKey, text: to }) : run(withdrawWorkaround, { recurrenceKey });
  await set(text);
  const done = `${text ? "Approved" : "Withdrew"} the workaround for ${recurrenceKey}`;
  return { done, key: recurrenceKey, undo: () => set(approvedWorkaround) };
}

export async function archiveGroup(run: Run, { recurrenceKey }: ReviewItem): Promise<Change> {
  const { confirmationToken } = (await run(retentionPreview, { recurrenceKey })).details.retention;
  const { backupPath, restoreConfirmationToken } = (await run(archive, { recurrenceKey, confirmationToken })).details
    .retention;
  const undo = (): Promise<unknown> =>
    run(restore, { backupPath, confirmationToken: restoreConfirmationToken, mode: "merge" });
  return { done: `Archived ${recurrenceKey}`, key: recurrenceKey, undo };
}
