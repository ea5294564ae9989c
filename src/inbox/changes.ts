// What the inbox can change. Each change is made by an action, and comes with the action that takes it back.
import { keepApart, merge, removeAlias } from "../actions/decide/curate.ts";
import { ack, dismiss, resolve, setTitle, undoReview } from "../actions/decide/state.ts";
import { approveWorkaround, withdrawWorkaround } from "../actions/decide/workaround.ts";
import { promote } from "../actions/look/scan.ts";
import { archive, restore, retentionPreview } from "../actions/maintain/retention.ts";
import type { Database } from "../ledger/database.ts";
import type { Question } from "../ledger/regrouping.ts";
import { clip } from "../membrane/text.ts";
import { TITLE_LIMIT } from "../model/events.ts";
import { counted } from "../views/format.ts";
import type { Row } from "../views/rows.ts";
import type { Run } from "./listing.ts";
import type { LogScan } from "./log-scan.ts";
import type { Questions } from "./questions.ts";

export interface Change {
  /** As in "Resolved: pnpm is missing". */
  done: string;
  /** The key of the group that was changed, or of the first if there were several. */
  key: string;
  undo(): unknown;
  /** The notice after `undo`, in place of the usual "Undone: …". */
  undone?: string;
}

type Subject = Pick<Row, "id" | "title" | "group" | "finding">;

const VERBS = { Acknowledged: ack, Dismissed: dismiss, Resolved: resolve };
export type Verb = keyof typeof VERBS;

export class Changes {
  private readonly run: Run;
  private readonly db: Database;
  private readonly scan: LogScan;

  constructor(run: Run, db: Database, scan: LogScan) {
    this.run = run;
    this.db = db;
    this.scan = scan;
  }

  async decide(rows: readonly Row[], verb: Verb, note?: string): Promise<Change> {
    const ids = await Promise.all(rows.map((row) => this.keyOf(row)));
    const { reviewEvents } = (await this.run(VERBS[verb], { ids, note: note || undefined })).details;
    const undo = (): Promise<unknown> =>
      Promise.all(reviewEvents.map(({ recurrenceKey, id }) => this.run(undoReview, { recurrenceKey, event: id })));
    return { done: `${verb}${naming(rows)}`, key: ids[0] as string, undo };
  }

  async merge(sources: readonly Subject[], target: Subject): Promise<Change> {
    const merges: { sourceRecurrenceKey: string; event: string }[] = [];
    for (const source of sources) {
      const sourceRecurrenceKey = await this.keyOf(source);
      const { details } = await this.run(merge, { sourceRecurrenceKey, targetRecurrenceKey: target.id });
      merges.push({ sourceRecurrenceKey, event: details.curationEvent.id });
    }
    // Naming the event takes the merge back without keeping the pair apart for good.
    const undo = (): Promise<unknown> => Promise.all(merges.map((made) => this.run(removeAlias, made)));
    const done = `Merged ${counted(sources.length, "group")} into${naming([target])}`;
    return { done, key: merges[0]?.sourceRecurrenceKey as string, undo };
  }

  /** Yes merges the two groups, and no keeps them apart. An undo asks the question again. */
  async answer(questions: Questions, { source, target }: Question, isYes: boolean): Promise<Change> {
    const key = source.recurrenceKey;
    if (isYes) {
      const merged = await this.merge([{ ...source, id: key }], { ...target, id: target.recurrenceKey });
      const askAgain = questions.settle(true);
      return { ...merged, undo: () => Promise.resolve(merged.undo()).then(askAgain) };
    }
    await this.run(keepApart, { sourceRecurrenceKey: key, targetRecurrenceKey: target.recurrenceKey });
    const done = `Kept ${source.shortId} and ${target.shortId} apart`;
    return { done, key, undo: questions.settle(false), undone: "They stay apart, unless you now merge them." };
  }

  async retitle(row: Row, text: string): Promise<Change> {
    const id = await this.keyOf(row);
    const { title } = (await this.run(setTitle, { id, text })).details;
    const undo = (): Promise<unknown> => this.run(setTitle, { id, text: clip(row.title, TITLE_LIMIT) });
    return { done: `Titled: ${title}`, key: id, undo };
  }

  /** An empty text withdraws the workaround. A new text keeps the scope of the one that it replaces. */
  async setWorkaround(row: Row, text: string): Promise<Change> {
    const recurrenceKey = await this.keyOf(row);
    const [earlier] = await this.db.read(({ decisions }) => decisions.approvalsIn(recurrenceKey));
    const set = (to: string | undefined): Promise<unknown> =>
      to
        ? this.run(approveWorkaround, { recurrenceKey, text: to, scope: earlier?.scope })
        : this.run(withdrawWorkaround, { recurrenceKey });
    await set(text);
    const done = `${text ? "Approved" : "Withdrew"} the workaround for${naming([row])}`;
    return { done, key: recurrenceKey, undo: () => set(earlier?.text) };
  }

  async archive(row: Row): Promise<Change> {
    const recurrenceKey = row.id;
    const { confirmationToken } = (await this.run(retentionPreview, { recurrenceKey })).details.retention;
    const { retention } = (await this.run(archive, { recurrenceKey, confirmationToken })).details;
    const { backupPath, restoreConfirmationToken } = retention;
    const undo = (): Promise<unknown> =>
      this.run(restore, { backupPath, confirmationToken: restoreConfirmationToken, mode: "merge" });
    return { done: `Archived${naming([row])}`, key: recurrenceKey, undo };
  }

  /** A decision on a finding makes its group first. */
  private async keyOf({ id, group, finding }: Subject): Promise<string> {
    if (group || !finding) return id;
    const { recurrenceKey } = (await this.run(promote, { finding: finding.id })).details;
    this.scan.link(finding, recurrenceKey);
    return recurrenceKey;
  }
}

/** What follows a verb in a notice: ": pnpm is missing" for one row, or " 3 groups". */
function naming(rows: readonly Subject[]): string {
  return rows.length === 1 ? `: ${rows[0]?.title}` : ` ${counted(rows.length, "group")}`;
}
