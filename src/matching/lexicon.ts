// What a word can tell about a problem. A store of three vents cannot show which of its words are everyday ones, or
// which mean the same, so these lists know it beforehand.
import { getOrCreate } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import { RUN, stem, type Token, tokenize } from "./tokenize.ts";

/**
 * - `name`: any word that is on no list, so it may name the thing that is broken
 * - `complaint`: a usual way for a thing to be broken
 * - `everyday`: common in reports of any problem
 * - `vague`: says only that there is a problem
 * - `incidental`: an amount, time or id, which changes from one sighting to the next
 */
type Kind = "name" | "complaint" | "everyday" | "vague" | "incidental";

interface Meaning {
  /** Equal for all forms of a word, and for all the ways to put a complaint. */
  concept: string;
  kind: Kind;
}

/** A token with its meaning. Its offsets are into the whole text. */
export interface Word extends Token, Meaning {
  /** Equal for the parts of one path, flag or dotted name. */
  position: number;
}

interface Lexicon {
  byTerm: Map<string, Meaning>;
  /** By the concept of a phrase's first word, then the term of its second. */
  phrases: Map<string, Map<string, Meaning>>;
}

const NEGATIONS = "not never cannot t unable";

const VAGUE = `annoying bad break bug cause constantly couldn didn doesn don isn wasn won aren hasn error fail issue
  keep misbehave problem really red repeatedly seem sometimes today trouble unhappy`;

const EVERYDAY = `able actually add after agent allow anything anywhere appear apply around ask attempt available avoid
  away back become before begin behind between big block call came case change check ci clean clear code come command
  complain complete completely contain container continue correct create current currently default despite different
  directory due early end enough entire environment everything execute exist exit expect extra fall far fell few file
  finally find fine finish first fix folder follow force fresh full gave give go goes good hand happen hard help hit
  however immediately include inside install know large last late later launch leave left less let like line list little
  local long look lot machine made main make manual many mean message minute need new next nothing occur off often old
  open out outside over pass path place possible present prevent print produce project properly put quite raise rather
  repo report repository require rerun result retry return right run said sandbox saw say script second see session set
  several show silently simple single small somehow start step stop succeed successful take task tell thing think three
  throw time told tool try turn twice two under unexpected unexpectedly unless unrelated up update use usual want waste
  way well went whole without work workaround
  не нет ошибка падает работает найден установлен команда тест لا ولا يعمل لم غير فشل خطأ नहीं त्रुटि विफल`;

/** Each line is one complaint in its usual words. In a phrase, `not` stands for any negation. */
const COMPLAINTS = [
  "missing, no, absent, unavailable, lack, lose, gone, vanish, disappear, enoent, not find, not install, not available, not exist, not present",
  "slow, sluggish, forever, crawl",
  "hang, stuck, freeze, froze, stall, deadlock, not exit, not finish",
  "timeout, time out",
  "crash, panic, segfault, die, abort",
  "flaky, flake, intermittent, randomly, sporadic",
  "stale, outdated, obsolete, out date",
  "wrong, incorrect, false, misleading, bogus, inaccurate",
  "garble, corrupt, mangle",
  "ignore, skip, omit, overlook, swallow",
  "truncate, cut off",
  "empty, blank",
  "noisy, verbose, spam, flood, huge",
  "denied, forbidden, eacces, eperm, unauthorized, not permitted, not allowed",
  "down, unreachable, econnrefused, not running, not connect, not reach, connection refused",
  "undocumented, unclear, confusing, not documented",
  "memory, oom",
  "duplicate",
];

const SYNONYMS = ["docs, documentation", "config, configuration"];

