import { mapValues } from "../support/collections.ts";

/** A copy of `data` fit to pass on: the home folder, which names its owner, reads `~` in every text. */
export function withoutHome<T>(data: T, home: string): T {
  const folder = home.replace(/[\\/]+$/, "");
  if (folder === "") return data;
  const pattern = new RegExp(`(?<![\\w.-])${folder.replace(/[^\w/]/g, "\\$&")}(?![\\w-]|\\.\\w)`, "g");
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return value.replace(pattern, "~");
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === "object" && value !== null ? mapValues(value as Record<string, unknown>, visit) : value;
  };
  return visit(data) as T;
}
