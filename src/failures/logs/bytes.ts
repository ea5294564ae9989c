export const NEWLINE = 0x0a;
export const QUOTE = 0x22;

const RETURN = 0x0d;
const SPACE = 0x20;
const COLON = 0x3a;
const LOWER_F = 0x66;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export function lineEnd(bytes: Buffer, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at < 0 ? bytes.length : at;
}

/** Tells a torn or foreign line from an entry or a blank by its two ends, without parsing it. */
export function looksWhole(bytes: Buffer, start: number, end: number): boolean {
  const last = bytes[end - 1] === RETURN ? end - 2 : end - 1;
  if (bytes[start] === OPEN_BRACE && bytes[start + 1] === QUOTE && bytes[last] === CLOSE_BRACE) return true;
  return /^(?:\{\s*(?:".*)?\})?$/s.test(bytes.toString("utf8", start, end).trim());
}

/** Whether a key ends at `at` and has any value but `false`. */
export function isNotFalse(bytes: Buffer, at: number): boolean {
  let next = at;
  while (bytes[next] === COLON || bytes[next] === SPACE) next++;
  return next > at && bytes[next] !== LOWER_F;
}
