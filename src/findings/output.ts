import { visible } from "../membrane/text.ts";

/** Starts each line that our hooks append to a failed result. */
export const HINT_PREFIX = "[agent_vent]";

/** A failed result without what the agent's harness wrapped around it. */
export interface Output {
  text: string;
  exitCode: number | undefined;
}

/** Causes stand near the start or the end, so only this much of each is read. */
const EDGE = 6000;
const CLAUDE_HEADER = /^(?:Error: )?Exit code (-?\d+)\n?/;
const CODEX_HEADER =
  /^(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) (-?\d+)\n?(?:[A-Z][\w ]+: .*\n)*(?:Output:\n?)?/;
const PI_TRAILER = /Command exited with code (-?\d+)$/;
const WRAPPING = /<\/?(?:tool_use_error|error)>|^\(no output\)/g;

export function readOutput(raw: string): Output {
  const text = withoutHints(visible(edges(raw)).replace(/\r\n?/g, "\n")).trim();
  const status = CLAUDE_HEADER.exec(text) ?? CODEX_HEADER.exec(text) ?? PI_TRAILER.exec(text.slice(-40));
  const body = status ? without(text, status[0]) : text;
  return { text: body.replace(WRAPPING, "").trim(), exitCode: status ? Number(status[1]) : undefined };
}

function without(text: string, edge: string): string {
  return text.startsWith(edge) ? text.slice(edge.length) : text.slice(0, -edge.length);
}

/** The two ends of a long text. Cuts between words, so that no piece of a secret is left too short to be recognised. */
export function edges(text: string): string {
  if (text.length <= 2 * EDGE) return text;
  const head = text.slice(0, EDGE);
  const tail = text.slice(-EDGE);
  const headEnd = Math.max(head.lastIndexOf("\n"), head.lastIndexOf(" "), 0);
  return `${head.slice(0, headEnd)}\n${tail.replace(tail.includes("\n") ? /^.*/ : /^\S*/, "")}`;
}

function withoutHints(text: string): string {
  if (!text.includes(HINT_PREFIX)) return text;
  return text
    .split("\n")
    .filter((line) => !line.startsWith(HINT_PREFIX))
    .join("\n");
}
