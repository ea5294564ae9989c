import { anyOf } from "./patterns.ts";

/** Characters that Markdown would act on, each only in the places where it would. */
const activeCharacters = (): RegExp =>
  anyOf(
    [
      /^[#>[]|^[-+](?= |$)|^[-=:](?=[-=: ]*$)/, // opens a heading, quote, definition, task, list or rule
      /(?<=^\d{1,9})[.)](?= |$)/, // opens a numbered list
      /(?<= )#(?=#*$)/, // closes a heading
      /[`|]/,
      /\\(?=[!-/:-@[-`{-~]|$)/,
      /(?<! )\*|\*(?! )/,
      /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
      /(?<=\S)~/, // only a tilde that could close a strike-through, so `~/x` stays as it is
      /(?<=\])\(/, // the target of a link or an image
      /:(?=\/\/)|(?<=www)\./, // a bare link, which would also swallow the backslashes inside it
      /&(?=#?\w+;)/,
    ],
    "giu",
  );

/** Built on first use: its Unicode classes would slow every start. */
let active: RegExp | undefined;

/** One line that renders as exactly `text`, whether it stands in a paragraph, heading, list item or table cell. */
export function markdownText(text: string): string {
  active ??= activeCharacters();
  return text
    .replace(/[\t-\r\u2028\u2029]+/g, " ")
    .trim()
    .replace(active, "\\$&")
    .replace(/<(?! )/g, "&lt;"); // not every renderer honours a backslash here
}

/** Undoes `markdownText`. Text that it cannot have written is someone's own, and keeps its backslashes. */
export function fromMarkdownText(markdown: string): string {
  const text = markdown.replace(/\\([!-/:-@[-`{-~])|&lt;/g, (_, escaped?: string) => escaped ?? "<");
  return text === markdown || markdownText(text) === markdown ? text : markdown;
}

/** Swaps the `@` of a mention for its full-width twin, which notifies nobody. `a@b.org` and `vite@5` are left alone. */
export function unping(text: string): string {
  return text.replace(/(?<![A-Za-z0-9])@(?=\S)/g, "＠");
}
