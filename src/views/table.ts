import stringWidth from "fast-string-width";
import type { Display, Tone } from "./style.ts";

export type Cell = string | { text: string; tone?: Tone };

export interface Column {
  title?: string;
  isNumber?: boolean;
  /** A longer cell pushes the rest of its row along. On a screen it is cut instead. */
  padUpTo?: number;
}

const GAP = 2;
const LEAST_WORTH_SHOWING = 12;
const ASCII = /^[ -~]*$/;

/** Aligned rows. The last column is cut to fit the screen. */
export function table(
  columns: readonly Column[],
  body: readonly Cell[][],
  { width, paint, isScreen }: Display,
): string[] {
  const hasTitles = columns.some(({ title }) => title);
  const titles = columns.map(({ title = "" }): Cell => ({ text: title, tone: "dim" }));
  const rows = (hasTitles ? [titles, ...body] : body).map((row) =>
    row.map((cell, index) => {
      const { text, tone } = typeof cell === "string" ? { text: cell, tone: undefined } : cell;
      const limit = isScreen && columns[index]?.padUpTo;
      return { text: limit ? cutToWidth(text, limit) : text, tone };
    }),
  );
  const widths = columns.map(({ padUpTo = Number.POSITIVE_INFINITY }, index) =>
    Math.min(padUpTo, Math.max(0, ...rows.map((row) => widthOf(row[index]?.text ?? "")))),
  );
  return rows.map((row) => {
    let line = "";
    let used = 0;
    let columnStart = 0;
    row.forEach(({ text, tone }, index) => {
      const columnWidth = widths[index] as number;
      const { isNumber } = columns[index] as Column;
      const start = Math.max(columnStart + (isNumber ? columnWidth - widthOf(text) : 0), used && used + GAP);
      const shown = index === columns.length - 1 && !isNumber ? fitted(text, width - start) : text;
      if (columnWidth > 0) columnStart += columnWidth + GAP;
      if (shown === "") return;
      line += " ".repeat(start - used) + (tone ? paint(tone, shown) : shown);
      used = start + widthOf(shown);
    });
    return line;
  });
}

function fitted(text: string, room: number): string {
  return widthOf(text) > room && room < LEAST_WORTH_SHOWING ? "" : cutToWidth(text, room);
}

export function cutToWidth(text: string, room: number): string {
  if (text.length <= room * 2 && widthOf(text) <= room) return text;
  let cut = "";
  let used = 0;
  for (const character of text) {
    used += widthOf(character);
    if (used >= room) break;
    cut += character;
  }
  return `${cut.trimEnd()}…`;
}

function widthOf(text: string): number {
  return ASCII.test(text) ? text.length : stringWidth(text);
}
