// What people call a group: a short id to type, and a title to read.
import { clip } from "../membrane/text.ts";
import { TITLE_LIMIT } from "../model/events.ts";

/**
 * The characters allowed at each place of a short id. It starts with a letter past "f" and then a digit, so that it
 * cannot be taken for a word, a number or a hex id.
 */
const PLACES = ["ghjkmnpqrstvwxyz", "0123456789", ...Array<string>(4).fill("0123456789abcdefghjkmnpqrstvwxyz")];
const SHORT_ID = new RegExp(`^${PLACES.map((digits) => `[${digits}]`).join("")}$`);

export function isShortId(text: string): boolean {
  return SHORT_ID.test(text);
}

/** It depends on the key alone. A lookup works out every group's, so the hash is a cheap one: FNV-1a, then a mix. */
export function shortIdOf(key: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = (hash ^ (hash >>> 13)) >>> 0;
  let id = "";
  for (const digits of PLACES) {
    id += digits[hash % digits.length];
    hash = Math.floor(hash / digits.length);
  }
  return id;
}

/** Notes often run "running the tests → what went wrong", and the second part is the one that names the problem. */
const ACTIVITY = /^(?:[\w-]+ing|ran|tried|while|when)\b.*? (?:→|->|=>|—>) (?=.{20})/i;
const CLAUSE_END = /(?<!\b(?:e\.g|i\.e|vs|etc))[.;](?= |$)| [—–] |[。；]/g;
/** A clause shorter than this does not stand alone. */
const MIN_CLAUSE = 30;

/** The title of a group that nobody has named: the first clause of a summary that says what went wrong. */
export function titleFrom(summary: string): string {
  const problem = summary.replace(/^(?:#{1,6}|[-*]) +/, "").replace(ACTIVITY, "");
  const end = [...problem.matchAll(CLAUSE_END)].find(({ index }) => index >= MIN_CLAUSE)?.index;
  return clipAtWord(problem.length > TITLE_LIMIT ? problem.slice(0, end) : problem, TITLE_LIMIT);
}

/** As `clip`, but it drops a word that the cut would split, unless that word is half of the room. */
export function clipAtWord(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const words = text.slice(0, limit).replace(/[\s,:;(]*\s\S*$/, "");
  return words.length < limit && words.length > limit / 2 ? `${words}…` : clip(text, limit);
}
