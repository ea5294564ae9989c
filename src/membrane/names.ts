// Keys and facets: the short names by which vents are grouped and filtered.
import { obtain } from "../support/collections.ts";
import { sha256 } from "../support/hash.ts";
import { redact } from "./redact.ts";
import { clean } from "./text.ts";
import { CATEGORIES, type Category, readCategory } from "./vocabulary.ts";

const KEY_LIMIT = 200;
const SLUG_SOURCE_LIMIT = 4000;
const SLUG_CODE_POINTS = 80;
const FACET_CACHE_SIZE = 50_000;
const MAX_TAGS = 12;
/** A category and ordinary words, as nearly all keys are. No secret has that shape, and every key is read at load. */
const KEY_OF_WORDS = new RegExp(`^(?:${CATEGORIES.join("|")}):(?:(?:[a-z]{5,15}|[a-z0-9]{1,4})(?:-|$)){1,40}$`);
const NON_ASCII = /[^ -~]/;

/** Empty when the text has no letter or digit. */
function slug(text: string, found?: Set<string>): string {
  const lower = clean(text, SLUG_SOURCE_LIMIT, found)
    .toLowerCase()
    .normalize("NFC")
    .replace(/[`'"‘’“”]/g, "");
  // The Unicode classes take milliseconds to compile, which most calls need not pay.
  const dashed = lower.replace(NON_ASCII.test(lower) ? /[^\p{L}\p{M}\p{N}]+/gu : /[^a-z0-9]+/g, "-");
  return [...dashed.replace(/^-|-$/g, "")].slice(0, SLUG_CODE_POINTS).join("");
}

/** A stored or typed key, safe to show. It is never slugged again. */
export function readKey(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (value.length <= KEY_LIMIT && KEY_OF_WORDS.test(value)) return value;
  return clean(value, KEY_LIMIT).normalize("NFC") || undefined;
}

export function deriveKey(category: Category, text: string, found?: Set<string>): string {
  return redact(`${category}:${slug(text, found) || sha256(clean(text, SLUG_SOURCE_LIMIT)).slice(0, 8)}`);
}

/** The category that a full key such as `bug:x` names. */
export function categoryOfKey(key: string): Category | undefined {
  return readCategory(/^([^:]+):./s.exec(key)?.[1]);
}

/** The key for a caller's hint, which may be a full key or just its words. */
export function keyFromHint(hint: string, category: Category, found?: Set<string>): string {
  const named = categoryOfKey(hint);
  return named ? deriveKey(named, hint.slice(hint.indexOf(":") + 1), found) : deriveKey(category, hint, found);
}

const facets = new Map<string, string>();

/** A tool, package or tag in the one spelling that filters compare: `@scope/Name` is `scope-name`. */
export function facet(value: unknown, found?: Set<string>): string | undefined {
  if (typeof value !== "string") return undefined;
  if (facets.size > FACET_CACHE_SIZE) facets.clear();
  const name = found ? slug(value, found) : obtain(facets, value, slug);
  return name === "" || name === "unspecified" ? undefined : name;
}

export function tagList(value: unknown, found?: Set<string>): string[] {
  const tags: string[] = [];
  for (const item of Array.isArray(value) ? value : []) {
    const tag = facet(item, found);
    if (tag && tags.push(tag) === MAX_TAGS) break;
  }
  return tags;
}
