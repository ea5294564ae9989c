import type { Caller } from "../actions/action.ts";
import { type ActionResult, call } from "../actions/execute.ts";
import type { Database } from "../ledger/database.ts";
import { type Change, Changes } from "./changes.ts";
import type { Dialog } from "./dialogs.ts";
import { Listing, type ListingFilters, type Run } from "./listing.ts";
import { LogScan } from "./log-scan.ts";

export interface Notice {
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
  /** What fills the screen: the list above the detail, the detail alone, or the keys. */
  view: "list" | "detail" | "help" = "list";
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  /** Set once the person leaves, with the draft that they asked for. */
  exit: { draft?: ActionResult } | undefined;
  /** How many rows the last frame showed. */
  rowsShown = 1;
  detailScroll = 0;
  /** Until a key is pressed, the first row stays selected as findings come in. */
  isTouched = false;
  /** Called when the scan has changed what there is to draw. */
  onScanNews = (): void => {};
  private readonly made: Change[] = [];

  /** Resolves once the groups are read. The findings follow. */
  static async open(person: Caller, db: Database, filters: ListingFilters): Promise<InboxState> {
    const state = new InboxState(person, db, filters);
    await state.listing.reload();
    await state.listing.loadDetail();
    state.startScan();
    return state;
  }

  private constructor(person: Caller, db: Database, filters: ListingFilters) {
    this.run = (action, params) => call(action, params, { ...person, knownFindings: this.scan.findings }, db);
    this.scan = new LogScan(person, db);
    this.listing = new Listing(this.run, this.scan, filters);
    this.changes = new Changes(this.run, this.scan);
  }

  startScan(): void {
    let shown = this.scan.findings;
    this.scan.start(this.listing.filters, () => {
      if (shown !== this.scan.findings) this.listing.refreshFindings(this.isTouched);
      shown = this.scan.findings;
      this.onScanNews();
    });
  }

  /** Makes a change, remembers how to undo it, and selects the row `nextId`, or else the one that it changed. */
  async apply(making: Promise<Change>, nextId?: string): Promise<void> {
    let id = this.listing.selected?.id;
    try {
      const change = await making;
      this.made.push(change);
      this.listing.marked.clear();
      this.notice = { text: change.done, isUndoable: true };
      id = nextId ?? change.key;
    } finally {
      // A change that failed may still have made a finding's group.
      await this.listing.reload(id);
    }
  }

  async undo(): Promise<void> {
    const change = this.made.pop();
    await change?.undo();
    this.notice = { text: change ? `Undone: ${change.done}` : "Nothing to undo." };
    await this.listing.reload(change?.key);
  }

  /** Shows other rows, from the top or with the row `id` selected. */
  relist(view: Partial<Pick<Listing, "merging" | "query" | "filters">>, id?: string): Promise<void> {
    this.view = "list";
    return Object.assign(this.listing, view, { index: 0 }).reload(id);
  }

  close(draft?: ActionResult): void {
    this.exit ??= { draft };
    this.scan.stop();
  }
}
