// What a redaction rule is, and the pieces of pattern that several rules share.
// Every part of a pattern that may fail has a bounded length, which keeps matching linear. No rule tells a line break
// from a space, because most text is stored as one line and must give the same result when it is read again.

export const MARKER = "[REDACTED]";

export interface Replacement {
  start: number;
  end: number;
  marker: string;
}

export interface SecretRule {
  /** Stored in `privacy.redactionPatterns`. */
  name: string;
  /** Something cheap to look for, without which the rule is not tried. Rules may share one. */
  cue: RegExp;
  /** In order, and without overlap. */
  find: (text: string) => Iterable<Replacement>;
}

interface PatternRuleOptions extends Omit<SecretRule, "find"> {
  /** What comes right before the secret, and stays. Without it, the secret is searched for everywhere. */
  lead?: string;
  /** By default a value, quoted or bare. */
  secret?: string;
  exactCase?: boolean;
  /** Whether a matched value, without its quotes, is harmless after all. */
  isHarmless?: (value: string, lead: string) => boolean;
  /** What replaces the lead and the secret. By default, the lead and a marker. */
  replacement?: (lead: string) => string;
}

export const re = String.raw;

export function oneOf(...patterns: string[]): string {
  return `(?:${patterns.join("|")})`;
}

export function wordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export const ALNUM = "[A-Za-z0-9]";
/** Not inside a word. The end of an escape, as in `\n` or `%3D`, is no word. */
export const WORD_START = re`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-Fa-f]{2}))`;
/** A quote, also as JSON escapes it once or twice. */
export const QUOTE = re`(?:\\{0,3}["'\x60])`;
/** White space, also as JSON escapes a line break. */
export const SPACE = re`(?:\s+|(?:\\{1,2}[nr]){1,2}\s*)`;
/** Chinese, Japanese and Korean, where a sentence goes on with no space after a value. */
export const CJK = re`\u2e80-\ud7ff\uff00-\uffef`;

const ANY_QUOTE = re`\\{0,3}(?:"""|'''|["'\x60])`;
/** What follows a quote that closes some other text, and so opens no value. */
const AFTER_CLOSING_QUOTE = re`[\s"'\x60]|\\+["']|[,;.)\]}]+(?:$|[\s"'])`;
/** A value with the same quote at each end. */
export const QUOTED = re`(?<quote>${ANY_QUOTE})(?!${AFTER_CLOSING_QUOTE})[^]{1,1024}?(?<!\\)\k<quote>`;

/** What may follow a value that has no quotes. */
const VALUE_END = `[.:)\\]}>]{0,4}${oneOf(
  re`$|\s|\\[nr]|</`,
  re`${QUOTE}(?!\w)`,
  re`[,;&](?:$|[\s"'\\&]|[\w ]{1,40}[=:])`, // a separator, as against such a sign inside a password
  `(?<![${CJK}])[${CJK}]`,
)}`;
/** The bracket that closes one inside the value, as in `Summer(2024)`. */
const OWN_BRACKET = re`(?:(?<=\w\([\w.]{1,40})\)|(?<=\w\[\w{1,40})\])?`;
/** A value with no quotes, unless it is a marker already. */
export const BARE = re`(?!\[REDACTED\])[^\s,;&"'\x60\\=]\S*?(?!(?<=\[REDACTED)\])(?=${VALUE_END})${OWN_BRACKET}`;

/** Google shows these in four groups, and people paste them so. */
const APP_PASSWORD = re`[a-z]{4}(?:\s[a-z]{4}){3}(?=${VALUE_END})`;
/** What follows an empty setting. */
const NEXT_SETTING = re`(?<=\s)[a-z_-]{1,40}(?:=[^\s=]|:(?!\S))`;
const UNCLOSED_QUOTE = re`${QUOTE}(?![.)\]}])`;
const VALUE = oneOf(QUOTED, APP_PASSWORD, `(?!${NEXT_SETTING})(?:${UNCLOSED_QUOTE})?${BARE}`);

const OPENING_QUOTE = new RegExp(`^${ANY_QUOTE}`);
let anyValue: RegExp | undefined;

/** A rule made of patterns. They are source text, so that only those which a text calls for are ever compiled. */
export function patternRule(options: PatternRuleOptions): SecretRule {
  const { name, cue, lead, secret, exactCase, isHarmless, replacement } = options;
  const flags = exactCase ? "" : "i";
  let search: RegExp | undefined;
  let follower: RegExp | undefined;

  function secretAt(text: string, index: number): string | undefined {
    anyValue ??= new RegExp(VALUE, "iy");
    follower ??= secret ? new RegExp(secret, `${flags}y`) : anyValue;
    follower.lastIndex = index;
    return follower.exec(text)?.[0];
  }

  function* find(text: string): Generator<Replacement> {
    search ??= new RegExp(lead ?? secret ?? "", `${flags}g`);
    search.lastIndex = 0;
    for (let match = search.exec(text); match; match = search.exec(text)) {
      const before = lead ? match[0] : "";
      const matched = lead ? secretAt(text, search.lastIndex) : match[0];
      if (!matched) continue;
      const { open, value, close } = unquote(matched);
      // The search goes on inside a harmless value, which can still hold a secret: token="$(login password=…)".
      if (isMarker(value) || isHarmless?.(value, before)) continue;
      const end = match.index + before.length + matched.length;
      yield { start: match.index, end, marker: replacement?.(before) ?? before + open + MARKER + close };
      search.lastIndex = end;
    }
  }

  return { name, cue, find };
}

function unquote(secret: string): { open: string; value: string; close: string } {
  const open = OPENING_QUOTE.exec(secret)?.[0] ?? "";
  const rest = secret.slice(open.length);
  const close = rest.endsWith(open) ? open : "";
  return { open, value: rest.slice(0, rest.length - close.length), close };
}

/** A marker, whole or cut short by `clip`. */
function isMarker(value: string): boolean {
  return value.startsWith(MARKER) || (value.endsWith("…") && MARKER.startsWith(value.slice(0, -1)));
}
