// Wraps the lines of a view to a terminal's width. Its library takes milliseconds to load, so import this file only when needed.
import { wrapAnsi } from "fast-wrap-ansi";
import type { Display } from "./style.ts";
import { widthOf } from "./table.ts";

/** An indent, then a bullet or a label. Two spaces end a label, whatever colour codes lie among them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes take no room
const LINE_START = /^( *)(• |\S.*? {2}(?:(?:\x1b\[[\d;]*m)? )*)?/;
const COMMAND = /^ *(?:agent-vent|\/agent_vent) /;
const NO_BREAK_SPACE = "\u00a0";
const LONGEST_FACT = 40;
const ENDS_IN_PATH = /(?:^| {2})[~/]\S*$/;

/** Wraps a line between words. Later lines start under its text: after its indent, and its bullet or label. */
export function wrapLine(whole: string, width: number): string[] {
  const line = whole.replaceAll("\t", "  ");
  if (widthOf(line) <= width) return [line];
  const [labelled = "", indent = ""] = LINE_START.exec(line) ?? [];
  // Text that hung under a very long label would have too little room.
  const start = [labelled, indent].find((each) => widthOf(each) <= width * 0.4) ?? "";
  const hanging = " ".repeat(widthOf(start));
  return wrapAnsi(withFactsWhole(line.slice(start.length)), Math.max(2, width - hanging.length), { hard: true })
    .replaceAll(NO_BREAK_SPACE, " ")
    .split("\n")
    .map((part, index) => (index === 0 ? start : hanging) + part);
}

/** A row of facts breaks after a dot, not inside "last 2h ago". */
function withFactsWhole(line: string): string {
  const facts = line.split(" · ");
  if (facts.length === 1) return line;
  return facts
    .map((fact) => (widthOf(fact) <= LONGEST_FACT ? fact.replaceAll(" ", NO_BREAK_SPACE) : fact))
    .join(`${NO_BREAK_SPACE}· `);
}

/** The display with its views wrapped. Commands and paths are left whole, so that they can be copied. */
export function wrapping(display: Display): Display {
  const wrap = (text: string): string =>
    text
      .split("\n")
      .flatMap((line) => (COMMAND.test(line) || ENDS_IN_PATH.test(line) ? line : wrapLine(line, display.width)))
      .join("\n");
  return { ...display, wrap };
}
