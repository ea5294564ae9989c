import { IntTable } from "./int-table.ts";
import { Postings, Tally } from "./postings.ts";
import { MAX_WORDS, scan, scanned, scannedWord } from "./scanner.ts";
import { NO_TERM, termKey } from "./terms.ts";

/** Marks a spelling that is not indexed. */
const SKIPPED = -1;
/** A word outside an item's first text counts for this much: less than one in it, but two count for more. */
const REST_WEIGHT = 0.65;
/** An item with this many words scores half as much as an empty one would. */
const HALVING_LENGTH = 600;
/** Rarity is reckoned as if this many more items existed, so that a word is not common for being in two of three. */
const UNSEEN_ITEMS = 10;
/** As a share of the rarity of an unseen word. A problem reported a hundred times must still be known by its words. */
const MIN_RARITY = 0.35;

/** The posting list of each scanned word. */
const lists = new Int32Array(MAX_WORDS);

interface Query {
  /** Weights by term key. */
  readonly terms: ReadonlyMap<number, number>;
  readonly limit: number;
  /** How many index entries may be read. Rare terms are read whole, common ones from their newest item back. */
  readonly budget: number;
}

interface Hit<T> {
  item: T;
  score: number;
  /** How many items were added after it. */
  age: number;
}

/** Finds the items that share the most telling words with a query. Queries leave no trace in it. */
export class WordIndex<T> {
  private readonly items: T[] = [];
  private readonly lengths: number[] = [];
  private readonly postings = new Postings();
  private readonly listOfTerm = new IntTable();
  /** Spares stemming a word more than once. */
  private readonly listOfSpelling = new IntTable();
  private readonly tally = new Tally();

  /** Later calls of `addText` and `addKey` describe this item. */
  addItem(item: T): void {
    this.items.push(item);
    this.lengths.push(0);
  }

  /** Indexes the first `limit` units of `text`. The lead text comes first and weighs most. */
  addText(text: string, limit: number, isLead: boolean): void {
    scan(text, limit);
    const { count, hashes } = scanned;
    const item = this.items.length - 1;
    if (!this.listOfSpelling.getAll(hashes, count, lists)) this.learnNewWords();
    this.postings.append(lists, count, item, isLead ? 1 : 0);
    this.lengths[item] = (this.lengths[item] as number) + count;
  }

  /** Indexes a term that is no word of the text. */
  addKey(key: number): void {
    lists[0] = this.listFor(key);
    this.postings.append(lists, 1, this.items.length - 1, 1);
  }

  /** Inverse document frequency: always positive, and higher the fewer items hold the term. */
  rarity(key: number): number {
    const unseen = Math.log(this.items.length + UNSEEN_ITEMS);
    const holders = this.postings.lengthOf(this.listOfTerm.get(key));
    return Math.max(unseen - Math.log(holders + 1), unseen * MIN_RARITY);
  }

  /** Best first; of equals, the newer. */
  find(query: Query, accept?: (item: T) => boolean): Hit<T>[] {
    this.score(query);
    return this.best(query.limit, accept);
  }

  private score({ terms, budget }: Query): void {
    const { tally } = this;
    tally.reset(this.items.length);
    const wanted = Array.from(terms, ([key, weight]) => {
      const list = this.listOfTerm.get(key);
      return { list, length: this.postings.lengthOf(list), weight: weight * this.rarity(key) };
    }).sort((a, b) => a.length - b.length);
    let left = budget;
    wanted.forEach(({ list, length, weight }, at) => {
      const depth = Math.min(length, Math.ceil(left / (wanted.length - at)));
      this.postings.credit(list, depth, weight, weight * REST_WEIGHT, tally);
      left -= depth;
    });
  }

  private best(limit: number, accept?: (item: T) => boolean): Hit<T>[] {
    const { items, lengths } = this;
    const { scores, touched, count } = this.tally;
    const kept: Hit<T>[] = [];
    let worst: Hit<T> | undefined;
    for (let at = 0; at < count; at++) {
      const place = touched[at] as number;
      const score = (scores[place] as number) / (1 + (lengths[place] as number) / HALVING_LENGTH);
      const age = items.length - 1 - place;
      if (worst && (score < worst.score || (score === worst.score && age > worst.age))) continue;
      const item = items[place] as T;
      if (accept && !accept(item)) continue;
      // Sorting only when twice the wanted number is in hand does the work of a heap.
      if (kept.push({ item, score, age }) >= limit * 2) worst = prune(kept, limit).at(-1);
    }
    return prune(kept, limit);
  }

  private learnNewWords(): void {
    for (let at = 0; at < scanned.count; at++) {
      lists[at] ||= this.listOfSpelling.get(scanned.hashes[at] as number) || this.learn(at);
    }
  }

  private learn(at: number): number {
    const key = termKey(scannedWord(at));
    const list = key === NO_TERM ? SKIPPED : this.listFor(key);
    this.listOfSpelling.add(scanned.hashes[at] as number, list);
    return list;
  }

  private listFor(key: number): number {
    const known = this.listOfTerm.get(key);
    if (known) return known;
    const list = this.postings.create();
    this.listOfTerm.add(key, list);
    return list;
  }
}

function prune<T>(hits: Hit<T>[], limit: number): Hit<T>[] {
  hits.sort((a, b) => b.score - a.score || a.age - b.age).splice(limit);
  return hits;
}
