import { filterWords } from "../ledger/filters.ts";
import { detailLines } from "../views/detail.ts";
import { findingLines } from "../views/finding.ts";
import { counted, number } from "../views/format.ts";
import { CANDIDATE_LEGEND } from "../views/group-table.ts";
import { wrapLine } from "../views/layout.ts";
import { type Row, rowLines } from "../views/rows.ts";
import type { Display } from "../views/style.ts";
import { cutToWidth } from "../views/table.ts";
import type { DialogBox } from "./dialogs.ts";
import { BROWSING, bindingsFor } from "./keys.ts";
import { MAX_ROWS_SHOWN } from "./listing.ts";
import { questionLines } from "./questions.ts";
import type { InboxState } from "./state.ts";
import type { Terminal } from "./terminal.ts";

const FINDING_LEGEND = '"has rule" and "in logs" mark findings, which are recorded only once you decide on them.';
const SIDE_BY_SIDE_FROM = 150;
const LIST_SHARE = 0.56;
/** The selection's bar, the mark, and a space. */
const GUTTER = 3;
/** The header, and the rules under it and above the footer. */
const FRAME_LINES = 3;

/** Draws the inbox. Every line comes out exactly as wide as the terminal: a wider one would crash Pi. */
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
    const foot = indented(dialog ? this.dialogLines(dialog, width - 2) : this.footer(width - 2));
    const bodyHeight = Math.max(0, height - foot.length - FRAME_LINES);
    const body = padded(this.body(width, bodyHeight, rule), bodyHeight);
    // On a screen that is too short, a dialog's words matter more than the header.
    return [` ${this.header(width - 2)}`, rule, ...body, rule, ...foot]
      .slice(-height)
      .map((line) => this.fit(line, width));
  }

  private header(width: number): string {
    const { paint } = this;
    const { merging, query, total, alerts, filters, index, marked } = this.state.listing;
    if (merging) {
      const what = merging.length === 1 ? merging[0]?.title : counted(merging.length, "group");
      return `${paint("warning", paint("bold", "Merge into which group?"))}  ${what}`;
    }
    const name = paint("accent", paint("bold", "Vent inbox"));
    const { view, questions, scan } = this.state;
    if (view === "questions") {
      return `${name}  ${paint("dim", questions.waiting ? `${counted(questions.waiting.length, "pair")} to compare` : "")}`;
    }
    const which = query ? `found for "${query}"` : (filters.reviewState ?? "open");
    const place = total > 0 ? `${number(index + 1)} of ${number(total)} ${which}` : `0 ${which}`;
    const left = [
      name,
      paint("dim", [place, ...filterWords(filters)].join(" · ")),
      alerts.regressedCount > 0 && paint("error", `${alerts.regressedCount} regressed`),
      alerts.possibleRegressionCount > 0 && paint("warning", `${alerts.possibleRegressionCount} may be back (c)`),
      marked.size > 0 && paint("accent", `${marked.size} selected`),
    ]
      .filter(Boolean)
      .join("  ");
    const isCut = scan.findingCount > scan.findings.length;
    const status =
      scan.progress ?? (isCut ? `top ${scan.findings.length} of ${number(scan.findingCount)} findings` : "");
    const room = width - this.terminal.kit.visibleWidth(left) - 2;
    return room > 1 ? `${left}  ${paint("dim", cutToWidth(status, room).padStart(room))}` : left;
  }

  private body(width: number, height: number, rule: string): string[] {
    const { listing, view, questions } = this.state;
    const pane = (lines: string[], rows: number): string[] => indented(this.scrolled(lines, width - 2, rows));
    if (view === "help") return pane(this.helpLines(), height);
    if (view === "questions") return pane(questionLines(questions, { width, paint: this.paint }), height);
    if (listing.total === 0) return pane(["", ...emptyLines(this.state)], height);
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
    const lowest = Math.max(this.firstRow, index - count + 1, page.start);
    this.firstRow = Math.max(0, Math.min(lowest, index, total - count, page.start + page.rows.length - count));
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

  private helpLines(): string[] {
    const keys = BROWSING.flatMap(({ help }) => (help ? `${this.paint("accent", help[0].padEnd(5))}  ${help[1]}` : []));
    return [...keys, "", this.paint("dim", FINDING_LEGEND), this.paint("dim", CANDIDATE_LEGEND)];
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

  private dialogLines({ dialog, render }: DialogBox, width: number): string[] {
    const keys = " · enter confirms, esc cancels";
    const hasRoom = dialog.title.length + keys.length <= width;
    const refusal = this.state.notice?.isError ? this.noticeLines(width) : [];
    return [...refusal, this.paint("bold", dialog.title) + (hasRoom ? this.paint("dim", keys) : ""), ...render(width)];
  }

  private footer(width: number): string[] {
    const { paint } = this;
    const hinted = bindingsFor(this.state).flatMap(({ help, hint, isAlwaysShown }) =>
      help && hint ? { key: help[0], hint, isAlwaysShown } : [],
    );
    const length = (): number => hinted.reduce((sum, { key, hint }) => sum + `${key} ${hint}  `.length, -2);
    for (const each of hinted.toReversed()) {
      if (length() > width && !each.isAlwaysShown) hinted.splice(hinted.indexOf(each), 1);
    }
    const hints = hinted.map(({ key, hint }) => `${paint("accent", key)} ${paint("dim", hint)}`).join("  ");
    return [...this.noticeLines(width), hints];
  }

  private noticeLines(width: number): string[] {
    const { paint } = this;
    const { notice, scan } = this.state;
    if (notice?.isError) return wrapLine(paint("error", notice.text), width);
    if (!notice)
      return scan.failure ? wrapLine(paint("warning", `No findings: ${scan.failure.split("\n")[0]}`), width) : [""];
    const undo = notice.isUndoable ? "  u undoes it" : "";
    return [paint("success", cutToWidth(notice.text, width - undo.length)) + paint("dim", undo)];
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

function emptyLines({ listing: { isStoreEmpty, query, merging, filters }, scan }: InboxState): string[] {
  if (merging) return ["There is no other group to merge into. Press esc."];
  if (scan.progress) return ["Reading your agents' logs for failures that keep coming back."];
  if (query) return ["Nothing matches. Press esc to clear the search."];
  if (filters.reviewState || filterWords(filters).length > 0)
    return ["Nothing matches. Press p or s to change the filters."];
  if (!isStoreEmpty) return ["All clear: nothing is open. Press s to see the other groups."];
  return scan.sessions > 0
    ? [
        `No vents yet, and no findings in the logs of ${counted(scan.sessions, "session")}.`,
        "",
        '"scan" says what was read, and what was left out.',
      ]
    : [
        "No vents yet, and no session logs were found.",
        "",
        'If your logs are in a folder of their own, name it after "inbox".',
      ];
}
