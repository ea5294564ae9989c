/** What matching needs to know of a vent. */
export interface Note {
  readonly summary: string;
  readonly evidence?: string | undefined;
  /** Specific failure signatures: an equal one speaks for a join, and different ones against it. */
  readonly signatures?: readonly string[] | undefined;
}

/** Undefined unless both have signatures. */
export function sharesSignature({ signatures: ours }: Note, { signatures: theirs }: Note): boolean | undefined {
  return ours?.length && theirs?.length ? ours.some((signature) => theirs.includes(signature)) : undefined;
}

/** Up to `limit` items, spread evenly from the first to the last. */
export function sample<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  return Array.from({ length: limit }, (_, at) => items[Math.round((at * (items.length - 1)) / (limit - 1))] as T);
}
