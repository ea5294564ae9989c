import type { Note } from "./note.ts";
import { readWording, type Word, type Wording } from "./wording.ts";

/** From this score on, a note is the same text but for a word or two. */
export const REPEAT_SCORE = 0.8;
export const SUMMARY_LIMIT = 400;
const EVIDENCE_LIMIT = 400;
const EVIDENCE_WEIGHT = 0.5;
/** One shared word is a topic, not a problem, so the strongest one loses this share of its say. */
const LONE_WORD_DISCOUNT = 0.5;
const MAX_TERMS_SHOWN = 4;

interface Vector {
  /** Squared weights by term key, before rarity. */
  readonly mass: ReadonlyMap<number, number>;
  readonly norm: number;
}

/** A note as a vector of weighted terms. */
export interface Profile extends Vector {
  readonly note: Note;
  readonly summary: Wording;
  readonly evidence: Wording;
}

export type Rarity = (key: number) => number;

const even: Rarity = () => 1;

export function profileOf(note: Note, rarity: Rarity): Profile {
  const summary = readWording(note.summary, SUMMARY_LIMIT);
  const evidence = readWording(note.evidence ?? "", EVIDENCE_LIMIT);
  const { mass, norm } = vectorOf(summary.words, evidence.words, rarity);
  return { note, summary, evidence, mass, norm };
}

/** From 0 to 1. A repeated summary is a repeat, whatever its evidence and however common its words have become. */
export function likeness(a: Profile, b: Profile, rarity: Rarity): number {
  const whole = cosine(a, b, rarity);
  const { words } = b.summary;
  if (words.filter(({ sense }) => a.mass.has(sense.key)).length * 2 <= words.length) return whole;
  const summaries = cosine(vectorOf(a.summary.words, [], even), vectorOf(words, [], even), even);
  return summaries >= REPEAT_SCORE ? Math.max(whole, summaries) : whole;
}

/** The most telling words that both share, as `query` spells them. Overlapping fragments are shown as one. */
export function sharedTerms(query: Profile, other: Profile, rarity: Rarity): string[] {
  const weights = new Map<string, number>();
  const seen = new Set<number>();
  for (const { text, words } of [query.summary, query.evidence]) {
    const spans: { start: number; end: number; weight: number }[] = [];
    for (const { sense, start, end } of words) {
      const mass = other.mass.get(sense.key);
      if (mass === undefined || seen.has(sense.key)) continue;
      seen.add(sense.key);
      const span = { start, end, weight: Math.sqrt(mass * (query.mass.get(sense.key) ?? 0)) * rarity(sense.key) };
      for (let last = spans.at(-1); last && last.end > span.start; last = spans.at(-1)) {
        span.start = Math.min(span.start, last.start);
        span.weight = Math.max(span.weight, last.weight);
        spans.pop();
      }
      spans.push(span);
    }
    for (const { start, end, weight } of spans) weights.set(text.slice(start, end), weight);
  }
  return [...weights]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_TERMS_SHOWN)
    .map(([term]) => term);
}

function vectorOf(summary: readonly Word[], evidence: readonly Word[], rarity: Rarity): Vector {
  const mass = new Map<number, number>();
  for (const { sense } of summary) mass.set(sense.key, (mass.get(sense.key) ?? 0) + sense.weight ** 2);
  for (const { sense } of evidence) {
    mass.set(sense.key, (mass.get(sense.key) ?? 0) + (sense.weight * EVIDENCE_WEIGHT) ** 2);
  }
  let total = 0;
  mass.forEach((value, key) => {
    total += value * rarity(key);
  });
  return { mass, norm: Math.sqrt(total) };
}

function cosine(a: Vector, b: Vector, rarity: Rarity): number {
  let sum = 0;
  let strongest = 0;
  b.mass.forEach((value, key) => {
    const other = a.mass.get(key);
    if (other === undefined) return;
    const product = Math.sqrt(value * other) * rarity(key);
    sum += product;
    if (product > strongest) strongest = product;
  });
  const discount = strongest * LONE_WORD_DISCOUNT;
  return sum === 0 ? 0 : Math.min(1, (sum - discount) / (a.norm * b.norm - discount));
}
