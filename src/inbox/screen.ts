import { detailLines } from "../views/detail.ts";
import { findingLines } from "../views/finding.ts";
import { counted } from "../views/format.ts";
import { wrapLine } from "../views/layout.ts";
import { type Row, rowLines } from "../views/rows.ts";
import type { Display } from "../views/style.ts";
import type { DialogBox } from "./dialogs.ts";
import { MAX_ROWS_SHOWN } from "./listing.ts";
import { dialogLines, footerLines, headerLine, helpLines, whyEmpty } from "./messages.ts";
import { questionLines } from "./questions.ts";
import type { InboxState } from "./state.ts";
import type { Terminal } from "./terminal.ts";

/** From this many columns, the detail is beside the list and not under it. */
const SIDE_BY_SIDE_FROM = 150;
const LIST_SHARE = 0.56;
/** The selection's bar, the mark, and a space. */
const GUTTER = 3;
/** The header, and the rules under it and above the footer. */
const FRAME_LINES = 3;

/** Lays the inbox out. Every line comes out exactly as wide as the terminal: a wider one would crash Pi. */
export class Screen {
  private firstRow = 0;
  /** The page's rows as text. They are laid out together, so that columns stay put while the list scrolls. */
  private table: { rows: Row[]; width: number; lines: string[] } | undefined;
  private readonly state: InboxState;
  private readonly terminal: Terminal;
  private readonly paint: Display["paint"];

  constructor(state: InboxState, terminal: Terminal) {
    this.state = state;
    this.terminal = terminal;
    this.paint = terminal.palette.paint;
  }

  draw(width: number, dialog: DialogBox | undefined): string[] {
    const height = this.terminal.rows();
    const rule = this.terminal.palette.border("─".repeat(width));
    const inner = { width: width - 2, paint: this.paint };
    const foot = indented(dialog ? dialogLines(dialog, this.state, inner) : footerLines(this.state, inner));
    const bodyHeight = Math.max(0, height - foot.length - FRAME_LINES);
    const body = padded(this.body(width, bodyHeight, rule), bodyHeight);
    // On a screen that is too short, a dialog's words matter more than the header.
    return [` ${headerLine(this.state, inner)}`, rule, ...body, rule, ...foot]
      .slice(-height)
      .map((line) => this.fit(line, width));
  }

  private body(width: number, height: number, rule: string): string[] {
    const { listing, view, questions } = this.state;
    const display = { width, paint: this.paint };
    const pane = (lines: string[], rows: number): string[] => indented(this.scrolled(lines, width - 2, rows));
    if (view === "help") return pane(helpLines(display), height);
    if (view === "questions") return pane(questionLines(questions, display), height);
    if (listing.total === 0) return pane(["", whyEmpty(this.state)], height);
    if (view === "detail") return pane(this.detail(width - 2), height);
    if (width < SIDE_BY_SIDE_FROM) {
      const list = this.list(width, Math.floor(height / 2));
      return [...list, rule, ...pane(this.detail(width - 2), height - list.length - 1)];
    }
    const listWidth = Math.floor(width * LIST_SHARE);
    const detailWidth = width - listWidth - 3;
    const detail = this.scrolled(this.detail(detailWidth), detailWidth, height);
    const divider = this.terminal.palette.border("│");
    return padded(this.list(listWidth, height), height).map(
      (line, row) => `${this.fit(line, listWidth)}${divider} ${detail[row] ?? ""}`,
    );
  }

  private list(width: number, height: number): string[] {
    const { paint, state } = this;
    const { page, index, total, marked } = state.listing;
    if (this.table?.rows !== page.rows || this.table.width !== width) {
      this.table = { rows: page.rows, width, lines: rowLines(page.rows, { width: width - GUTTER - 1, paint }) };
    }
    const [titles = "", ...lines] = this.table.lines;
    const count = Math.max(1, Math.min(height - 1, MAX_ROWS_SHOWN, page.rows.length));
    state.rowsShown = count;
    // Scroll no further than it takes to show the selection, and stay within the rows that are held.
    const lowest = Math.max(this.firstRow, index - count + 1, page.start);
    const highest = Math.min(index, total - count, page.start + page.rows.length - count);
    this.firstRow = Math.max(0, Math.min(lowest, highest));
    const shown = Array.from({ length: count }, (_, row) => {
      const at = this.firstRow + row - page.start;
      const line = `${marked.has(page.rows[at]?.id ?? "") ? paint("accent", "●") : " "} ${lines[at] ?? ""}`;
      if (this.firstRow + row !== index) return ` ${line}`;
      return this.terminal.palette.selected(this.fit(`${paint("accent", "▌")}${line}`, width));
    });
    return [" ".repeat(GUTTER) + titles, ...shown];
  }

  private detail(width: number): string[] {
    const { selected, detail } = this.state.listing;
    const display = { width, paint: this.paint, now: Date.now() };
    if (detail) return detailLines(detail, display, selected?.finding);
    if (selected?.finding && !selected.group) return findingLines(selected.finding, display);
    return [this.paint("bold", selected?.title ?? "")];
  }

  /** The part of `whole` that the person has scrolled to, with a last line that tells of more. */
  private scrolled(whole: string[], width: number, height: number): string[] {
    const { state } = this;
    const lines = whole.flatMap((line) => wrapLine(line, width));
    state.detailScroll = Math.max(0, Math.min(state.detailScroll, lines.length - height));
    const shown = lines.slice(state.detailScroll, state.detailScroll + Math.max(0, height));
    const hidden = lines.length - state.detailScroll - shown.length;
    return hidden > 0 && shown.length > 1
      ? shown.with(-1, this.paint("dim", `→ ${counted(hidden + 1, "more line")}`))
      : shown;
  }

  private fit(line: string, width: number): string {
    const { kit } = this.terminal;
    const spare = width - kit.visibleWidth(line);
    return spare >= 0 ? line + " ".repeat(spare) : kit.truncateToWidth(line.trimEnd(), width, "…", true);
  }
}

function indented(lines: string[]): string[] {
  return lines.map((line) => ` ${line}`);
}

function padded(lines: string[], height: number): string[] {
  return Array.from({ length: height }, (_, row) => lines[row] ?? "");
}
