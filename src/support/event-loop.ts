// Pi draws its screen on the event loop that we run on, so long loops hand it back at short intervals.

const SLICE_MS = 6;
const ITEMS_PER_CLOCK_READ = 64;

let sliceEnd = 0;

/** Lets other work run if the present slice of time is used up. */
export async function yieldIfDue(): Promise<void> {
  if (Date.now() < sliceEnd) return;
  await new Promise(setImmediate);
  sliceEnd = Date.now() + SLICE_MS;
}

/** Visits `items` from index `start`, without holding the event loop. */
export async function forEachYielding<T>(
  items: readonly T[],
  visit: (item: T, index: number) => void,
  start = 0,
): Promise<void> {
  for (let index = start; index < items.length; index++) {
    visit(items[index] as T, index);
    if (index % ITEMS_PER_CLOCK_READ === ITEMS_PER_CLOCK_READ - 1 && Date.now() >= sliceEnd) await yieldIfDue();
  }
}

/** `map` for items that each take a while. */
export async function mapYielding<T, R>(items: readonly T[], change: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(change(item));
    await yieldIfDue();
  }
  return results;
}
