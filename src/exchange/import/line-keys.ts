// The keys in a vent or an event. They are made of vents' words, so one that was erased must not come back in a line.
import { erasedKey } from "../../ledger/erasure.ts";
import { KEY_FIELDS } from "../../model/keys.ts";
import type { Tombstone } from "../../store/tombstones.ts";
import { sha256 } from "../../support/hash.ts";

export function keysIn(line: object): string[] {
  const fields = line as Record<string, unknown>;
  const own = KEY_FIELDS.map((name) => fields[name]).filter((key) => typeof key === "string");
  return fields.changes ? [...own, ...keysIn(fields.changes)] : own;
}

/** A copy with each key changed, in the order of `keysIn`. */
export function withKeys<Line extends object>(line: Line, change: (key: string) => string): Line {
  const copy: Record<string, unknown> = { ...(line as object) };
  for (const name of KEY_FIELDS) if (typeof copy[name] === "string") copy[name] = change(copy[name]);
  if (copy.changes) copy.changes = withKeys(copy.changes, change);
  return copy as Line;
}

/** A function that gives an erased key's replacement, and any other key as it is. */
export function keyReplacer(tombstones: readonly Tombstone[]): (key: string) => string {
  const hashes = new Set(tombstones.flatMap(({ kind, erased }) => (kind === "key" ? erased : [])));
  return (key) => {
    let current = key;
    // A replacement may have been erased in its turn.
    for (let turns = hashes.size; turns > 0 && hashes.has(sha256(current)); turns--) current = erasedKey(current);
    return current;
  };
}
