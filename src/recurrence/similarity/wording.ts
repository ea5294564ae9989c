import { isFragment, scan, scanned, scannedWord } from "./scanner.ts";
import { NO_TERM, termKey } from "./terms.ts";
import { AFTER_AMOUNTS, BEFORE_AMOUNTS, COMPLAINTS, NEGATIONS, ORDINARY } from "./word-lists.ts";

const ORDINARY_WEIGHT = 0.5;
const COMPLAINT_WEIGHT = 0.7;
const FRAGMENT_WEIGHT = 0.7;
/** Amounts, times and ids change from one sighting of a problem to the next. */
const INCIDENTAL_WEIGHT = 0.25;
const INCIDENTAL = /^(?:\d+(?:[mnµ]?s|[mhdx]|min|secs?|[kmg]i?b?|st|nd|rd|th|t\d+|z)|(?=.*\d)[\da-f]{7,})$/i;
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
    const sense = senseOf(scannedWord(at), lexicon);
    if (sense.key === NO_TERM) continue;
    const end = scanned.ends[at] as number;
    const phrase = lexicon.phrases.get(before)?.get(sense.key);
    if (phrase) Object.assign(words.at(-1) as Word, { sense: phrase, end });
    else words.push({ sense, start: scanned.starts[at] as number, end });
    before = phrase ? NO_TERM : sense.key;
  }
  const wording = { text: scanned.text, words };
  if (/\d/.test(wording.text)) discountAmounts(wording, lexicon);
  return wording;
}

interface Lexicon {
  readonly senses: Map<number, Sense>;
  /** By the keys of the first word and the second. */
  readonly phrases: Map<number, Map<number, Sense>>;
  readonly beforeAmounts: ReadonlySet<number>;
  readonly afterAmounts: ReadonlySet<number>;
}

let lexicon: Lexicon | undefined;
const remembered = new Map<string, Sense>();

function senseOf(word: string, { senses }: Lexicon): Sense {
  let sense = remembered.get(word);
  if (sense) return sense;
  const key = termKey(word);
  sense = senses.get(key) ?? unlistedSense(word, key);
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  remembered.set(word, sense);
  return sense;
}

function unlistedSense(word: string, key: number): Sense {
  if (INCIDENTAL.test(word)) return { key, weight: INCIDENTAL_WEIGHT, isSpecific: false };
  if (/^[ぁ-ゟ]/.test(word)) return { key, weight: INCIDENTAL_WEIGHT, isSpecific: false };
  return { key, weight: isFragment(word) ? FRAGMENT_WEIGHT : 1, isSpecific: true };
}

/** "Line 40" and "12 errors" are the same problem with other numbers. "Port 3000" is not. */
function discountAmounts({ text, words }: Wording, { beforeAmounts, afterAmounts }: Lexicon): void {
  words.forEach((word, at) => {
    if (text.charCodeAt(word.start) > 0x39) return;
    const isAmount =
      beforeAmounts.has(words[at - 1]?.sense.key ?? NO_TERM) ||
      afterAmounts.has(words[at + 1]?.sense.key ?? NO_TERM) ||
      /\.[a-z]{1,4}[:(](?:\d+[:,])?$/.test(text.slice(Math.max(0, word.start - 12), word.start));
    if (isAmount) word.sense = { key: word.sense.key, weight: INCIDENTAL_WEIGHT, isSpecific: false };
  });
}

function buildLexicon(): Lexicon {
  const senses = new Map(keysOf(ORDINARY).map((key) => [key, { key, weight: ORDINARY_WEIGHT, isSpecific: false }]));
  const phrases = new Map<number, Map<number, Sense>>();
  for (const complaint of COMPLAINTS) {
    const wordings = complaint.split(", ").map((wording) => wording.split(" ") as [string, string?]);
    const sense = { key: termKey(wordings[0]?.[0] ?? ""), weight: COMPLAINT_WEIGHT, isSpecific: false };
    for (const [first, second] of wordings) {
      if (second === undefined) senses.set(termKey(first), sense);
      else {
        for (const key of keysOf(first === "not" ? NEGATIONS : first)) {
          phrases.set(key, (phrases.get(key) ?? new Map<number, Sense>()).set(termKey(second), sense));
        }
      }
    }
  }
  return {
    senses,
    phrases,
    beforeAmounts: new Set(keysOf(BEFORE_AMOUNTS)),
    afterAmounts: new Set(keysOf(AFTER_AMOUNTS)),
  };
}

function keysOf(list: string): number[] {
  return list.split(/\s+/).map(termKey);
}
