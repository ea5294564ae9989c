// Splits text in any script into terms. A term is what all forms of a word have in common.
import { stemmer } from "stemmer";

export interface Token {
  term: string;
  /** Offsets into the run that it came from. */
  start: number;
  end: number;
  /** A few characters of a script that puts no spaces between its words. */
  isFragment?: boolean;
}

/** All of Unicode past Latin-1's symbols, except the dashes, quotes and arrows from U+2000 to U+2BFF. */
const BEYOND_ASCII = String.raw`\xc0-\u1fff\u2c00-\uffff`;
/** Accented, joined, full-width and mathematical letters, which are read as plain ones. */
const LATIN_VARIANTS = String.raw`\xc0-\u036f\u1e00-\u1eff\ufb00-\ufb06\uff10-\uff5a\ud835`;
const IN_RUN = `[0-9A-Za-z${BEYOND_ASCII}]`;
/** The text between spaces and punctuation: a word, a camelCase name or a stretch of an unspaced script. */
export const RUN = new RegExp(`${IN_RUN}+`, "g");

const PLAIN_WORD = /^[A-Z]?[a-z\d]+$/;
const ASCII = /^\w+$/;
/** `readHTTPHeader` has the parts `read`, `HTTP` and `Header`. `ENOENT` and `URLs` have none. */
const CAMEL_HUMP = /(?<=[a-z])(?=[A-Z].)|(?<=[A-Z\d])(?=[A-Z][a-z].)/;
const TRIPLED = String.raw`\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}${TRIPLED}`;
const SCRIPT_STRETCH = [
  String.raw`(?<han>\p{sc=Han}+)`,
  String.raw`(?<paired>\p{sc=Hiragana}+|\p{sc=Hangul}+)`,
  `(?<tripled>[${TRIPLED}]+)`,
  String.raw`\p{Extended_Pictographic}`,
  String.raw`(?:(?![${UNSPACED}\p{Variation_Selector}])[\p{L}\p{M}\p{N}])+`,
].join("|");

/** Longer words are data, not language. */
const MAX_STEMMED_LENGTH = 32;
/** Other languages mostly inflect at the end, so the start of a word stands for it. */
const FOREIGN_STEM_LENGTH = 6;
const RUSSIAN_ENDING = /(?<=...)(?:[аяиы]ми|[ое]го|[ое]му|[аеиоуыюя][ехмйвт]|[аеиоуыьюяй]+)(?:ся|сь)?$/;
const ARABIC_AFFIX = /[\u064b-\u0652\u0640]|^(?:[وفبك]?ال|لل)(?=...)|(?<=...)(?:ات|ون|ين|ها|[ةهي])$/g;
const HINDI_ENDING = /(?<=..)(?:ियों|ियाँ|ाओं|[ाेीोि]ं?)$/;

/** Forms that the stemmer does not connect with their word. */
const IRREGULAR = new Map(
  Object.entries({
    fail: "failure failures",
    break: "broke broken",
    build: "built",
    find: "found",
    hang: "hung",
    keep: "kept",
    lose: "lost",
    run: "ran",
    slow: "slowly slower",
    take: "took",
    throw: "threw thrown",
    write: "wrote written",
  }).flatMap(([word, forms]) => forms.split(" ").map((form) => [form, word])),
);

/** Grammar, which says nothing of a problem. */
const STOP_WORDS = new Set(
  `a about again all already also although always am an and another any are as at be because been being both but by can
  could did do does doing done during each either even ever every for from get gets getting got had has have having he
  her here him his how i if in instead into is it its itself just ll may me might more most much must my nor now of on
  once one only onto or other our own per re s same shall she should since so some something still such than that the
  their them then there these they this those though through thus to too until us ve very via was we were what when
  whenever where whether which while who why will with within would yet you your
  的 了 在 是 和 又 也 都 就 里 中 我 が の を に は で と も へ する して した ます です
  а в во же за и из к как на но о от по при с снова опять у что это
  في من على إلى عن أن عند أثناء بسبب هذا هذه مع و
  और का की के को पर फिर में से है हैं था थी हो रहा रही गया गई हुआ यह`.split(/\s+/),
);

let scriptStretch: RegExp | undefined;

/** The tokens of one `RUN`, without stop words. A camelCase name gives its parts, then itself. */
export function tokenize(run: string): Token[] {
  if (PLAIN_WORD.test(run)) return wordToken(run, 0);
  if (ASCII.test(run)) return nameTokens(run, 0);
  // Compiled on need, because Unicode classes take milliseconds that English text should not pay.
  scriptStretch ??= new RegExp(SCRIPT_STRETCH, "gu");
  return [...run.normalize("NFKC").matchAll(scriptStretch)].flatMap(({ 0: text, index, groups = {} }) => {
    if (groups.han) return fragments(text, index, [1, 2]);
    if (groups.paired || groups.tripled) return fragments(text, index, [Math.min(text.length, groups.paired ? 2 : 3)]);
    return nameTokens(text, index);
  });
}

/** Matches every run that could give one of these terms, and few others. */
export function runsThatMayGive(terms: readonly string[]): RegExp {
  const irregular = [...IRREGULAR].flatMap(([form, word]) => (terms.includes(stem(word)) ? form : []));
  // Of a stem, only a last "e", "i" or "l" may be missing from its word: "timing", "flaky", "possibility".
  const starts = terms.filter((term) => ASCII.test(term)).map((term) => term.replace(/(?<=..)[eil]$/, ""));
  const foreign = terms.every((term) => /^[ -~]*$/.test(term)) ? LATIN_VARIANTS : BEYOND_ASCII;
  const clues = [...starts, ...irregular, `[${foreign}]`].join("|");
  return new RegExp(`(?<!${IN_RUN})${IN_RUN}*?(?:${clues})${IN_RUN}*`, "gi");
}

/** The term of a lower-case word. */
export function stem(word: string): string {
  if (word.length > MAX_STEMMED_LENGTH || /\d/.test(word)) return word;
  if (ASCII.test(word)) return stemmer(IRREGULAR.get(word) ?? word);
  const unaccented = word.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "");
  if (ASCII.test(unaccented)) return stemmer(unaccented);
  return word
    .replace(RUSSIAN_ENDING, "")
    .replace(ARABIC_AFFIX, "")
    .replace(HINDI_ENDING, "")
    .slice(0, FOREIGN_STEM_LENGTH);
}

function wordToken(word: string, start: number): Token[] {
  const lower = word.toLowerCase();
  return STOP_WORDS.has(lower) ? [] : [{ term: stem(lower), start, end: start + word.length }];
}

function nameTokens(name: string, start: number): Token[] {
  const parts = name.split(CAMEL_HUMP);
  if (parts.length === 1) return wordToken(name, start);
  const tokens: Token[] = [];
  let partStart = start;
  for (const part of parts) {
    tokens.push(...wordToken(part, partStart));
    partStart += part.length;
  }
  return [...tokens, ...wordToken(name, start)];
}

/** Every stretch of `text` that has one of these lengths. */
function fragments(text: string, start: number, lengths: number[]): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; at++) {
    for (const length of lengths) {
      const term = text.slice(at, at + length);
      if (term.length < length || STOP_WORDS.has(term)) continue;
      tokens.push({ term, start: start + at, end: start + at + length, isFragment: true });
    }
  }
  return tokens;
}
