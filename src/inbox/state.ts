import type { Caller, Reader } from "../actions/action.ts";
import { type ActionResult, call, reportError } from "../actions/execute.ts";
import { readSelection } from "../actions/params.ts";
import { existingRoots } from "../findings/logs/log-files.ts";
import type { Database } from "../ledger/database.ts";
import { openQuestions } from "../ledger/regrouping.ts";
import { userPath } from "../support/paths.ts";
import { type Change, Changes } from "./changes.ts";
import type { Dialog } from "./dialogs.ts";
import { Listing, type ListingFilters, type Run } from "./listing.ts";
import { LogScan } from "./log-scan.ts";
import { Questions } from "./questions.ts";

interface Notice {
  text: string;
  /** The key that takes it back is shown, however long the text is. */
  isUndoable?: boolean;
  isError?: boolean;
}

/** All that an open inbox remembers. Keys change it, and the screen draws it. */
export class InboxState {
  readonly run: Run;
  readonly scan: LogScan;
  readonly listing: Listing;
  readonly changes: Changes;
  readonly questions = new Questions();
  /** What fills the screen. The list has the selected row's detail under or beside it. */
  view: "list" | "detail" | "questions" | "help" = "list";
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  /** Set once the person leaves, with the draft that they asked for. */
  exit: { draft?: ActionResult } | undefined;
  /** How many rows the last frame showed. */
  rowsShown = 1;
  detailScroll = 0;
  /** Until a key is pressed, the first row stays selected as findings come in. */
  hasHadKey = false;
  /** Runs a step between two keys, and then draws. Background work applies its results through this. */
  enqueue: (step: () => unknown) => void = () => {};
  private readonly undoStack: Change[] = [];
  private readonly reader: Reader;

  /** Resolves once the groups are read. The findings follow, after `startScan`. */
  static async open(person: Caller, db: Database, filters: ListingFilters): Promise<InboxState> {
    const paths = filters.paths && existingRoots(filters.paths.map((path) => userPath(path, person)));
    const state = new InboxState(person, db, { ...filters, paths });
    await state.listing.reload();
    await state.listing.loadDetail();
    return state;
  }

  private constructor(person: Caller, db: Database, filters: ListingFilters) {
    this.reader = { ...person, db };
    this.run = (action, params) => call(action, params, { ...person, knownFindings: this.scan.findings }, db);
    this.scan = new LogScan(this.reader);
    this.listing = new Listing(this.run, this.scan, filters);
    this.changes = new Changes(this.run, db, this.scan);
  }

  startScan(): void {
    const { scan, listing } = this;
    scan.start(listing.filters, () =>
      this.enqueue(async () => {
        listing.updateFindings(this.hasHadKey);
        if (scan.progress) return;
        // A finished scan has brought the verdicts up to date, and may have reopened a group.
        await listing.reload(this.hasHadKey ? listing.selected?.id : undefined);
      }),
    );
  }

  /** Comparing every group can take seconds, so keys are answered meanwhile. */
  askQuestions(): void {
    const { project } = this.listing.filters;
    this.show("questions");
    this.questions.waiting = undefined;
    readSelection({ project }, this.reader, ({ ledger, groups }) => openQuestions(ledger, groups)).then(
      (waiting) => this.enqueue(() => Object.assign(this.questions, { waiting })),
      (error) => this.enqueue(() => this.fail(error)),
    );
  }

  show(view: InboxState["view"]): void {
    this.view = view;
    this.detailScroll = 0;
  }

  /** Shows other rows, from the top or with the row `id` selected. */
  relist(change: Partial<Pick<Listing, "merging" | "query" | "filters">>, id?: string): Promise<void> {
    this.show("list");
    return Object.assign(this.listing, change, { index: 0 }).reload(id);
  }

  /** Makes a change, remembers how to undo it, and selects the row `nextId`, or else the one that it changed. */
  async apply(making: Promise<Change>, nextId?: string): Promise<void> {
    let id = this.listing.selected?.id;
    try {
      const change = await making;
      this.undoStack.push(change);
      this.listing.marked.clear();
      this.notice = { text: change.done, isUndoable: true };
      id = nextId ?? change.key;
    } finally {
      // A change that failed may still have made a finding's group.
      await this.listing.reload(id);
    }
  }

  async undo(): Promise<void> {
    const change = this.undoStack.pop();
    if (change) {
      await change.undo();
      this.notice = { text: change.undone ?? `Undone: ${change.done}` };
    } else {
      this.notice = { text: "Nothing to undo." };
    }
    await this.listing.reload(change?.key);
  }

  fail(error: unknown): void {
    this.notice = { text: reportError(error).message.split("\n")[0] as string, isError: true };
  }

  close(draft?: ActionResult): void {
    this.exit ??= { draft };
    this.scan.stop();
  }
}
