const INITIAL_SLOTS = 16_384;

/** A map from 32-bit hashes to integers other than 0, several times faster and smaller than a `Map`. */
export class IntTable {
  /** Pairs of key and value; a value of 0 marks a free slot. */
  private cells = new Int32Array(INITIAL_SLOTS * 2);
  private size = 0;

  /** 0 when there is no such key. */
  get(key: number): number {
    return this.cells[this.find(key) + 1] as number;
  }

  /** Looks up the first `count` of `keys`, and returns whether all were there. */
  getAll(keys: Int32Array, count: number, values: Int32Array): boolean {
    let hasAll = true;
    for (let at = 0; at < count; at++) {
      const value = this.get(keys[at] as number);
      values[at] = value;
      if (value === 0) hasAll = false;
    }
    return hasAll;
  }

  /** `key` must be new. */
  add(key: number, value: number): void {
    if (++this.size * 4 > this.cells.length) this.grow();
    this.put(key, value);
  }

  private find(key: number): number {
    const cells = this.cells;
    const mask = cells.length - 2;
    let at = (key ^ (key >>> 15)) & mask;
    while (cells[at] !== key && cells[at + 1] !== 0) at = (at + 2) & mask;
    return at;
  }

  private put(key: number, value: number): void {
    const at = this.find(key);
    this.cells[at] = key;
    this.cells[at + 1] = value;
  }

  private grow(): void {
    const old = this.cells;
    this.cells = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] !== 0) this.put(old[at] as number, old[at + 1] as number);
    }
  }
}
