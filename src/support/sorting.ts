import { yieldIfDue } from "./event-loop.ts";

const ITEMS_PER_SLICE = 2048;

export interface Firsts<T> {
  first: T[];
  /** How many items were wanted in all. */
  total: number;
}

/** `count` items from place `skip` in `order`. A page near the end is found from the end. */
export async function pageInOrder<T>(
  items: readonly T[],
  skip: number,
  count: number,
  order: (a: T, b: T) => number,
): Promise<T[]> {
  if (skip * 2 <= items.length) return (await firstInOrder(items, skip + count, order)).first.slice(skip);
  if (skip >= items.length) return [];
  const { first: last } = await firstInOrder(items.toReversed(), items.length - skip, (a, b) => order(b, a));
  return last.reverse().slice(0, count);
}

/** The first `count` wanted items in `order`, found in one pass that sorts few of them. */
export async function firstInOrder<T>(
  items: readonly T[],
  count: number,
  order: (a: T, b: T) => number,
  isWanted: (item: T) => boolean = () => true,
): Promise<Firsts<T>> {
  const best: T[] = [];
  let worst: T | undefined;
  let total = 0;
  const sift = (from: number, to: number): void => {
    for (let index = from; index > to; index--) {
      const item = items[index] as T;
      if (!isWanted(item)) continue;
      total++;
      if (worst !== undefined && order(item, worst) >= 0) continue;
      best.push(item);
      if (best.length < count * 2) continue;
      best.sort(order).splice(count);
      worst = best[count - 1];
    }
  };
  // Our orders favour the recent, so walking backwards meets the likely winners first.
  for (let from = items.length - 1; from >= 0; from -= ITEMS_PER_SLICE) {
    sift(from, Math.max(-1, from - ITEMS_PER_SLICE));
    await yieldIfDue();
  }
  return { first: best.sort(order).slice(0, count), total };
}
