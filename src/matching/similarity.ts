// How alike two notes are: the cosine of their weighted words.
import { readWords, type Word } from "./lexicon.ts";

/** What matching needs to know of a vent. */
export interface Note {
  readonly summary: string;
  readonly evidence?: string | undefined;
  /** Specific failure signatures: an equal one speaks for a join, and different ones against it. */
  readonly signatures?: readonly string[] | undefined;
}

/** Squared weights by concept, before rarity. */
type Vector = ReadonlyMap<string, number>;

interface Text {
  /** Normalised. The words' offsets point into it. */
  readonly text: string;
  readonly words: readonly Word[];
}

/** A note, read and weighed. */
export interface Profile {
  readonly note: Note;
  readonly summary: Text;
  readonly evidence: Text;
  readonly mass: Vector;
}

export type Rarity = (concept: string) => number;

const EVEN: Rarity = () => 1;
/** From this score on, two summaries are the same but for a word or two. */
export const REPEAT_SCORE = 0.8;
const WEIGHTS: Record<Word["kind"], number> = { name: 1, complaint: 1, everyday: 0.5, vague: 0.5, incidental: 0.25 };
/** Fragments overlap, so a word of an unspaced script has several. */
const FRAGMENT_WEIGHT = 0.7;
const EVIDENCE_WEIGHT = 0.5;
/** Longer evidence weighs no more in all than this many words do, so that a stack trace cannot drown the summary. */
const FULL_EVIDENCE_WORDS = 40;
/** One shared word is a topic, not a problem, so the strongest one loses this share of its weight. */
const LONE_WORD_DISCOUNT = 0.5;
/** An equal signature closes this share of the gap to a perfect score. */
const SAME_SIGNATURE_GAIN = 0.3;
const OTHER_SIGNATURE_FACTOR = 0.6;
const MAX_TERMS_SHOWN = 4;
/** More than a stored field holds, unless it was written by hand. */
const MAX_READ = 2000;

export function profileOf(note: Note): Profile {
  const [summary, evidence] = [read(note.summary), read(note.evidence ?? "")];
  return { note, summary, evidence, mass: vectorOf(summary.words, evidence.words) };
}

/** Rarity for comparing notes with `query`. Words that it lacks get the mean of its own, so no others are looked up. */
export function rarityFor({ mass }: Profile, lookUp: Rarity): Rarity {
  const known = new Map([...mass.keys()].map((concept) => [concept, lookUp(concept)]));
  const mean = squaredLength(mass, (concept) => known.get(concept) as number) / squaredLength(mass, EVEN) || 1;
  return (concept) => known.get(concept) ?? mean;
}

/** From 0 to 1. */
export function similarity(a: Profile, b: Profile, rarity: Rarity): number {
  const score = wordSimilarity(a, b, rarity);
  const isSameFailure = sharesSignature(a.note, b.note);
  if (isSameFailure === undefined) return score;
  return isSameFailure ? score + (1 - score) * SAME_SIGNATURE_GAIN : score * OTHER_SIGNATURE_FACTOR;
}

/** A repeated summary scores high whatever its evidence, and however common its words have become. */
function wordSimilarity(a: Profile, b: Profile, rarity: Rarity): number {
  const whole = cosine(a.mass, b.mass, rarity);
  const { words } = b.summary;
  if (words.filter(({ concept }) => a.mass.has(concept)).length * 2 <= words.length) return whole;
  const summaries = cosine(vectorOf(a.summary.words), vectorOf(words), EVEN);
  return summaries >= REPEAT_SCORE ? Math.max(whole, summaries) : whole;
}

/** The most telling words that both share, as `query` has them. Overlapping fragments are shown as one. */
export function sharedTerms(query: Profile, other: Profile, rarity: Rarity): string[] {
  const weights = new Map<string, number>();
  const seen = new Set<string>();
  for (const { text, words } of [query.summary, query.evidence]) {
    const spans: { start: number; end: number; weight: number }[] = [];
    for (const { concept, start, end } of words) {
      const mass = other.mass.get(concept);
      if (mass === undefined || seen.has(concept)) continue;
      seen.add(concept);
      const span = { start, end, weight: Math.sqrt(mass * (query.mass.get(concept) ?? 0)) * rarity(concept) };
      for (let last = spans.at(-1); last && last.end > span.start; last = spans.at(-1)) {
        span.start = Math.min(span.start, last.start);
        span.weight = Math.max(span.weight, last.weight);
        spans.pop();
      }
      spans.push(span);
    }
    for (const { start, end, weight } of spans) weights.set(text.slice(start, end), weight);
  }
  const strongest = [...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS_SHOWN);
  return [...weights.keys()].filter((term) => strongest.some(([kept]) => kept === term));
}

export function weightOf({ kind, isFragment }: Word): number {
  return isFragment && kind === "name" ? FRAGMENT_WEIGHT : WEIGHTS[kind];
}

function read(raw: string): Text {
  const head = raw.slice(0, MAX_READ);
  const text = /[^ -~]/.test(head) ? head.normalize("NFKC") : head;
  return { text, words: readWords(text) };
}

function vectorOf(summary: readonly Word[], evidence: readonly Word[] = []): Vector {
  const mass = new Map<string, number>();
  const add = (words: readonly Word[], share: number): void => {
    for (const word of words) mass.set(word.concept, (mass.get(word.concept) ?? 0) + weightOf(word) ** 2 * share);
  };
  add(summary, 1);
  add(evidence, EVIDENCE_WEIGHT ** 2 * Math.min(1, FULL_EVIDENCE_WORDS / evidence.length));
  return mass;
}

function squaredLength(vector: Vector, rarity: Rarity): number {
  let total = 0;
  vector.forEach((mass, concept) => {
    total += mass * rarity(concept);
  });
  return total;
}

function cosine(a: Vector, b: Vector, rarity: Rarity): number {
  let sum = 0;
  let strongest = 0;
  b.forEach((value, concept) => {
    const other = a.get(concept);
    if (other === undefined) return;
    const product = Math.sqrt(value * other) * rarity(concept);
    sum += product;
    strongest = Math.max(strongest, product);
  });
  const discount = strongest * LONE_WORD_DISCOUNT;
  const lengths = Math.sqrt(squaredLength(a, rarity) * squaredLength(b, rarity));
  return sum === 0 ? 0 : Math.min(1, (sum - discount) / (lengths - discount));
}

/** Undefined unless both have signatures. */
export function sharesSignature({ signatures: ours }: Note, { signatures: theirs }: Note): boolean | undefined {
  return ours?.length && theirs?.length ? ours.some((signature) => theirs.includes(signature)) : undefined;
}

export function wordsOf({ summary, evidence }: Profile): Word[] {
  return [...summary.words, ...evidence.words];
}
