import { QUOTE } from "./bytes.ts";

const BACKSLASH = 0x5c;
const KEPT_AT_EACH_END = 16 * 1024;
const LONGEST_ESCAPE = "\\u0000".length;

/**
 * Cuts the middle out of each long string in the start of a JSON line, in place, and returns the new length.
 * The line stays valid JSON, so an image or a huge output can be read past without being held.
 */
export function shortenStrings(line: Buffer): number {
  let length = 0;
  let copied = 0;
  for (let open = line.indexOf(QUOTE); open >= 0; ) {
    const close = closingQuote(line, open);
    if (close - open > 3 * KEPT_AT_EACH_END) {
      const cutFrom = outsideEscape(line, open + KEPT_AT_EACH_END);
      const cutTo = outsideEscape(line, close - KEPT_AT_EACH_END);
      length += line.copy(line, length, copied, cutFrom);
      copied = Math.max(cutFrom, cutTo);
    }
    open = line.indexOf(QUOTE, close + 1);
  }
  return length + line.copy(line, length, copied);
}

function closingQuote(line: Buffer, open: number): number {
  let at = open + 1;
  while (at < line.length && line[at] !== QUOTE) at += line[at] === BACKSLASH ? 2 : 1;
  return Math.min(at, line.length);
}

/** `at`, or a place just before it, that does not split an escape. */
function outsideEscape(line: Buffer, at: number): number {
  const last = line.lastIndexOf(BACKSLASH, at - 1);
  if (last < 0 || at - last >= LONGEST_ESCAPE) return at;
  let first = last;
  while (line[first - 1] === BACKSLASH) first--;
  return last - ((last - first) % 2);
}
