import { getOrCreate } from "../support/collections.ts";
import { isFragment, scan, scanned, scannedWord } from "./scanner.ts";
import { NO_TERM, termKey } from "./terms.ts";
import { COMPLAINTS, FOREIGN_ORDINARY, INCIDENTAL, NEGATIONS, ORDINARY } from "./word-lists.ts";

const ORDINARY_WEIGHT = 0.5;
const COMPLAINT_WEIGHT = 0.7;
const FRAGMENT_WEIGHT = 0.7;
/** For amounts, times and ids, which change from one sighting of a problem to the next, and for Japanese grammar. */
const INCIDENTAL_WEIGHT = 0.25;
const HIRAGANA = /^[ぁ-ゟ]/;
/** Room after the last word read, for the unit that makes it an amount. */
const UNIT_LENGTH = 12;
const MAX_REMEMBERED = 20_000;

interface Sense {
  /** Equal for all forms of the word, and for all wordings of a usual complaint. */
  readonly key: number;
  readonly weight: number;
  /** Whether it could name the thing that is broken. */
  readonly isSpecific: boolean;
}

export interface Word {
  sense: Sense;
  readonly start: number;
  end: number;
}

export interface Wording {
  /** Normalised; the words' offsets point into it. */
  readonly text: string;
  readonly words: readonly Word[];
}

/** Reads the first `limit` units of `text` as the words that bear on which problem it describes. */
export function readWording(text: string, limit: number): Wording {
  lexicon ??= buildLexicon();
  scan(text, limit);
  const words: Word[] = [];
  let before = NO_TERM;
  for (let at = 0; at < scanned.count; at++) {
    const sense = senseOf(at, lexicon);
    if (sense.key === NO_TERM) continue;
    const end = scanned.ends[at] as number;
    const phrase = lexicon.phrases.get(before)?.get(sense.key);
    if (phrase) Object.assign(words.at(-1) as Word, { sense: phrase, end });
    else words.push({ sense, start: scanned.starts[at] as number, end });
    before = phrase ? NO_TERM : sense.key;
  }
  discountIncidentals(scanned.text, words);
  return { text: scanned.text, words };
}

interface Lexicon {
  readonly senses: Map<number, Sense>;
  /** By the keys of the first word and the second. */
  readonly phrases: Map<number, Map<number, Sense>>;
}

let lexicon: Lexicon | undefined;
let foreignOrdinary: Set<number> | undefined;
const remembered = new Map<number, Sense>();

/** Of the scanned word at this index. */
function senseOf(at: number, { senses }: Lexicon): Sense {
  const spelling = scanned.hashes[at] as number;
  let sense = remembered.get(spelling);
  if (sense) return sense;
  const word = scannedWord(at);
  const key = termKey(word);
  sense = senses.get(key) ?? unlistedSense(word, key);
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  remembered.set(spelling, sense);
  return sense;
}

function unlistedSense(word: string, key: number): Sense {
  if (/[^ -~]/.test(word)) {
    foreignOrdinary ??= new Set(keysOf(FOREIGN_ORDINARY));
    if (foreignOrdinary.has(key)) return ordinary(key);
  }
  if (HIRAGANA.test(word)) return incidental(key);
  return { key, weight: isFragment(word) ? FRAGMENT_WEIGHT : 1, isSpecific: true };
}

function ordinary(key: number): Sense {
  return { key, weight: ORDINARY_WEIGHT, isSpecific: false };
}

function incidental(key: number): Sense {
  return { key, weight: INCIDENTAL_WEIGHT, isSpecific: false };
}

function discountIncidentals(text: string, words: readonly Word[]): void {
  const read = text.slice(0, (words.at(-1)?.end ?? 0) + UNIT_LENGTH);
  if (!/\d/.test(read)) return;
  for (const { 0: found, index } of read.matchAll(INCIDENTAL)) {
    for (const word of words) {
      if (word.start >= index && word.start < index + found.length) word.sense = incidental(word.sense.key);
    }
  }
}

function buildLexicon(): Lexicon {
  const senses = new Map(keysOf(ORDINARY).map((key) => [key, ordinary(key)]));
  const phrases = new Map<number, Map<number, Sense>>();
  for (const complaint of COMPLAINTS) {
    const wordings = complaint.split(", ").map((wording) => wording.split(" ") as [string, string?]);
    const sense = { key: termKey(wordings[0]?.[0] ?? ""), weight: COMPLAINT_WEIGHT, isSpecific: false };
    for (const [first, second] of wordings) {
      if (second === undefined) senses.set(termKey(first), sense);
      else {
        for (const key of keysOf(first === "not" ? NEGATIONS : first)) {
          getOrCreate(phrases, key, () => new Map()).set(termKey(second), sense);
        }
      }
    }
  }
  return { senses, phrases };
}

function keysOf(list: string): number[] {
  return list.split(/\s+/).map(termKey);
}
