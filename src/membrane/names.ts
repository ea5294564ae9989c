// The one spelling of the short names that vents are grouped and filtered by.
import { listOf } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import { ignoringEnvironment } from "./secrets/environment.ts";
import { clean } from "./text.ts";

export const SLUG_SOURCE_LIMIT = 4000;
const SLUG_CODE_POINTS = 80;
const FACET_CACHE_SIZE = 50_000;
const MAX_TAGS = 12;
const NON_ASCII = /[^ -~]/;

/** Empty when the text has no letter or digit. */
export function slug(text: string, found?: Set<string>): string {
  const lower = clean(text, SLUG_SOURCE_LIMIT, found)
    .toLowerCase()
    .normalize("NFC")
    .replace(/[`'"‘’“”]/g, "");
  // The Unicode classes take milliseconds to compile, which most calls need not pay.
  const dashed = lower.replace(NON_ASCII.test(lower) ? /[^\p{L}\p{M}\p{N}]+/gu : /[^a-z0-9]+/g, "-");
  return [...dashed.replace(/^-|-$/g, "")].slice(0, SLUG_CODE_POINTS).join("");
}

const cachedSlug = memoize((text: string) => ignoringEnvironment(() => slug(text)), FACET_CACHE_SIZE);

/** A tool, package or tag in the one spelling that filters compare: `@scope/Name` is `scope-name`. */
export function facet(value: unknown, found?: Set<string>): string | undefined {
  if (typeof value !== "string") return undefined;
  const name = found ? slug(value, found) : cachedSlug(value);
  return name === "" || name === "unspecified" ? undefined : name;
}

export function tagList(value: unknown, found?: Set<string>): string[] {
  const tags: string[] = [];
  const items = typeof value === "string" ? value.split(",") : value;
  for (const item of listOf(items)) {
    const tag = facet(item, found);
    if (tag) tags.push(tag);
    if (tags.length === MAX_TAGS) break;
  }
  return tags;
}
