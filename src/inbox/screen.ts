import type { RankedItem } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import { detailLines } from "../views/detail.ts";
import { age, counted, duration, number, sparkline } from "../views/format.ts";
import { stateCell } from "../views/parts.ts";
import type { Display } from "../views/style.ts";
import { cutToWidth } from "../views/table.ts";
import type { Dialog } from "./dialogs.ts";
import type { Notice } from "./inbox.ts";
import type { Binding } from "./keys.ts";
import type { Listing } from "./listing.ts";
import type { Palette, TerminalKit } from "./terminal.ts";

interface Footer {
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  bindings: Binding[];
}

const SIDE_BY_SIDE_FROM = 110;
const LIST_SHARE = 0.47;
const LINES_PER_ROW = 2;
/** Half of the rows that a listing holds, so that a page always covers the screen. */
const MAX_LIST_ROWS = 30;

/** Draws the inbox. Every line comes out exactly as wide as the terminal: a wider one would crash Pi. */
export class Screen {
  listRows = 1;
  detailScroll = 0;
  private firstRow = 0;
  private readonly tui: TerminalKit;
  private readonly palette: Palette;

  constructor(tui: TerminalKit, palette: Palette) {
    this.tui = tui;
    this.palette = palette;
  }

  draw(listing: Listing, footer: Footer, width: number, height: number): string[] {
    const rule = this.palette.border("─".repeat(width));
    const foot = this.foot(footer, width - 2).map((line) => ` ${line}`);
    const body = this.body(listing, width, Math.max(2, height - foot.length - 3), rule);
    return [` ${this.title(listing)}`, rule, ...body, rule, ...foot]
      .slice(0, height)
      .map((line) => this.fit(line, width));
  }

  private body(listing: Listing, width: number, height: number, rule: string): string[] {
    const filled = (lines: string[], rows: number): string[] =>
      Array.from({ length: rows }, (_, row) => lines[row] ?? "");
    if (listing.total === 0)
      return filled(["", ...this.wrap([emptyText(listing)], width - 4).map((line) => `  ${line}`)], height);
    if (width < SIDE_BY_SIDE_FROM) {
      const list = this.list(listing, width, Math.max(2, Math.floor(height / 2)));
      return filled(
        [...list, rule, ...this.detail(listing, width - 2, height - list.length - 1).map((line) => ` ${line}`)],
        height,
      );
    }
    const listWidth = Math.floor(width * LIST_SHARE);
    const detail = this.detail(listing, width - listWidth - 3, height);
    const divider = this.palette.border("│");
    return filled(this.list(listing, listWidth, height), height).map(
      (line, row) => `${this.fit(line, listWidth)}${divider} ${detail[row] ?? ""}`,
    );
  }

  private title({ merging, query, total, regressed, filters, index }: Listing): string {
    const { paint } = this.palette;
    if (merging) return `${paint("warning", paint("bold", "Merge into which group?"))}  ${merging.firstSummary}`;
    const which = query ? `found for "${query}"` : (filters.reviewState ?? "open");
    const facts = [
      total > 0 ? `${number(index + 1)} of ${number(total)} ${which}` : counted(0, "group"),
      ...filterWords(filters),
    ];
    const alarm = regressed > 0 ? `  ${paint("error", `${regressed} regressed`)}` : "";
    return `${paint("accent", paint("bold", "Vent inbox"))}  ${paint("dim", facts.join(" · "))}${alarm}`;
  }

  private list(listing: Listing, width: number, height: number): string[] {
    this.listRows = Math.min(Math.floor(height / LINES_PER_ROW), MAX_LIST_ROWS, listing.total);
    const lowest = Math.max(this.firstRow, listing.index - this.listRows + 1);
    this.firstRow = Math.min(lowest, listing.index, listing.total - this.listRows);
    return Array.from({ length: this.listRows }, (_, row) => this.firstRow + row).flatMap((index) => {
      const item = listing.rowAt(index);
      const isSimilar = listing.merging !== undefined && listing.similarKeys.has(item?.recurrenceKey ?? "");
      const lines = item ? groupRow(item, isSimilar, { width: width - 3, paint: this.palette.paint }) : ["", ""];
      return lines.map((line) =>
        index === listing.index
          ? this.palette.selected(this.fit(`${this.palette.paint("accent", "▌")} ${line}`, width))
          : `  ${line}`,
      );
    });
  }

