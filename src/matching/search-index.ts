import { isFragment, scan, scanned, scannedWord } from "./scanner.ts";
import { NO_TERM, termKey } from "./terms.ts";
import { WordIndex } from "./word-index.ts";

/** No limit in practice, yet a small integer, which keeps the scanner's compiled code simple. */
const WHOLE = 1_000_000;

/** Ranked full-text search over stemmed words, in any script. */
export class SearchIndex<T> {
  private readonly index = new WordIndex<T>();
  private readonly textsOf: (item: T) => readonly string[];

  /** The first of an item's texts weighs most. */
  constructor(textsOf: (item: T) => readonly string[]) {
    this.textsOf = textsOf;
  }

  add(item: T): void {
    this.index.addItem(item);
    const texts = this.textsOf(item);
    for (let at = 0; at < texts.length; at++) this.index.addText(texts[at] as string, WHOLE, at === 0);
  }

  /** Items with any word of the query, best first; of equals, the newer. */
  search(query: string, limit: number, accept?: (item: T) => boolean): { item: T; score: number }[] {
    return this.index.find({ terms: termsOf(query), limit, budget: WHOLE }, accept);
  }
}

function termsOf(query: string): Map<number, number> {
  scan(query, WHOLE);
  const { count, starts, ends } = scanned;
  const terms = new Map<number, number>();
  for (let at = 0; at < count; at++) {
    const word = scannedWord(at);
    // An ideograph that is half of a pair would find every other word written with it.
    const isPaired = (at + 1 < count && starts[at + 1] === starts[at]) || ends[at - 1] === ends[at];
    if (!(isPaired && word.length === 1 && isFragment(word))) terms.set(termKey(word), 1);
  }
  terms.delete(NO_TERM);
  return terms;
}
