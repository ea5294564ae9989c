// Every character of a store passes through here at the first call, so words are found as offsets and hashes,
// with no string made for them.

import { folded, GAP, IDEOGRAPH, kinds, LOWER, prepare, TRIPLED, UPPER } from "./characters.ts";

const HASH_SEED = 0x811c9dc5 | 0;
const HASH_PRIME = 0x01000193;
const LAST_DIGIT = 0x39;
/** More than the longest field of a vent can hold. */
export const MAX_WORDS = 16_384;

/** The words of the text last scanned. The next `scan` overwrites them. */
export const scanned = {
  text: "",
  count: 0,
  starts: new Int32Array(MAX_WORDS),
  ends: new Int32Array(MAX_WORDS),
  hashes: new Int32Array(MAX_WORDS),
};
const { starts, ends, hashes } = scanned;

/** Finds the words that start in the first `limit` units of a text. A camelCase name gives its parts, then itself. */
export function scan(raw: string, limit: number): void {
  const text = prepare(raw);
  const stop = Math.min(text.length, limit);
  scanned.text = text;
  scanned.count = 0;
  for (let at = emitPlainWords(text, 0, stop); at < stop; at = emitPlainWords(text, at, stop)) {
    at = kindAt(text, at) >= IDEOGRAPH ? emitFragments(text, at, stop) : emitName(text, at);
  }
}

export function scannedWord(at: number): string {
  return scanned.text.slice(starts[at], ends[at]);
}

/** Whether `word`, from a scanned text, is a fragment of a script that does not space its words. */
export function isFragment(word: string): boolean {
  return kindAt(word, 0) >= IDEOGRAPH;
}

/** A hash that ignores case and accents. */
export function hashOf(text: string): number {
  const prepared = prepare(text);
  return hashBetween(prepared, 0, prepared.length);
}

/** A hash of all the scanned words, in any order. */
export function fingerprint(): number {
  let sum = HASH_SEED;
  for (let at = 0; at < scanned.count; at++) sum = (sum + (hashes[at] as number)) | 0;
  return sum;
}

function hashBetween(text: string, start: number, end: number): number {
  let hash = HASH_SEED;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (folded[text.charCodeAt(at)] as number), HASH_PRIME);
  return hash;
}

/** Stops at the first word that needs more care. It calls nothing, so that the engine compiles it early. */
function emitPlainWords(text: string, from: number, stop: number): number {
  const length = text.length;
  let count = scanned.count;
  let start = from;
  let hash = HASH_SEED;
  for (let at = from; start < stop; at++) {
    const code = at < length ? text.charCodeAt(at) : 0;
    const kind = kinds[code] as number;
    if (kind === LOWER || (kind === UPPER && at === start)) {
      hash = Math.imul(hash ^ (folded[code] as number), HASH_PRIME);
      continue;
    }
    if (kind !== GAP) break;
    if (at > start && count < MAX_WORDS) {
      starts[count] = start;
      ends[count] = at;
      hashes[count++] = hash;
    }
    start = at + 1;
    hash = HASH_SEED;
  }
  scanned.count = count;
  return start;
}

/** `readHTTPHeader` has the parts `read`, `HTTP` and `Header`; `ENOENT` and `URLs` have none. Returns where it ends. */
function emitName(text: string, start: number): number {
  let end = start;
  while (end < text.length && (kindAt(text, end) === LOWER || kindAt(text, end) === UPPER)) end++;
  let from = start;
  for (let at = start + 1; at < end - 1; at++) {
    if (kindAt(text, at) !== UPPER) continue;
    const followsWord = kindAt(text, at - 1) === LOWER && text.charCodeAt(at - 1) > LAST_DIGIT;
    if (!followsWord && (at + 2 >= end || kindAt(text, at + 1) !== LOWER)) continue;
    emit(text, from, at);
    from = at;
  }
  if (from > start) emit(text, from, end);
  emit(text, start, end);
  return end;
}

/** An ideograph is also a word by itself. Returns where the run of this kind of character ends. */
function emitFragments(text: string, start: number, stop: number): number {
  const kind = kindAt(text, start);
  const size = kind === TRIPLED ? 3 : 2;
  let end = start + 1;
  while (end < stop && kindAt(text, end) === kind) end++;
  for (let at = start; at < end; at++) {
    if (kind === IDEOGRAPH) emit(text, at, at + 1);
    if (at + size <= end) emit(text, at, at + size);
  }
  if (kind !== IDEOGRAPH && end - start < size) emit(text, start, end);
  return end;
}

function emit(text: string, start: number, end: number): void {
  if (scanned.count === MAX_WORDS) return;
  const at = scanned.count++;
  starts[at] = start;
  ends[at] = end;
  hashes[at] = hashBetween(text, start, end);
}

function kindAt(text: string, at: number): number {
  return kinds[text.charCodeAt(at)] as number;
}
