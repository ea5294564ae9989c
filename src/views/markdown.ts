// Puts stored text into Markdown safely.
import { markdownText, unping } from "../support/markdown.ts";

/** A pipe would end a table cell even inside a code span. */
const CODE_SPAN = /((?<!`)`[^`|]+`(?!`))/;

/** Stored text as Markdown that changes no structure and pings nobody. Code spans stay as typed, so commands still run. */
export function inert(text: string): string {
  const escaped = (prose: string): string => prose.replace(/\S(.*\S)?/s, (words) => markdownText(unping(words)));
  // Splitting on a pattern with a group leaves the code spans at the odd places.
  const parts = text.split(CODE_SPAN);
  return parts.map((part, index) => (index % 2 === 1 ? unpingCode(part) : escaped(part))).join("");
}

/** A fence longer than any run of backticks inside cannot be closed from within. */
export function fenced(text: string, language = "text"): string {
  const runLengths = (text.match(/`+/g) ?? []).map((run) => run.length);
  const fence = "`".repeat(Math.max(2, ...runLengths) + 1);
  return `${fence}${language}\n${unpingCode(text)}\n${fence}`;
}

/** Code pings nobody where Markdown is rendered, but a draft may be pasted anywhere. Only `@scope/package` is kept. */
function unpingCode(code: string): string {
  return code.replace(/\S+/g, (word) => (/^\W*@[\w.-]+\/[^@]+(@[^@]+)?$/.test(word) ? word : unping(word)));
}
