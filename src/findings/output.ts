// A tool's result as plain lines, whichever agent and shell it came from.
import type { Output } from "../agents/log-format.ts";
import { AGENTS } from "../agents/table.ts";
import { clean, visible } from "../membrane/text.ts";
import { memoize } from "../support/memoize.ts";

/** Starts each line that our hooks add to a result. */
export const HINT_PREFIX = "[agent_vent]";

/** The cause is near the start or the end of an output, so only this many characters of each end are read. */
const EDGE = 6000;
const WRAPPING = /<\/?(?:tool_use_error|error)>|^\(no output\)/g;
/** Windows PowerShell wraps a message at the window's edge and puts its position below. */
const WINDOWS_POWERSHELL_ERROR =
  /^([\w.\\/-]+) : ([\s\S]{1,600}?)\nAt (?:line:|.+:)\d+ char:\d+(?:\n\s*\+.*|\n {3}.*)*/gm;
/** PowerShell 7 draws a box, with the message under the underlined source. */
const POWERSHELL_ERROR = /^([\w.-]+): .*\nLine \|\n(?:.*\n){1,5}?\s*\|\s+~+\n((?:\s*\| .*(?:\n|$))+)/gm;

const MAX_LINE = 400;

/** One line of output, redacted. */
export const cleanLine = memoize((text) => clean(text, MAX_LINE));

export function readOutput(raw: string): Output {
  const printed = withoutHints(visible(edges(raw)).replace(/\r\n?/g, "\n")).trim();
  let output: Output | undefined;
  for (const { logs } of AGENTS) output ??= logs?.format.unwrap(printed);
  const text = (output?.text ?? printed).replace(WRAPPING, "").trim();
  return { text: /char:\d|Line \|/.test(text) ? joinPowerShellErrors(text) : text, exitCode: output?.exitCode };
}

/** The two ends of a long text. Cuts between words, so that no piece of a secret is left too short to be recognised. */
export function edges(text: string): string {
  if (text.length <= 2 * EDGE) return text;
  const head = text.slice(0, EDGE);
  const tail = text.slice(-EDGE);
  const headEnd = Math.max(head.lastIndexOf("\n"), head.lastIndexOf(" "), 0);
  return `${head.slice(0, headEnd)}\n${tail.replace(tail.includes("\n") ? /^.*/ : /^\S*/, "")}`;
}

function joinPowerShellErrors(text: string): string {
  return text
    .replace(WINDOWS_POWERSHELL_ERROR, (_, source, message) => `${source}: ${message.replaceAll("\n", "")}`)
    .replace(POWERSHELL_ERROR, (_, source, message) => `${source}: ${message.replace(/\s*\| /g, " ").trim()}\n`);
}

function withoutHints(text: string): string {
  if (!text.includes(HINT_PREFIX)) return text;
  return text
    .split("\n")
    .filter((line) => !line.startsWith(HINT_PREFIX))
    .join("\n");
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}
