import { hashOf, isFragment } from "./scanner.ts";
import { stem } from "./stem.ts";
import { FILLER } from "./word-lists.ts";

/** The key of every word that is only grammar. */
export const NO_TERM = 0;
/** Longer words are data, not language. */
const MAX_STEMMED_LENGTH = 32;

let filler: ReadonlySet<string> | undefined;

/** The number that all forms of a word share. */
export function termKey(word: string): number {
  filler ??= new Set(FILLER.split(/\s+/));
  const lower = word.toLowerCase();
  if (filler.has(lower)) return NO_TERM;
  return hashOf(lower.length > MAX_STEMMED_LENGTH || isFragment(lower) ? lower : stem(lower));
}