/** Names that would lose their meaning as words, since it lies in their symbols or capitals. */
const LITERAL = anyOf("g", [
  /\b[A-Za-z]{1,5}(?:\+\+|#)(?!\w)/, // C++, C#
  /(?<![\w-])-[A-Za-z]\b/, // a short flag
  /\b\d+(?:\.\d+)+\b/, // a version or an address
  /(?<=[\s`'"])(?:[<>]=?|[=!]==?|&&|\|\|)(?=[\s`'"])/, // an operator
  /\b(?:GET|IN|ON|OR|AND|AS|IS|FROM|WHERE|HAVING|WITH)\b(?= [^A-Z])/, // a keyword that is also a stop word
]);

/** "Line 40" and "after 12 seconds" are the same problem with other numbers. "Port 3000" and "Node 18" are not. */
const INCIDENTAL = anyOf("gi", [
  /\b\d[\d.,]*(?= ?(?:%|(?:[mn]?s|[mhx]|[kmg]i?b|(?:sec|second|min|minute|hour|day|byte)s?|st|nd|rd|th)\b))/,
  /\b(?![45]\d\d )\d[\d,]*(?= (?:times(?! out)|lines|files|tests|errors|warnings|tokens|attempts|retries)\b)/,
  /\b\d+(?<=\b(?:line|column|attempt|retry|run|pid|took|after) #?\d+)/,
  /:\d+(?<=\.(?!com|org|net|io|dev)[a-z]{1,4}:\d+)(?::\d+)?/, // a place in a file
  /\b\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\b\d\d?:\d\d(?::[\d.]+)?\b/, // a date or a time
  /\b(?=[a-f]*\d)[\da-f]{7,}(?:-[\da-f]{4,})*\b/, // a hash or a UUID
]);
/** Hiragana mostly spells grammar. */
const HIRAGANA = /^[ぁ-ゟ]/;
/** What holds the parts of a path, a flag or a dotted name together. */
const JOINERS = "-_./\\:@";

export const NEGATION = "not";

let builtLexicon: Lexicon | undefined;
const readRun = memoize((run) => tokenize(run).map((token) => ({ token, meaning: meaningOf(token) })), 10_000);

/** The words of a text in NFKC form. A phrase such as "not found" is one word. */
export function readWords(text: string): Word[] {
  const { phrases } = lexicon();
  const words: Word[] = [];
  let position = 0;
  let lastRunEnd = 0;
  for (const run of text.match(RUN) ?? []) {
    const runStart = text.indexOf(run, lastRunEnd);
    if (runStart > lastRunEnd + 1 || !JOINERS.includes(text.charAt(lastRunEnd))) position = runStart;
    lastRunEnd = runStart + run.length;
    for (const { token, meaning } of readRun(run)) {
      const { term, start, end, isFragment } = token;
      const { concept, kind } = meaning;
      const before = words.at(-1);
      const phrase = before && phrases.get(before.concept)?.get(term);
      if (phrase) Object.assign(before, phrase, { end: runStart + end });
      else words.push({ term, start: runStart + start, end: runStart + end, isFragment, position, concept, kind });
    }
  }
  for (let found = LITERAL.exec(text); found; found = LITERAL.exec(text)) putLiteral(words, found[0], found.index);
  if (/\d/.test(text)) markIncidentals(text, words);
  return words;
}

function meaningOf({ term, isFragment }: Token): Meaning {
  const kind = isFragment && HIRAGANA.test(term) ? "incidental" : "name";
  return lexicon().byTerm.get(term) ?? { concept: term, kind };
}

/** It takes the place of the words inside it. A flag keeps its case, since `-v` is not `-V`. */
function putLiteral(words: Word[], literal: string, start: number): void {
  const term = literal.startsWith("-") ? literal : literal.toLowerCase();
  const end = start + literal.length;
  const countBefore = (offset: number): number => words.findLastIndex((word) => word.start < offset) + 1;
  const word: Word = { term, start, end, isFragment: undefined, position: start, concept: term, kind: "name" };
  words.splice(countBefore(start), countBefore(end) - countBefore(start), word);
}

function markIncidentals(text: string, words: Word[]): void {
  for (let found = INCIDENTAL.exec(text); found; found = INCIDENTAL.exec(text)) {
    for (const word of words) {
      if (word.start >= found.index && word.start < INCIDENTAL.lastIndex) word.kind = "incidental";
    }
  }
}

function lexicon(): Lexicon {
  if (builtLexicon) return builtLexicon;
  const { byTerm, phrases }: Lexicon = { byTerm: new Map(), phrases: new Map() };
  const termsOf = (words: string): string[] => words.split(/\s+/).map(stem);
  const addSynonyms = (line: string, kind: Kind): void => {
    const synonyms = line.split(", ").map(termsOf) as [string, string?][];
    const meaning = { concept: synonyms[0]?.[0] as string, kind };
    for (const [first, second] of synonyms) {
      if (second === undefined) byTerm.set(first, meaning);
      else getOrCreate(phrases, first, () => new Map()).set(second, meaning);
    }
  };
  for (const term of termsOf(EVERYDAY)) byTerm.set(term, { concept: term, kind: "everyday" });
  for (const term of termsOf(VAGUE)) byTerm.set(term, { concept: term, kind: "vague" });
  for (const term of termsOf(NEGATIONS)) byTerm.set(term, { concept: NEGATION, kind: "vague" });
  for (const line of COMPLAINTS) addSynonyms(line, "complaint");
  for (const line of SYNONYMS) addSynonyms(line, "name");
  builtLexicon = { byTerm, phrases };
  return builtLexicon;
}

function anyOf(flags: string, patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}
