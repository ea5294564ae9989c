/** The value under `key`, made and kept on first use. */
export function obtain<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function lastReversed<T>(items: readonly T[], count: number): T[] {
  return items.slice(-count).reverse();
}

/** The first `count` items in `order`, without sorting them all. */
export function firstInOrder<T>(items: readonly T[], count: number, order: (a: T, b: T) => number): T[] {
  if (items.length <= count * 4) return items.toSorted(order).slice(0, count);
  const best: T[] = [];
  let worst: T | undefined;
  // Our orders favour the recent, so walking backwards fills the list with likely winners first.
  for (let index = items.length - 1; index >= 0; index--) {
    const item = items[index] as T;
    if (worst !== undefined && order(item, worst) >= 0) continue;
    if (best.push(item) < count * 2) continue;
    best.sort(order).length = count;
    worst = best[count - 1];
  }
  return best.sort(order).slice(0, count);
}

export function countOf<T>(items: readonly T[], test: (item: T) => boolean): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}

export function mapValues<K extends string, V, R>(record: Record<K, V>, change: (value: V, key: K) => R): Record<K, R> {
  const entries = Object.entries(record) as [K, V][];
  return Object.fromEntries(entries.map(([key, value]) => [key, change(value, key)])) as Record<K, R>;
}

export function withoutUndefined<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;
}
