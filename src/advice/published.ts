// The block of workarounds in a project's instruction file, which agents read with nothing of ours installed.
import { join } from "node:path";
import { VentError } from "../support/errors.ts";
import { checkoutOf } from "../support/git.ts";
import { instructionFile, listLine } from "./briefing.ts";

const FILES = ["AGENTS.md", "CLAUDE.md"];
const START = "<!-- agent-vent:start -->";
const END = "<!-- agent-vent:end -->";
/** In a fence a workaround stays as it was typed: no link, HTML or `@file` import in it takes effect. */
const OPENING = [START, "## Known problems and their workarounds", "", "```text"];
const CLOSING = ["```", END];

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
 * The file's text with `current` in its block. Lines keep their places, so that the diff in a review is small.
 * `former` holds every text that was ever approved here: one of those that is not current is taken out.
 */
export function withBlock(text: string, current: readonly string[], former: readonly string[]): Published {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const { before, block, after } = aroundBlock(text);
  const ours = new Set(current.map(listLine));
  const known = new Set(former.map(listLine));
  const listed = block.split(/\r?\n/).filter((line) => line.startsWith(listLine("")));
  const staying = listed.map((line) => line.trimEnd()).filter((line) => ours.has(line) || !known.has(line));
  const lines = new Set([...staying, ...ours]);
  const kept = lines.size - ours.size;
  if (lines.size === 0) {
    // The blank line that set it off goes with it.
    return { text: block && after.trim() === "" ? before.replace(/\r?\n$/, "") : before + after, kept };
  }
  const fresh = [...OPENING, ...lines, ...CLOSING].join(newline);
  return { text: block ? before + fresh + after : `${text}${text && newline}${fresh}${newline}`, kept };
}

function aroundBlock(text: string): { before: string; block: string; after: string } {
  const marks = [...text.matchAll(new RegExp(`(?<=^\ufeff?)(?:${START}|${END})(?=[ \t]*$)`, "gm"))];
  const [start, end] = marks;
  if (!start) return { before: text, block: "", after: "" };
  if (marks.length !== 2 || start[0] !== START || end?.[0] !== END) {
    const mend = "Mend those lines, or delete the block, and publish again.";
    throw new VentError("refused", `The file needs one line ${START} and after it one line ${END}. ${mend}`);
  }
  const stop = end.index + END.length;
  return { before: text.slice(0, start.index), block: text.slice(start.index, stop), after: text.slice(stop) };
}
