import { paced } from "../../support/pace.ts";
import type { Count } from "../../views/data.ts";

/** The commonest names among `items`, then by name. */
export async function tally<T>(
  items: readonly T[],
  limit: number,
  namesOf: (item: T) => Iterable<string | undefined>,
): Promise<Count[]> {
  const counts = new Map<string, number>();
  await paced(items, (item) => {
    for (const name of namesOf(item)) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  });
  return [...counts]
    .map(([name, count]) => ({ name, count }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name))
    .slice(0, limit);
}
