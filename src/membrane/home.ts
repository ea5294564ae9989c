import { mapValues } from "../support/collections.ts";
import { escapeRegExp } from "../support/patterns.ts";
import { facet } from "./names.ts";

/** A copy of `data` with `~` for the home folder in every text, since that folder names its owner. */
export function withoutHome<T>(data: T, home: string): T {
  const folder = home.replace(/[\\/]+$/, "");
  if (folder === "") return data;
  const pattern = new RegExp(`(?<![\\w.-])${escapeRegExp(folder)}(?![\\w-]|\\.\\w)`, "g");
  // Keys and tags spell /home/ada as home-ada. A single word, such as root, would match too much.
  const slugged = facet(folder);
  const inKeys = slugged?.includes("-") ? new RegExp(`(?<![\\p{L}\\p{N}])${slugged}(?![\\p{L}\\p{N}])`, "gu") : pattern;
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return value.replace(pattern, "~").replace(inKeys, "~");
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === "object" && value !== null ? mapValues(value as Record<string, unknown>, visit) : value;
  };
  return visit(data) as T;
}
