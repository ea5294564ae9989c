// Tables whose rows fit the terminal, however narrow it is.
import stringWidth from "fast-string-width";
import type { Display, Tone } from "./style.ts";

export type Cell = string | { text: string; tone?: Tone };

export interface Column {
  title?: string;
  isNumber?: boolean;
  /** It takes the room that the others leave, and is cut to fit. The last column, unless one is marked. */
  isText?: boolean;
  /** It is left out when the text has too little room, the lowest number first. */
  dropOrder?: number;
  /** A longer cell is cut. */
  maxWidth?: number;
}

interface SizedColumn extends Column {
  cells: Exclude<Cell, string>[];
  isEmpty: boolean;
  width: number;
}

const GAP = "  ";
/** Columns are dropped until the text has this share of the width, or all that it needs. */
const TEXT_SHARE = 0.6;
const LEAST_TEXT_WIDTH = 12;
const ASCII = /^[ -~]*$/;

/** Aligned rows, under their titles if there are any. A column with nothing in it is left out. */
export function table(columns: readonly Column[], body: readonly Cell[][], { width, paint }: Display): string[] {
  const hasTitles = columns.some(({ title }) => title);
  const sized = columns.map((column, index): SizedColumn => {
    const cells = body.map((row) => row[index] ?? "").map((cell) => (typeof cell === "string" ? { text: cell } : cell));
    const isEmpty = cells.every(({ text }) => text === "");
    if (hasTitles) cells.unshift({ text: column.title ?? "", tone: "dim" });
    const widest = cells.reduce((most, { text }) => Math.max(most, widthOf(text)), 0);
    return { ...column, cells, isEmpty, width: Math.min(widest, column.maxWidth ?? widest) };
  });
  const shown = fitColumns(sized, width);
  const rowCount = body.length + (hasTitles ? 1 : 0);
  return Array.from({ length: rowCount }, (_, row) =>
    shown
      .map((column) => cellText(column, row, paint))
      .join(GAP)
      .trimEnd(),
  );
}

/** The columns that fit into `width`, with the text column narrowed to the room that the others leave. */
function fitColumns(columns: readonly SizedColumn[], width: number): SizedColumn[] {
  const text = (columns.find(({ isText }) => isText) ?? columns.at(-1)) as SizedColumn;
  let shown = columns.filter(({ isEmpty }) => !isEmpty);
  const roomForText = (): number =>
    shown.filter((column) => column !== text).reduce((room, column) => room - column.width - GAP.length, width);
  const optional = shown.filter(({ dropOrder }) => dropOrder).sort((a, b) => Number(a.dropOrder) - Number(b.dropOrder));
  for (const dropped of optional) {
    if (roomForText() >= Math.min(text.width, width * TEXT_SHARE)) break;
    shown = shown.filter((column) => column !== dropped);
  }
  const textWidth = Math.min(text.width, Math.max(roomForText(), LEAST_TEXT_WIDTH));
  return shown.map((column) => (column === text ? { ...text, width: textWidth } : column));
}

function cellText({ cells, width, isNumber }: SizedColumn, row: number, paint: Display["paint"]): string {
  const { text, tone } = cells[row] ?? { text: "" };
  const cut = cutToWidth(text, width);
  const painted = tone && cut ? paint(tone, cut) : cut;
  const padding = " ".repeat(Math.max(0, width - widthOf(cut)));
  return isNumber ? padding + painted : painted + padding;
}

export function cutToWidth(text: string, room: number): string {
  if (text.length <= room * 2 && widthOf(text) <= room) return text;
  let cut = "";
  let used = 0;
  for (const character of text) {
    used += widthOf(character);
    // A variation selector has no width of its own, but widens the character before it.
    if (character === "\ufe0f") used++;
    if (used >= room) break;
    cut += character;
  }
  return `${cut.trimEnd()}…`;
}

export function widthOf(text: string): number {
  return ASCII.test(text) ? text.length : stringWidth(text);
}
