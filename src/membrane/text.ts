import { type Redactor, redact, redactIdentifier } from "./redact.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const TERMINAL_SEQUENCE = /\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;
/** Controls, direction overrides, invisible fillers and tag characters. Joiners stay: scripts and emoji need them. */
const HIDDEN = String.raw`\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff\u{e0000}-\u{e007f}`;
/** A long mix of them and white space is one match, since each match takes time. */
const INVISIBLE = new RegExp(String.raw`[${HIDDEN}](?:[${HIDDEN}\s]{14,4096}[${HIDDEN}])?`, "gu");

/** How far past a cut redaction reads, since what marks a secret can come after it. */
const LOOKAHEAD = 2048;
/** At most this much text is redacted, which bounds the time that any input takes. */
const MAX_REDACTED = 20_000;
/** Of a longer run of white space, only the end is kept. */
const MAX_GAP = 200;

/** Drops whatever would steer a terminal or hide text from a reader. */
export function visible(text: string): string {
  return text.replace(TERMINAL_SEQUENCE, "").replace(INVISIBLE, (run) => /[^\S\ufeff]/.exec(run)?.[0] ?? "");
}

/** Cuts to `limit` UTF-16 units, the ellipsis included, never through a character. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** One safe line of at most `limit` units. Names of the rules that redacted something go into `found`. */
export function clean(text: string, limit: number, found?: Set<string>): string {
  return safeHead(text, limit, asOneLine, redact, found);
}

/** As `clean`, but line breaks and indentation stay. */
export function cleanLines(text: string, limit: number, found?: Set<string>): string {
  return safeHead(text, limit, asLines, redact, found);
}

/** As `clean`, for a key, id or path: it may look random, and reads the same in every process. */
export function cleanIdentifier(text: string, limit: number, found?: Set<string>): string {
  return safeHead(text, limit, asOneLine, redactIdentifier, found);
}

function asOneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Line ends become LF, with no space before them and at most one blank line in a row. */
function asLines(text: string): string {
  return text
    .replace(/\s{2,}|[^\S \t\n]/g, (gap) => {
      const lines = gap.slice(-MAX_GAP).split(/\r\n|[\n\v\f\r\u2028\u2029]/);
      const indent = (lines.at(-1) ?? "").replace(/[^\t]/g, " ");
      return "\n".repeat(Math.min(lines.length - 1, 2)) + indent;
    })
    .trim();
}

/**
 * The redacted start of a text. Tidying and redaction both shorten it, so ever more is read until what is left fills
 * `limit` with `LOOKAHEAD` to spare.
 */
function safeHead(
  text: string,
  limit: number,
  tidy: (text: string) => string,
  redactor: Redactor,
  found?: Set<string>,
): string {
  const wanted = limit + LOOKAHEAD;
  if (text.length <= wanted) return clip(redactor(tidy(visible(text)), found), limit);

  for (let length = wanted * 1.25; ; length *= 16) {
    const head = withoutLongRuns(tidy(visible(text.slice(0, length))), wanted);
    const isWhole = length >= text.length;
    if (!isWhole && head.length < wanted) continue;
    const most = Math.max(MAX_REDACTED, wanted * 2);
    const redacted = redactor(head.slice(0, most), found);
    if (redacted.length >= wanted || (isWhole && head.length <= most)) return clip(redacted, limit);
    if (head.length > most) {
      // Nearly all of it is secrets, and one may be cut in two. Only what a shorter head also gives is safe to keep.
      const earlier = redactor(head.slice(0, most - LOOKAHEAD));
      return clip(`${commonStart(earlier, redacted)}…`, limit);
    }
  }
}

/** Drops the middle of each word of over twice `kept` units. That part is either past the limit or inside a secret. */
function withoutLongRuns(text: string, kept: number): string {
  if (text.length <= kept * 2) return text;
  return text.replace(/(?<!\S)\S{256,}/g, (run) =>
    run.length > kept * 2 ? run.slice(0, kept) + run.slice(-kept) : run,
  );
}

function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}
