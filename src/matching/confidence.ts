// A fixed threshold does not carry from one project to another, so a join must stand out from its surroundings.

import { namesAnotherThing, sharesSubject } from "./contrast.ts";
import { sharesSignature } from "./note.ts";
import { type Profile, REPEAT_SCORE } from "./profile.ts";
import { isFragment } from "./scanner.ts";

const JOIN_MARGIN = 0.16;
/** The runners-up show how alike this project's notes are when they are about different problems. */
const RUNNERS_UP = 3;
/** Stands in for the runners-up of a store that is too small to have any. */
const USUAL_BACKGROUND = 0.12;
/** Divided by the summaries' length: a few words coincide more easily than many. */
const BREVITY_MARGIN = 0.4;
/** Times the logarithm of the notes in between: each was a chance of a coincidence, and problems come in spells. */
const AGE_MARGIN = 0.06;
const RECENT_NOTES = 100;

export interface Candidate {
  readonly score: number;
  /** The notes of the group that were compared, nearest first. */
  readonly members: readonly [Profile, ...Profile[]];
  readonly terms: readonly string[];
  /** How many notes were added since the group's latest similar one. */
  readonly age: number;
}

/** The mean score of the groups that follow the best one. */
export function backgroundOf(ranked: readonly { score: number }[]): number {
  let sum = 0;
  for (let at = 1; at <= RUNNERS_UP; at++) sum += Math.max(ranked[at]?.score ?? 0, USUAL_BACKGROUND);
  return sum / RUNNERS_UP;
}

export function isConfident(query: Profile, { score, members, terms, age }: Candidate, background: number): boolean {
  const [nearest, next] = members;
  if (score >= REPEAT_SCORE) {
    // A group that already holds one sentence with several names has shown that the name does not matter.
    return !namesAnotherThing(query, nearest) || (next !== undefined && namesAnotherThing(nearest, next));
  }
  const length = Math.sqrt(query.summary.words.length * nearest.summary.words.length);
  const margin = JOIN_MARGIN + BREVITY_MARGIN / length + AGE_MARGIN * Math.log1p(age / RECENT_NOTES);
  const sharesPhrase = terms.length > 1 || terms.some(isFragment);
  return (
    score >= background + margin &&
    (sharesSignature(query.note, nearest.note) ? terms.length > 0 : sharesPhrase && sharesSubject(query, nearest)) &&
    !members.some((member) => namesAnotherThing(query, member))
  );
}
