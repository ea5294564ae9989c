import type { Labelled } from "./dataset.ts";

/** Where a method left one note. */
export interface Placement {
  /** Any value that is equal for the notes of one group. */
  readonly group: unknown;
  /** The other groups that it offered, if the method offers any. */
  readonly offered?: readonly unknown[];
}

/** Groups one project's notes, and returns a placement for each. */
export type Method = (notes: readonly Omit<Labelled, "cluster">[]) => Placement[] | Promise<Placement[]>;

export interface Quality {
  /** Over pairs of notes. Precision is undefined when nothing was grouped. */
  precision: number | undefined;
  recall: number;
  f1: number;
  /** Of the notes that repeat an earlier one, those that joined or were offered a group holding it. */
  reached: number | undefined;
  /** Of the notes that repeat none, those that neither joined nor were offered anything. */
  leftAlone: number | undefined;
}

export async function measure(method: Method, projects: readonly Labelled[][]): Promise<Quality> {
  const count = { right: 0, made: 0, wanted: 0, repeats: 0, reached: 0, firsts: 0, leftAlone: 0 };
  let offers = false;
  for (const notes of projects) {
    const placements = await method(notes.map(({ summary, evidence }) => ({ summary, evidence })));
    const earlier: { cluster: string; group: unknown }[] = [];
    for (const [at, { cluster }] of notes.entries()) {
      const { group, offered } = placements[at] as Placement;
      const twins = earlier.filter((other) => other.cluster === cluster);
      const companions = earlier.filter((other) => other.group === group).length;
      count.right += twins.filter((twin) => twin.group === group).length;
      count.made += companions;
      count.wanted += twins.length;
      count[twins.length > 0 ? "repeats" : "firsts"]++;
      if (twins.some((twin) => twin.group === group || offered?.includes(twin.group))) count.reached++;
      if (twins.length === 0 && companions === 0 && !offered?.length) count.leftAlone++;
      offers ||= offered !== undefined;
      earlier.push({ cluster, group });
    }
  }
  return {
    precision: share(count.right, count.made),
    recall: share(count.right, count.wanted) ?? 0,
    f1: share(2 * count.right, count.made + count.wanted) ?? 0,
    reached: offers ? share(count.reached, count.repeats) : undefined,
    leftAlone: offers ? share(count.leftAlone, count.firsts) : undefined,
  };
}

function share(part: number, whole: number): number | undefined {
  return whole === 0 ? undefined : part / whole;
}
