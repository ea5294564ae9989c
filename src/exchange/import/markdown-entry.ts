// What one entry of a Markdown log says: its title, its author, its labelled lines, and whether it is marked as closed.
import { withoutUndefined } from "../../support/collections.ts";
import { fromMarkdownText } from "../../support/markdown.ts";
import type { ReadDate } from "./dates.ts";
import { labelsIn } from "./forms.ts";
import { type Closing, closedState, datesOf, type PeerEntry, severityAndTags, timeIn } from "./peer-entry.ts";

const CLOSED = "(?:resolved|fixed|done|won['’]?t ?fix)";
/** How people mark an entry as closed. A plain "Fixed" may open a sentence, so it needs capitals or punctuation. */
const CLOSED_MARKS = [
  // RESOLVED in review. The seed script…
  /^[*_]{0,3}((?:RESOLVED|FIXED|WONTFIX)\b.{0,160}?)(?:[.:][*_]{0,3}|[*_]{1,3}:?| [–—-])\s+/s,
  /^(RESOLVED|FIXED|WONTFIX)\s+/,
  // [fixed] The seed script…
  new RegExp(`^[*_]{0,3}[[(](${CLOSED}\\b[^\\])]{0,160})[\\])][*_:]*\\s*`, "i"),
  // Fixed: The seed script…
  new RegExp(`^[*_]{0,3}(${CLOSED})[*_]{0,3}:[*_]{0,3}\\s+`, "i"),
  // …was renamed (fixed in 3f2a)
  new RegExp(`\\s[*_]{0,3}[[(](${CLOSED}(?: (?:in|by|on|\\d)[^\\])]{0,160})?)[\\])][*_.]{0,4}$`, "i"),
  // …was renamed. RESOLVED by a new script
  /(?:\s[–—→-]|(?<=[.!?])|\n)\s{0,8}[*_]{0,3}((?:RESOLVED|FIXED|WONTFIX)(?::| in\b| by\b| \d|(?=[*_.]{0,4}$)).{0,160})$/,
  // **Status:** fixed
  new RegExp(`(?:^|\\n) {0,4}(?:[-*+] )?\\*\\*status(?::\\*\\*|\\*\\*:)\\s(${CLOSED}\\b.*)`, "i"),
];
/** `(codex): …` or `gpt-5 — …` */
const AGENT =
  /^[([`]?((?:claude|codex|gpt|gemini|cursor|copilot|opus|sonnet|haiku)[\w.-]{0,30})(?:[)\]`]:|[)\]]|`?\s[–—-])\s+(?=\S)/i;
const BOLD_TITLE = /^\*\*([^*\n]{1,200}?):?\*\*(?:\s[–—-]|:|(?<=[.:]\*\*))\s+(?=\S)/;
/** Fewer words name a topic or an author, not a problem. */
const MIN_TITLE_WORDS = 3;

export interface WrittenEntry {
  line: number;
  date?: ReadDate;
  /** What its heading says besides the date. A bullet has none. */
  heading: string;
  /** Whether the heading names what set the entry off, as in pi-vent, or who wrote it, however long it is. */
  headingIs?: "trigger" | "authors";
  text: string;
  /** Its box is ticked, or it is struck through. */
  isTicked: boolean;
}

export function markdownEntry({ line, date, headingIs, isTicked, ...written }: WrittenEntry): PeerEntry {
  const unmarked = (text: string): Unmarked => withoutMark(isTicked ? text.replaceAll("~~", "") : text);
  // The markdown sink writes a single escaped line; longer text is someone else's and stays as it is.
  const marked = written.text.includes("\n") ? written.text : fromMarkdownText(written.text);
  const [heading, body] = [unmarked(fromMarkdownText(written.heading)), unmarked(marked)];
  const [byline = "", agent] = (!heading.text && AGENT.exec(body.text)) || [];
  const text = body.text.slice(byline.length) || marked;
  const title = headingIs ? undefined : [heading.text, BOLD_TITLE.exec(text)?.[1] ?? ""].find(isTitle);
  const topic = headingIs === "authors" || title === heading.text ? "" : heading.text;
  const labels = labelsIn(text.split("\n").filter((each) => each.includes("**")));
  const workaround = labels.get("workaround");
  return withoutUndefined({
    line,
    ...(date && datesOf(date)),
    text,
    markedText: text === marked ? undefined : marked,
    fields: title || workaround ? { summary: title, workaround } : undefined,
    ...severityAndTags(labels.get("severity"), topic ? [topic] : []),
    agent: headingIs === "authors" ? heading.text.split(/\s[-–—]\s/)[0] : agent,
    closing: heading.closing ?? body.closing ?? (isTicked ? { state: "resolved" as const } : undefined),
  });
}

export function isTitle(text: string): boolean {
  // Chinese and Japanese have no spaces, and about two characters to a word.
  return (text.match(/[\u3040-\u9fff]{2}|[^\s\u3040-\u9fff]{2,}/g)?.length ?? 0) >= MIN_TITLE_WORDS;
}

interface Unmarked {
  text: string;
  closing?: Closing;
}

function withoutMark(text: string): Unmarked {
  const mark = CLOSED_MARKS.map((pattern) => pattern.exec(text)).find(Boolean);
  const remark = mark?.[1]?.replace(/[*_]{1,3}$/, "") ?? "";
  const state = closedState(remark);
  if (!mark || !state) return { text };
  const at = timeIn(/\d{4}-\d\d-\d\d.*/.exec(remark)?.[0]);
  return {
    text: text.replace(mark[0], "").trim(),
    closing: { state, at, note: /\s/.test(remark) ? remark : undefined },
  };
}
