import { SLUG_SOURCE_LIMIT, slug } from "../membrane/names.ts";
import { redactIdentifier } from "../membrane/redact.ts";
import { clean, cleanIdentifier } from "../membrane/text.ts";
import { sha256 } from "../support/hash.ts";
import { CATEGORIES, type Category, readCategory } from "./vocabulary.ts";

const KEY_LIMIT = 200;
/** Where `slug` cuts, in code points. */
const WORDS_LIMIT = 80;
const HASH_LENGTH = 7;
/** Letters, so that a hashed key still has the shape of `KEY_OF_WORDS`. */
const HASH_LETTERS = "bcdfghjkmnpqrstv";
/** C++, g++, C#, F#. */
const SYMBOL_IN_NAME = /[a-z](?:\+\+|#)(?![a-z])/i;
/** What two writings of one sentence may differ in. */
const PUNCTUATION = /[\s`'"‘’“”.,;:?()/\\_–—…。，！？-]|!(?!=)/g;

/** Such as `build`, `x86` and `http2server`. No word fits two of the choices, so a mismatch is found quickly. */
const ORDINARY_WORD = "[a-z]{5,15}|[a-z0-9]{1,4}|(?=\\w{5})[a-z]{2,8}\\d{1,3}[a-z]{0,7}";
/** A category and ordinary words, as nearly all keys are. No secret has that shape, and every key is read at load. */
const KEY_OF_WORDS = new RegExp(`^(?:${CATEGORIES.join("|")}):(?:(?:${ORDINARY_WORD})(?:-|$)){1,40}$`);

/** The fields of a vent or an event that hold a key. */
export const KEY_FIELDS = ["recurrenceKey", "sourceRecurrenceKey", "targetRecurrenceKey"];

/** A stored or typed key, safe to show. It is never slugged again. */
export function readKey(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (value.length <= KEY_LIMIT && KEY_OF_WORDS.test(value)) return value;
  return cleanIdentifier(value, KEY_LIMIT).normalize("NFC") || undefined;
}

/** A summary's key. It ends in a hash when its words alone would not tell it from another summary. */
export function deriveKey(category: Category, summary: string): string {
  const key = plainKey(category, summary);
  const isCut = [...key].length >= category.length + 1 + WORDS_LIMIT;
  return isCut || SYMBOL_IN_NAME.test(summary) ? hashedKey(category, summary) : key;
}

/** The key of a summary's words, and a hash of its words and symbols. It is no longer than a plain key may be. */
export function hashedKey(category: Category, summary: string): string {
  const words = cutAtDash(slug(summary), WORDS_LIMIT - HASH_LENGTH - 1);
  const hash = sha256(clean(summary, SLUG_SOURCE_LIMIT).toLowerCase().normalize("NFC").replace(PUNCTUATION, ""));
  const letters = [...hash.slice(0, HASH_LENGTH)].map((digit) => HASH_LETTERS[Number.parseInt(digit, 16)]).join("");
  return redactIdentifier(words === "" ? `${category}:${letters}` : `${category}:${words}-${letters}`);
}

/** At most `limit` code points of a slug, ending at a word's end if it has one. */
function cutAtDash(words: string, limit: number): string {
  const characters = [...words];
  if (characters.length <= limit) return words;
  const oneTooMany = characters.slice(0, limit + 1).join("");
  return oneTooMany.replace(/-[^-]*$|.$/u, "");
}

/** The key of a text's first words, as the original tool derives it. */
export function plainKey(category: Category, text: string, found?: Set<string>): string {
  return redactIdentifier(`${category}:${slug(text, found) || sha256(clean(text, SLUG_SOURCE_LIMIT)).slice(0, 8)}`);
}

/** The category that a full key such as `bug:x` names. */
export function categoryOfKey(key: string): Category | undefined {
  return readCategory(/^([^:]+):./s.exec(key)?.[1]);
}

/** The key for a caller's hint, which may be a full key or just its words. */
export function keyFromHint(hint: string, category: Category, found?: Set<string>): string {
  const named = categoryOfKey(hint);
  return named ? plainKey(named, hint.slice(hint.indexOf(":") + 1), found) : plainKey(category, hint, found);
}
