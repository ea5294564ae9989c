// Finds the groups of one project that are about the same problem as a note: an index gives a shortlist, each group on
// it is scored, and the join rule says how sure each match is.
import { getOrCreate, sample, unique } from "../support/collections.ts";
import { type Certainty, certaintyOf } from "./join-rule.ts";
import {
  type Note,
  type Profile,
  profileOf,
  type Rarity,
  REPEAT_SCORE,
  rarityFor,
  sharedTerms,
  similarity,
  wordsOf,
} from "./similarity.ts";
import { TermIndex } from "./term-index.ts";

/** Weaker matches are mostly chance, and not worth anyone's time unless they ask for them. */
const OFFER_SCORE = 0.18;
export const LOWEST_SCORE = 0.1;
const MAX_MATCHES = 4;

/** Evidence is indexed only for a summary shorter than this. More of it costs time and finds little. */
const SHORT_SUMMARY = 40;
const INDEXED_EVIDENCE = 200;
const DEFAULT_BUDGET = 50_000;
/** A replay of many notes reads few postings for each, so that its time grows no faster than they do. */
export const BULK_BUDGET = 800;
/** An equal signature counts as this many shared words, so that it always reaches the shortlist. */
const SIGNATURE_WEIGHT = 10;
const SHORTLIST = { notes: 32, groups: 6, notesPerGroup: 2 };
/** Besides its nearest notes, a group is judged by this many from across its life, so that joins do not chain. */
const SAMPLED_NOTES = 3;
const RUNNERS_UP = 3;
/** Stands in for the runners-up of a project that is too small to have any. */
const USUAL_BACKGROUND = 0.12;

export interface Match<G> {
  group: G;
  /** From 0 to 1. */
  score: number;
  certainty: Certainty;
  /** A few shared words, as the query spells them. */
  terms: string[];
}

/** Whether a match may be acted on without asking anyone. */
export function isSure({ certainty }: Match<unknown>): boolean {
  return certainty !== "possible";
}

interface Groups<N, G> {
  groupOf(note: N): G | undefined;
  notesOf(group: G): readonly N[];
}

interface Compared {
  profile: Profile;
  score: number;
}

interface Shortlisted<G> {
  group: G;
  /** Its notes that share most with the query, and the best of their scores. */
  compared: Compared[];
  score: number;
  /** How many notes were added since its latest similar one. */
  age: number;
}

interface MatcherOptions {
  /** How many postings a match reads. */
  budget?: number;
  /** The one note that will be matched. A matcher for it alone is quick to build. */
  onlyNote?: Note | undefined;
}

/** The note to match, and how rare its words are in the project. */
interface Sought extends Profile {
  rarity: Rarity;
}

export class Matcher<N extends Note, G> {
  private readonly index: TermIndex<N>;
  private readonly groups: Groups<N, G>;
  private readonly budget: number;

  /** `groups` is asked at each match, since merges move notes. */
  constructor(groups: Groups<N, G>, { budget = DEFAULT_BUDGET, onlyNote }: MatcherOptions = {}) {
    const words = onlyNote && wordsOf(profileOf(onlyNote));
    this.index = new TermIndex(words && unique(words.flatMap(({ term, concept }) => [term, concept])));
    this.groups = groups;
    this.budget = budget;
  }

  add(note: N): void {
    const { summary, signatures } = note;
    const evidence = summary.length < SHORT_SUMMARY ? note.evidence?.slice(0, INDEXED_EVIDENCE) : undefined;
    this.index.add(note, summary, evidence, signatures);
  }

  /** Best first. `note` has not been added yet, unless it is in the group `except`. */
  match(note: Note, except?: G, minScore = OFFER_SCORE): Match<G>[] {
    const profile = profileOf(note);
    const query = { ...profile, rarity: rarityFor(profile, (concept) => this.index.rarity(concept)) };
    const shortlist = this.shortlist(query, except).sort(byScore);
    const background = backgroundOf(shortlist);
    return shortlist
      .slice(0, MAX_MATCHES)
      .filter(({ score }) => score >= minScore)
      .map((shortlisted) => this.judge(query, shortlisted, background))
      .filter(({ score }) => score >= minScore)
      .sort(byScore);
  }

  private shortlist(query: Sought, except: G | undefined): Shortlisted<G>[] {
    const terms = new Map(wordsOf(query).map(({ term, concept }) => [term, Math.sqrt(query.mass.get(concept) ?? 0)]));
    for (const signature of query.note.signatures ?? []) terms.set(signature, SIGNATURE_WEIGHT);
    const accept = (note: N): boolean => {
      const group = this.groups.groupOf(note);
      return group !== undefined && group !== except;
    };
    const found = new Map<G, Shortlisted<G>>();
    for (const { item, age } of this.index.find({ terms, limit: SHORTLIST.notes, budget: this.budget, accept })) {
      const group = this.groups.groupOf(item) as G;
      if (found.size === SHORTLIST.groups && !found.has(group)) continue;
      const shortlisted = getOrCreate(found, group, () => ({ group, compared: [], score: 0, age }));
      shortlisted.age = Math.min(shortlisted.age, age);
      if (shortlisted.compared.length === SHORTLIST.notesPerGroup) continue;
      const compared = compare(query, item);
      shortlisted.compared.push(compared);
      shortlisted.score = Math.max(shortlisted.score, compared.score);
    }
    return [...found.values()];
  }

  private judge(query: Sought, { group, compared, age }: Shortlisted<G>, background: number): Match<G> {
    const isNew = (note: N): boolean => compared.every(({ profile }) => profile.note !== note);
    const others = sample(this.groups.notesOf(group), SAMPLED_NOTES).filter(isNew);
    const all = [...compared, ...others.map((note) => compare(query, note))].sort(byScore);
    const [best, ...rest] = all as [Compared, ...Compared[]];
    const mean = all.reduce((sum, { score }) => sum + score, 0) / all.length;
    // A repeat of one note belongs with it, however varied the rest of its group is.
    const score = best.score >= REPEAT_SCORE ? best.score : (best.score + mean) / 2;
    const notes = [best.profile, ...rest.map(({ profile }) => profile)] as const;
    const certainty = certaintyOf(query, { score, notes, age }, background);
    return { group, score, certainty, terms: sharedTerms(query, best.profile, query.rarity) };
  }
}

function compare(query: Sought, note: Note): Compared {
  const profile = profileOf(note);
  return { profile, score: similarity(query, profile, query.rarity) };
}

/** The mean score of the groups after the best. A match is judged by its lead over this, since scores vary by project. */
function backgroundOf(ranked: readonly { score: number }[]): number {
  let sum = 0;
  for (let at = 1; at <= RUNNERS_UP; at++) sum += Math.max(ranked[at]?.score ?? 0, USUAL_BACKGROUND);
  return sum / RUNNERS_UP;
}

function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}
