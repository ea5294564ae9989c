import { markdownText, unping } from "../support/markdown.ts";

/** A pipe would end a table cell even inside a code span. */
const CODE_SPAN = /((?<!`)`[^`|]+`(?!`))/;

/** Stored text as Markdown that changes no structure and pings nobody. Code spans stay as typed, so commands still run. */
export function inert(text: string): string {
  return text
    .split(CODE_SPAN)
    .map((part, index) =>
      index % 2 === 1 ? unpingCode(part) : part.replace(/\S(.*\S)?/s, (words) => markdownText(unping(words))),
    )
    .join("");
}

/** A fence longer than any run of backticks inside cannot be closed from within. */
export function fenced(text: string, language = "text"): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${unpingCode(text)}\n${fence}`;
}

/** Code pings nobody where Markdown is rendered, but a draft may be pasted anywhere. Only `@scope/package` is kept. */
function unpingCode(code: string): string {
  return code.replace(/\S+/g, (word) => (/^\W*@[\w.-]+\/[^@]+(@[^@]+)?$/.test(word) ? word : unping(word)));
}
