// The block of workarounds in a project's instruction file, which agents read with nothing of ours installed.
import { join } from "node:path";
import { countOf } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { checkoutOf } from "../support/git.ts";
import { instructionFile, listLine } from "./briefing.ts";

const FILES = ["AGENTS.md", "CLAUDE.md"];
const START = "<!-- agent-vent:start -->";
const END = "<!-- agent-vent:end -->";
const FENCE = "```";
/** In a fence a workaround stays as it was typed: no link, HTML or `@file` import in it takes effect. */
const FRAME = [START, "## Known problems and their workarounds", "", `${FENCE}text`, FENCE, END];
const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;

/** The file that has our block, else the one that the project uses, else a new AGENTS.md. */
export function publishedFile(cwd: string): string {
  const paths = FILES.map((name) => join(checkoutOf(cwd).worktree, name));
  const present = paths.filter((path) => instructionFile(path) !== undefined);
  return present.find((path) => instructionFile(path)?.includes(START)) ?? present[0] ?? (paths[0] as string);
}

export interface Published {
  text: string;
  /** Lines of the block that were never approved in this store. A teammate published them. */
  kept: number;
}

/**
 * The file's text with `current` in its block. A text that `wasApproved` here and is not current is taken out.
 * Every other line stays as it is, since a teammate may have written it.
 */
export function withBlock(text: string, current: readonly string[], wasApproved: (text: string) => boolean): Published {
  const { before, block, after } = aroundBlock(text);
  const newline = /\r\n|\r|\n/.exec(block || text)?.[0] ?? "\n";
  const ours = new Set(current.map(listLine));
  const bullet = listLine("");
  const isOther = (line: string): boolean => line.startsWith(bullet) && !ours.has(line);
  const isWithdrawn = (line: string): boolean => isOther(line) && wasApproved(line.slice(bullet.length));
  const lines = (block || FRAME.join(newline)).split(AFTER_LINE_END).filter((line) => !isWithdrawn(line.trim()));
  const present = lines.map((line) => line.trim());
  const added = [...ours].filter((line) => !present.includes(line));
  // If someone took the fence out, the index is -1, which is just before the end mark.
  lines.splice(present.lastIndexOf(FENCE), 0, ...added.map((line) => line + newline));

  const kept = countOf(present, isOther);
  if (lines.every((line) => FRAME.includes(line.trim()))) {
    // Nothing is left in the block, so it goes, with the blank line above it if it ended the file.
    return { text: block && after.trim() === "" ? withoutEnding(before, newline) : before + after, kept };
  }
  const edited = lines.join("");
  if (block) return { text: before + edited + after, kept };
  return { text: (text === "" ? "" : text + newline) + edited + newline, kept };
}

function withoutEnding(text: string, ending: string): string {
  return text.endsWith(ending) ? text.slice(0, -ending.length) : text;
}

function aroundBlock(text: string): { before: string; block: string; after: string } {
  const marks = [...text.matchAll(new RegExp(`(?<=^\ufeff?[ \t]*)(?:${START}|${END})(?=[ \t]*$)`, "gm"))];
  const [start, end] = marks;
  if (!start) return { before: text, block: "", after: "" };
  if (marks.length !== 2 || start[0] !== START || end?.[0] !== END) {
    const mend = "Mend those lines, or delete the block, and publish again.";
    throw new VentError("refused", `The file needs one line ${START} and after it one line ${END}. ${mend}`);
  }
  const stop = end.index + END.length;
  return { before: text.slice(0, start.index), block: text.slice(start.index, stop), after: text.slice(stop) };
}
