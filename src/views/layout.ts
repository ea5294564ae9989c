// Wraps the lines of a view to a terminal's width.
import { wrapAnsi } from "fast-wrap-ansi";
import type { Style } from "./style.ts";
import { widthOf } from "./table.ts";

/** An indent, then a bullet or a label. Two spaces end a label, whatever colour codes lie among them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes take no room
const LINE_START = /^( *)(• |\S.*? {2}(?:(?:\x1b\[[\d;]*m)? )*)?/;
const ENDS_IN_PATH = /(?:^| {2})[~/]\S*$/;

/** Wraps a line between words. Later lines start under its text: after its indent, and its bullet or label. */
export function wrapLine(whole: string, width: number): string[] {
  const line = whole.replaceAll("\t", "  ");
  if (widthOf(line) <= width) return [line];
  const [labelled = "", indent = ""] = LINE_START.exec(line) ?? [];
  const start = [labelled, indent].find((each) => widthOf(each) <= width * 0.4) ?? "";
  const hanging = " ".repeat(widthOf(start));
  return wrapAnsi(line.slice(start.length), Math.max(2, width - hanging.length), { hard: true })
    .split("\n")
    .map((part, index) => (index === 0 ? start : hanging) + part);
}

/** A view as a person's screen should get it. Commands and paths are left whole, so that they can be copied. */
export function fitScreen(text: string, { isScreen, width, command }: Style): string {
  if (!isScreen) return text;
  const isCopied = (line: string): boolean => line.trimStart().startsWith(`${command()} `) || ENDS_IN_PATH.test(line);
  return text
    .split("\n")
    .flatMap((line) => (isCopied(line) ? line : wrapLine(line, width)))
    .join("\n");
}