  private detail({ detail }: Listing, width: number, height: number): string[] {
    const lines = detail
      ? this.wrap(detailLines(detail, { width, paint: this.palette.paint, now: Date.now() }), width)
      : [];
    this.detailScroll = Math.max(0, Math.min(this.detailScroll, lines.length - height));
    const shown = lines.slice(this.detailScroll, this.detailScroll + Math.max(0, height));
    const hidden = lines.length - this.detailScroll - shown.length;
    return hidden > 0 && shown.length > 1
      ? shown.with(-1, this.palette.paint("dim", `→ ${counted(hidden + 1, "more line")}`))
      : shown;
  }

  private foot({ dialog, notice, bindings }: Footer, width: number): string[] {
    const { paint } = this.palette;
    if (dialog) {
      const title = `${paint("bold", dialog.title)}  ${paint("dim", "enter confirms, esc cancels")}`;
      return [...this.wrap([title], width), ...dialog.body.render(width)];
    }
    const hints = [""];
    for (const [key, does] of bindings.flatMap(({ hint }) => (hint ? [hint] : []))) {
      const hint = `${paint("accent", key)} ${paint("dim", does)}  `;
      if (this.tui.visibleWidth(hints.at(-1) + hint) > width + 2) hints.push("");
      hints[hints.length - 1] += hint;
    }
    return [notice ? paint(notice.isError ? "error" : "success", notice.text) : "", ...hints];
  }

  /** Wrapped lines keep their indent. */
  private wrap(lines: string[], width: number): string[] {
    return lines.flatMap((line) => {
      const indent = /^ */.exec(line)?.[0] ?? "";
      const hanging = line.startsWith(`${indent}• `) ? "  " : "";
      const parts = this.tui.wrapTextWithAnsi(
        line.slice(indent.length),
        Math.max(2, width - indent.length - hanging.length),
      );
      return parts.map((part, index) => indent + (index > 0 ? hanging : "") + part);
    });
  }

  private fit(line: string, width: number): string {
    const spare = width - this.tui.visibleWidth(line);
    return spare >= 0 ? line + " ".repeat(spare) : this.tui.truncateToWidth(line.trimEnd(), width, "…", true);
  }
}

function emptyText({ isStoreEmpty, query, merging, filters }: Listing): string {
  if (isStoreEmpty) return "No vents yet. Press q, then run /agent_vent scan to find friction in your session logs.";
  if (merging) return "There is no other group to merge into. Press esc.";
  if (query) return "Nothing matches. Press esc to clear the search.";
  const isFiltered = filters.reviewState || filterWords(filters).length > 0;
  return isFiltered
    ? "No group matches. Press p or s to change the filters."
    : "All clear: no open groups. Press s to see the others.";
}

/** A group in two lines: what the problem is, then what it costs, with its state at the right edge. */
function groupRow(item: RankedItem, isSimilar: boolean, { width, paint }: Display): string[] {
  const { text: state, tone = "dim" } = isSimilar ? { text: "similar", tone: "success" as const } : stateCell(item);
  const trend = sparkline(item.trend);
  const facts = [
    counted(item.count, "vent"),
    counted(item.sessions, "session"),
    item.minutesLost > 0 && duration(item.minutesLost),
    age(item.lastSeen, Date.now()),
  ];
  const room = Math.max(1, width - trend.length - state.length - 4);
  const cost = cutToWidth(facts.filter(Boolean).join(" · "), room).padEnd(room);
  return [
    `${item.candidateIncident ? paint("warning", "!") : " "} ${cutToWidth(item.firstSummary, width - 2)}`,
    `  ${paint("accent", trend)} ${paint("dim", cost)} ${paint(tone, state)}`,
  ];
}
