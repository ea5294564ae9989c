// Whether a note is surely about the same problem as a group. A wrong join hides a problem, so a high score is not
// enough: "ESLint crashes on the generated types" and "ESLint ignores the generated types" share most of their words.
import { countOf, unique } from "../support/collections.ts";
import { NEGATION, type Word } from "./lexicon.ts";
import { type Profile, REPEAT_SCORE, sharesSignature, weightOf, wordsOf } from "./similarity.ts";

/**
 * - `repeat`: the same failure signature, or the same words but for everyday ones
 * - `rewording`: the same problem in other words
 * - `possible`: alike, and someone has to judge
 */
export type Certainty = "repeat" | "rewording" | "possible";

export interface Candidate {
  score: number;
  /** The notes of the group that were compared, nearest first. */
  notes: readonly [Profile, ...Profile[]];
  /** How many notes were added since the group's latest similar one. */
  age: number;
}

/** How far a group's score must lead the runners-up. The parts that apply are added. */
const MARGINS = {
  base: 0.14,
  /** The notes share no listed complaint. */
  noComplaint: 0.05,
  /** Nor do they share more than a subject, so nearly all of their words must agree. */
  subjectOnly: 0.27,
  /** Divided by the summaries' length: a few words coincide more easily than many. */
  brevity: 0.4,
  /** Times the logarithm of the notes in between: the older a match, the likelier that it is a coincidence. */
  age: 0.06,
};
const RECENT_NOTES = 100;
/** A subject is at most a tool and what it was run on. */
const PHRASES_IN_SUBJECT = 2;
/** Summaries that differ in more places than this are separate sentences, not one with some words swapped. */
const MAX_GAPS = 3;
/** A lone fragment of an unspaced script weighs less than this, and names nothing. */
const ONE_NAME = 1;
/** A hang or a timeout is often reported as slowness. */
const ALIKE_COMPLAINTS: Record<string, string> = { hang: "slow", timeout: "slow" };
/** Stands for the start or the end of a summary, as the neighbour of a `Gap`. */
const EDGE = "";

/** `background` is how alike the project's notes are when they are about different problems. */
export function certaintyOf(query: Profile, candidate: Candidate, background: number): Certainty {
  const [nearest] = candidate.notes;
  const isSure =
    candidate.score >= REPEAT_SCORE
      ? isSureOfNearCopy(query, candidate)
      : isSureOfRewording(query, candidate, background);
  if (!isSure) return "possible";
  const isCopy = candidate.score >= REPEAT_SCORE && addsNothing(query, nearest) && addsNothing(nearest, query);
  return isCopy || sharesSignature(query.note, nearest.note) ? "repeat" : "rewording";
}

function isSureOfNearCopy(query: Profile, { notes: [nearest, next] }: Candidate): boolean {
  if (sharesComplaint(query, nearest) === false || differsInEvidence(query, nearest)) return false;
  if (tradesWords(query, nearest)) return false;
  // A group that already holds one sentence with several names has shown that the name does not matter.
  if (swapsName(query, nearest)) return next !== undefined && swapsName(nearest, next);
  return sharesSubject(query, nearest) && !swapsStatement(query, nearest);
}

function isSureOfRewording(query: Profile, { score, notes, age }: Candidate, background: number): boolean {
  const [nearest] = notes;
  const length = Math.sqrt(query.summary.words.length * nearest.summary.words.length);
  const lead = score - background - MARGINS.brevity / length - MARGINS.age * Math.log1p(age / RECENT_NOTES);
  if (lead < MARGINS.base || notes.some((note) => swapsName(query, note))) return false;
  const isSameFailure = sharesSignature(query.note, nearest.note);
  if (isSameFailure !== undefined) return isSameFailure && wordsOf(query).some((word) => isIn(nearest, word));
  if (!sharesSubject(query, nearest)) return false;
  const isSameComplaint = sharesComplaint(query, nearest);
  if (isSameComplaint) return true;
  if (swapsStatement(query, nearest)) return false;

  const margin = MARGINS.base + MARGINS.noComplaint;
  const phrases = Math.min(sharedPhrases(query, nearest), sharedPhrases(nearest, query));
  if (phrases > PHRASES_IN_SUBJECT) return lead >= margin;
  return isSameComplaint === undefined && lead >= margin + MARGINS.subjectOnly;
}

// What the two notes say, over their summaries and all of their evidence.

/** Undefined unless both make a listed complaint. */
function sharesComplaint(a: Profile, b: Profile): boolean | undefined {
  const complaintsOf = (note: Profile): string[] =>
    wordsOf(note)
      .filter(isComplaint)
      .map(({ concept }) => ALIKE_COMPLAINTS[concept] ?? concept);
  const [ours, theirs] = [complaintsOf(a), complaintsOf(b)];
  return ours.length > 0 && theirs.length > 0 ? ours.some((complaint) => theirs.includes(complaint)) : undefined;
}

/** Whether they share a word that could name what is broken, or else every word: "make is not installed". */
function sharesSubject(a: Profile, b: Profile): boolean {
  if (wordsOf(a).some((word) => isName(word) && isIn(b, word))) return true;
  return a.summary.words.every((word) => isIn(b, word)) && b.summary.words.every((word) => isIn(a, word));
}

