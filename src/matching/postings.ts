/** A block is a link to the list's block before it, then seven entries. */
const BLOCK = 8;
const IN_BLOCK = BLOCK - 1;
/** Kept for each list: its length, where its newest entry is, and that entry's item. */
const HEAD = 3;
const INITIAL_LENGTH = 4096;
/** Clearing every score at once is faster than clearing one in this many singly. */
const DENSE_TALLY = 32;

/** For each term, the items that hold it, newest first. All lists share one typed array. */
export class Postings {
  private heads = new Int32Array(INITIAL_LENGTH);
  private lists = 0;
  private pool = new Int32Array(INITIAL_LENGTH);
  private used = BLOCK;

  /** Starts a list and returns its number. List 0 is always empty. */
  create(): number {
    const head = ++this.lists * HEAD;
    this.heads = withRoom(this.heads, head + HEAD);
    this.heads[head + 2] = -1;
    return this.lists;
  }

  lengthOf(list: number): number {
    return this.heads[list * HEAD] as number;
  }

  /**
   * Puts `item` on the first `count` of `lists`, passing over negative ones and repeats. Items come in rising order.
   * `lead` is 1 for words of the item's first text, else 0.
   */
  append(lists: Int32Array, count: number, item: number, lead: number): void {
    const { heads } = this;
    const pool = withRoom(this.pool, this.used + count * BLOCK);
    let used = this.used;
    for (let next = 0; next < count; next++) {
      const head = (lists[next] as number) * HEAD;
      if (head < 0 || heads[head + 2] === item) continue;
      let at = (heads[head + 1] as number) + 1;
      if ((at & IN_BLOCK) <= 1) {
        pool[used] = at - 1;
        at = used + 1;
        used += BLOCK;
      }
      pool[at] = (item << 1) | lead;
      heads[head] = (heads[head] as number) + 1;
      heads[head + 1] = at;
      heads[head + 2] = item;
    }
    this.pool = pool;
    this.used = used;
  }

  /** Adds to the scores of the list's newest `depth` items, and puts those that had none into `tally.touched`. */
  credit(list: number, depth: number, leadWeight: number, restWeight: number, tally: Tally): void {
    const pool = this.pool;
    const { scores, touched } = tally;
    let count = tally.count;
    let at = this.heads[list * HEAD + 1] as number;
    for (let left = depth; left > 0; left--) {
      const entry = pool[at] as number;
      const item = entry >> 1;
      if (scores[item] === 0) touched[count++] = item;
      scores[item] = (scores[item] as number) + (entry & 1 ? leadWeight : restWeight);
      if ((--at & IN_BLOCK) === 0) at = pool[at] as number;
    }
    tally.count = count;
  }
}

/** Scores by item for one query, and which items have one. Reused, since a query should not cost a pass over all items. */
export class Tally {
  scores = new Float32Array(0);
  touched = new Int32Array(0);
  count = 0;

  reset(items: number): void {
    if (this.scores.length < items) {
      this.scores = new Float32Array(items * 2);
      this.touched = new Int32Array(items * 2);
    } else if (this.count > items / DENSE_TALLY) this.scores.fill(0, 0, items);
    else for (let at = 0; at < this.count; at++) this.scores[this.touched[at] as number] = 0;
    this.count = 0;
  }
}

function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const larger = new Int32Array(length * 2);
  larger.set(array);
  return larger;
}
