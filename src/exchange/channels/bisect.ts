/** The least whole number from `low` to `high` at which `holds` turns true; `high` if none below it does. */
export function bisect(low: number, high: number, holds: (candidate: number) => boolean): number {
  if (low >= high) return high;
  const middle = (low + high) >>> 1;
  return holds(middle) ? bisect(low, middle, holds) : bisect(middle + 1, high, holds);
}