/** How many separate things both mention. A path, or words that stand together in both, are one thing. */
function sharedPhrases(a: Profile, b: Profile): number {
  const pairs = new Set(wordsOf(b).map(({ concept }, at, words) => `${words[at - 1]?.concept} ${concept}`));
  const seen = new Set<string>();
  let count = 0;
  let before: Word | undefined;
  for (const word of wordsOf(a)) {
    const isSameName = before?.position === word.position && !word.isFragment;
    if (!isIn(b, word) || word.kind === "vague") {
      if (!isSameName) before = undefined;
      continue;
    }
    const isNewPhrase = !isSameName && !(before && pairs.has(`${before.concept} ${word.concept}`));
    if (isNewPhrase && word.kind !== "everyday" && !seen.has(word.concept)) count++;
    seen.add(word.concept);
    before = word;
  }
  return count;
}

/** Whether neither summary makes a listed complaint, and each note's evidence names only things that the other lacks. */
function differsInEvidence(a: Profile, b: Profile): boolean {
  const isForeignTo = (other: Profile, { summary, evidence }: Profile): boolean =>
    !summary.words.some(isComplaint) &&
    evidence.words.some(isName) &&
    !evidence.words.some((word) => isName(word) && isIn(other, word));
  return isForeignTo(a, b) && isForeignTo(b, a);
}

function addsNothing({ summary }: Profile, other: Profile): boolean {
  return summary.words.every((word) => !(isName(word) || isComplaint(word)) || isIn(other, word));
}

// Where the two summaries differ.

/** The words of a summary that the other note never uses, between two that it does. */
interface Gap {
  left: string;
  right: string;
  words: Word[];
}

/** Whether they say the same thing of different subjects: "port 3000 is in use", "port 5432 is in use". */
function swapsName(a: Profile, b: Profile): boolean {
  const namesIn = ({ words }: Gap): number => words.filter(isName).reduce((sum, word) => sum + weightOf(word), 0);
  const hasName = (gap: Gap): boolean => namesIn(gap) >= ONE_NAME;
  const [ours, theirs] = [gapsOf(a, b).filter(hasName), gapsOf(b, a).filter(hasName)];
  const count = Math.max(ours.length, theirs.length);
  if (!ours[0] || !theirs[0] || count > MAX_GAPS) return false;
  const isMostlySwapped = countOf(ours, (gap) => theirs.some((other) => isSamePlace(gap, other))) * 2 > count;
  // "jq is missing, so parsing fails" and "pnpm is missing, so nothing builds" go on to differ in any way.
  const opensWithSwap =
    count <= 2 && isSamePlace(ours[0], theirs[0]) && namesIn(ours[0]) === ONE_NAME && namesIn(theirs[0]) === ONE_NAME;
  // "jq is missing from the image" and "the image lacks curl" have the names in different places.
  const differsOnlyInNames = (one: Profile, other: Profile): boolean =>
    one.summary.words.every((word) => isName(word) || isIn(other, word));
  return isMostlySwapped || opensWithSwap || (count === 1 && differsOnlyInNames(a, b) && differsOnlyInNames(b, a));
}

/** Whether they are one sentence with another statement in it: "crashes" for "ignores", or an added "not". */
function swapsStatement(a: Profile, b: Profile): boolean {
  const [ours, theirs] = [gapsOf(a, b), gapsOf(b, a)];
  const sharedWords = (gaps: Gap[]): string => unique(gaps.map(({ left }) => left)).join(" ");
  const saysSomething = ({ words }: Gap): boolean =>
    words.some(({ kind, isFragment }) => kind !== "vague" && kind !== "incidental" && !isFragment);
  const count = Math.max(countOf(ours, saysSomething), countOf(theirs, saysSomething));
  if (ours.length === 1 || count > MAX_GAPS || sharedWords(ours) !== sharedWords(theirs)) return false;
  const replaces = (gap: Gap, other: Gap): boolean =>
    other.words.length > 0 ? saysSomething(gap) : gap.words.some(({ concept }) => concept === NEGATION);
  const swaps = countOf(ours, (gap) =>
    theirs.some((other) => isSamePlace(gap, other) && (replaces(gap, other) || replaces(other, gap))),
  );
  return swaps > 0 && swaps * 2 >= count;
}

/** Whether they are one sentence in which two words have changed places: "CSV to JSON", "JSON to CSV". */
function tradesWords(a: Profile, b: Profile): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ summary }) =>
    summary.text
      .toLowerCase()
      .split(/[\s.,]+/)
      .filter(Boolean),
  );
  const [first = 0, second = 0, ...more] = ours.flatMap((word, at) => (word === theirs[at] ? [] : at));
  return more.length === 0 && second > first + 1 && ours[first] === theirs[second] && ours[second] === theirs[first];
}

function gapsOf({ summary }: Profile, other: Profile): Gap[] {
  const gaps: Gap[] = [{ left: EDGE, right: EDGE, words: [] }];
  for (const word of summary.words) {
    const gap = gaps.at(-1) as Gap;
    if (isIn(other, word)) {
      gap.right = word.concept;
      gaps.push({ left: word.concept, right: EDGE, words: [] });
    } else gap.words.push(word);
  }
  return gaps;
}

function isSamePlace(a: Gap, b: Gap): boolean {
  return a.left === b.left && a.right === b.right;
}

function isIn(note: Profile, { concept }: Word): boolean {
  return note.mass.has(concept);
}

function isName({ kind }: Word): boolean {
  return kind === "name";
}

function isComplaint({ kind }: Word): boolean {
  return kind === "complaint";
}
