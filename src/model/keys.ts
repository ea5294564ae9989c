import { SLUG_SOURCE_LIMIT, slug } from "../membrane/names.ts";
import { redactIdentifier } from "../membrane/redact.ts";
import { clean, cleanIdentifier } from "../membrane/text.ts";
import { sha256 } from "../support/hash.ts";
import { CATEGORIES, type Category, readCategory } from "./vocabulary.ts";

const KEY_LIMIT = 200;

/** A category and ordinary words, as nearly all keys are. No secret has that shape, and every key is read at load. */
const KEY_OF_WORDS = new RegExp(`^(?:${CATEGORIES.join("|")}):(?:(?:[a-z]{5,15}|[a-z0-9]{1,4})(?:-|$)){1,40}$`);

/** A stored or typed key, safe to show. It is never slugged again. */
export function readKey(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (value.length <= KEY_LIMIT && KEY_OF_WORDS.test(value)) return value;
  return cleanIdentifier(value, KEY_LIMIT).normalize("NFC") || undefined;
}

export function deriveKey(category: Category, text: string, found?: Set<string>): string {
  return redactIdentifier(`${category}:${slug(text, found) || sha256(clean(text, SLUG_SOURCE_LIMIT)).slice(0, 8)}`);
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
