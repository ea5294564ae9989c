import { type IndexHit, TermIndex } from "./term-index.ts";
import { RUN, type Token, tokenize } from "./tokenize.ts";

/** Ranked full-text search over stemmed words, in any script. */
export class SearchIndex<T> extends TermIndex<T> {
  /** With `onlyQuery`, it is quick to build and answers no other. */
  constructor(onlyQuery?: string) {
    super(onlyQuery === undefined ? undefined : termsOf(onlyQuery));
  }

  /** Items with any word of the query, best first; of equals, the newer. */
  search(query: string, limit: number, accept?: (item: T) => boolean): IndexHit<T>[] {
    return this.find({ terms: new Map(termsOf(query).map((term) => [term, 1])), limit, accept });
  }
}

function termsOf(query: string): string[] {
  return (query.match(RUN) ?? []).flatMap((run) => withoutHalves(tokenize(run)).map(({ term }) => term));
}

/** An ideograph that is half of a pair would find every other word that is written with it. */
function withoutHalves(tokens: Token[]): Token[] {
  const isPartOf = (part: Token, whole: Token): boolean =>
    whole !== part && whole.start <= part.start && whole.end >= part.end;
  return tokens.filter((token) => !(token.isFragment && tokens.some((other) => isPartOf(token, other))));
}
