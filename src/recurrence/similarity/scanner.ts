// Every character of a store passes through here at the first call, so words are found as offsets and hashes,
// with no string made for them.

const UNSEEN = 0;
const GAP = 1;
const LOWER = 2;
const UPPER = 3;
/** Scripts that do not space their words are read as overlapping pairs, or triples where letters are few. */
const IDEOGRAPH = 4;
const PAIRED = 5;
const TRIPLED = 6;

const HASH_SEED = 0x811c9dc5 | 0;
const HASH_PRIME = 0x01000193;
const MAX_WORDS = 8192;

/** By UTF-16 unit, filled as characters are met: its kind, and the unit that stands for it without case or accent. */
const kinds = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

/** The words of the text last scanned. The next `scan` overwrites them. */
export const scanned = {
  text: "",
  count: 0,
  starts: new Int32Array(MAX_WORDS),
  ends: new Int32Array(MAX_WORDS),
  hashes: new Int32Array(MAX_WORDS),
};
const { starts, ends, hashes } = scanned;

/** Finds the words that start in the first `limit` units of `text`. A camelCase name gives its parts, then itself. */
export function scan(text: string, limit: number): void {
  if (kinds[0] === UNSEEN) for (let code = 0; code < 0x80; code++) classify(code);
  if (split(text, limit) < 0x80) return;
  const normal = text.normalize("NFKC");
  if (normal !== text) split(normal, limit);
}

export function scannedWord(at: number): string {
  return scanned.text.slice(starts[at], ends[at]);
}

/** Whether `word` is a fragment of a script that does not space its words. */
export function isFragment(word: string): boolean {
  return kindAt(word, 0) >= IDEOGRAPH;
}

/** A hash that ignores case and accents. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = HASH_SEED;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (kinds[code] === UNSEEN) classify(code);
    hash = Math.imul(hash ^ (folded[code] as number), HASH_PRIME);
  }
  return hash;
}

/** Returns the bitwise union of the units that it read, which is below 0x80 for plain ASCII. */
function split(text: string, limit: number): number {
  scanned.text = text;
  scanned.count = 0;
  const length = text.length;
  const stop = Math.min(length, limit);
  let union = 0;
  let at = 0;
  while (at < stop) {
    const start = at;
    let hash = HASH_SEED;
    let kind = GAP;
    let hasHump = false;
    for (; at < length; at++) {
      const code = text.charCodeAt(at);
      union |= code;
      kind = kinds[code] as number;
      if (kind !== LOWER) {
        if (kind !== UPPER) break;
        if (at > start) hasHump = true;
      }
      hash = Math.imul(hash ^ (folded[code] as number), HASH_PRIME);
    }
    if (kind === UNSEEN) {
      classify(text.charCodeAt(at));
      at = start;
      continue;
    }
    if (hasHump) emitParts(text, start, at);
    if (at > start) emit(start, at, hash);
    at = kind >= IDEOGRAPH ? emitFragments(text, at, kind) : at + 1;
  }
  return union;
}

/** `readHTTPHeader` has the parts `read`, `HTTP` and `Header`; `ENOENT` and `URLs` have none. */
function emitParts(text: string, start: number, end: number): void {
  let from = start;
  for (let at = start + 1; at < end - 1; at++) {
    if (kindAt(text, at) !== UPPER) continue;
    const endsWord = kindAt(text, at - 1) === LOWER && text.charCodeAt(at - 1) > 0x39;
    if (!endsWord && (at + 2 >= end || kindAt(text, at + 1) !== LOWER)) continue;
    emit(from, at, hashOf(text, from, at));
    from = at;
  }
  if (from > start) emit(from, end, hashOf(text, from, end));
}

/** Returns where the run of this kind of character ends. An ideograph is also a word by itself. */
function emitFragments(text: string, start: number, kind: number): number {
  const size = kind === TRIPLED ? 3 : 2;
  let end = start + 1;
  while (end < text.length && kindAt(text, end) === kind) end++;
  for (let at = start; at < end; at++) {
    if (kind === IDEOGRAPH) emit(at, at + 1, hashOf(text, at, at + 1));
    if (at + size <= end) emit(at, at + size, hashOf(text, at, at + size));
  }
  if (kind !== IDEOGRAPH && end - start < size) emit(start, end, hashOf(text, start, end));
  return end;
}

function emit(start: number, end: number, hash: number): void {
  if (scanned.count === MAX_WORDS) return;
  const at = scanned.count++;
  starts[at] = start;
  ends[at] = end;
  hashes[at] = hash;
}

function kindAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if (kinds[code] === UNSEEN) classify(code);
  return kinds[code] as number;
}

function classify(code: number): void {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  const kind = code < 0x80 ? (/[a-z\d]/.test(lower) ? LOWER : GAP) : kindBeyondAscii(character);
  kinds[code] = kind === LOWER && lower !== character ? UPPER : kind;
  folded[code] = (kind === LOWER && code >= 0x80 ? lower.normalize("NFD") : lower).charCodeAt(0);
}

function kindBeyondAscii(character: string): number {
  // Dashes, quotes and arrows are common in English, and should not cost it the Unicode tables below.
  if (/[\u2000-\u2bff]/.test(character)) return GAP;
  if (/[\ud800-\udfff]/.test(character)) return PAIRED;
  if (!/[\p{L}\p{M}\p{N}]/u.test(character) || /\p{Variation_Selector}/u.test(character)) return GAP;
  if (/\p{sc=Han}/u.test(character)) return IDEOGRAPH;
  if (/\p{sc=Hiragana}/u.test(character)) return PAIRED;
  if (/\p{sc=Hangul}/u.test(character)) return PAIRED;
  return /[\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(character) ? TRIPLED : LOWER;
}
