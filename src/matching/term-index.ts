import { getOrCreate } from "../support/collections.ts";
import { RUN, runsThatMayGive, tokenize } from "./tokenize.ts";

/** A term outside an item's title counts for less than one in it, but two count for more. */
const BODY_WEIGHT = 0.65;
/** An item with this many characters scores half as much as an empty one would. */
const HALVING_LENGTH = 3600;
/** Rarity is reckoned as if this many more items existed, so that a term is not common for being in two of three. */
const UNSEEN_ITEMS = 10;
/** As a share of the rarity of an unseen term. A problem reported a hundred times must still be known by its words. */
const MIN_RARITY = 0.35;

/** The items that hold a term, oldest first. Each entry is twice the item's number, plus one if its title holds it. */
type Postings = number[];

interface Query<T> {
  /** Each term's weight. */
  terms: ReadonlyMap<string, number>;
  limit: number;
  /** How many postings may be read, rarest terms and newest items first. */
  budget?: number;
  accept?(item: T): boolean;
}

export interface IndexHit<T> {
  item: T;
  score: number;
  /** How many items were added after it. */
  age: number;
}

/** An inverted index: finds the items that share the rarest terms with a query. */
export class TermIndex<T> {
  private readonly items: T[] = [];
  private readonly lengths: number[] = [];
  private readonly byTerm = new Map<string, Postings>();
  /** Spares tokenising a word each time that it occurs. */
  private readonly byRun = new Map<string, Postings[]>();
  /** By item, and all zero between queries. It is kept so that a query need not touch every item. */
  private scores = new Float32Array(0);
  private readonly wantedRuns: RegExp;

  /** An index that will be asked only about `onlyTerms` skips all other words, and is built several times as fast. */
  constructor(onlyTerms?: readonly string[]) {
    this.wantedRuns = onlyTerms ? runsThatMayGive(onlyTerms) : RUN;
  }

  /** `exactTerms` are indexed as they are, and weigh as the title's do. */
  add(item: T, title: string, body = "", exactTerms?: readonly string[]): void {
    const entry = this.items.length * 2;
    this.items.push(item);
    if (exactTerms) for (const term of exactTerms) this.postingsOf(term).push(entry + 1);
    this.lengths.push(title.length + body.length);
    this.addText(title, entry + 1);
    this.addText(body, entry);
  }

  /** Inverse document frequency: always positive, and higher the fewer items hold the term. */
  rarity(term: string): number {
    const unseen = Math.log(this.items.length + UNSEEN_ITEMS);
    return Math.max(unseen - Math.log((this.byTerm.get(term)?.length ?? 0) + 1), unseen * MIN_RARITY);
  }

  /** Best first; of equals, the newer. */
  find({ terms, limit, budget = Number.POSITIVE_INFINITY, accept }: Query<T>): IndexHit<T>[] {
    const found = this.score(terms, budget);
    const { items, lengths, scores } = this;
    const hits: IndexHit<T>[] = [];
    let worst: IndexHit<T> | undefined;
    for (const number of found) {
      const score = (scores[number] as number) / (1 + (lengths[number] as number) / HALVING_LENGTH);
      const age = items.length - 1 - number;
      scores[number] = 0;
      if (worst && (score - worst.score || worst.age - age) < 0) continue;
      const item = items[number] as T;
      if (accept && !accept(item)) continue;
      // Sorting only when twice the wanted number is in hand does the work of a heap.
      if (hits.push({ item, score, age }) >= limit * 2) worst = keepBest(hits, limit).at(-1);
    }
    return keepBest(hits, limit);
  }

  /** Fills `scores`, and returns the numbers of the items that got one. */
  private score(terms: ReadonlyMap<string, number>, budget: number): number[] {
    if (this.scores.length < this.items.length) this.scores = new Float32Array(this.items.length * 2);
    const { scores } = this;
    const rarestFirst = Array.from(terms, ([term, weight]) => ({
      postings: this.byTerm.get(term) ?? [],
      weight: weight * this.rarity(term),
    })).sort((a, b) => a.postings.length - b.postings.length);
    const found: number[] = [];
    let left = budget;
    for (const { postings, weight } of rarestFirst) {
      for (let at = postings.length - 1; at >= 0 && left > 0; at--, left--) {
        const entry = postings[at] as number;
        const number = entry >> 1;
        if (scores[number] === 0) found.push(number);
        scores[number] = (scores[number] as number) + (entry & 1 ? weight : weight * BODY_WEIGHT);
      }
    }
    return found;
  }

  /** This runs for every word of a store, so it uses index loops, which are the fastest until V8 has optimised it. */
  private addText(text: string, entry: number): void {
    const runs = text.match(this.wantedRuns) ?? [];
    for (let at = 0; at < runs.length; at++) {
      const lists = this.byRun.get(runs[at] as string) ?? this.learn(runs[at] as string);
      for (let each = 0; each < lists.length; each++) {
        const postings = lists[each] as Postings;
        if (postings.length === 0 || (postings[postings.length - 1] as number) < entry) postings.push(entry);
      }
    }
  }

  private learn(run: string): Postings[] {
    const lists = tokenize(run).map(({ term }) => this.postingsOf(term));
    this.byRun.set(run, lists);
    return lists;
  }

  private postingsOf(term: string): Postings {
    return getOrCreate(this.byTerm, term, () => []);
  }
}

function keepBest<T>(hits: IndexHit<T>[], limit: number): IndexHit<T>[] {
  hits.sort((a, b) => b.score - a.score || a.age - b.age).splice(limit);
  return hits;
}
