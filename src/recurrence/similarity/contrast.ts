import type { Profile } from "./profile.ts";
import type { Word } from "./wording.ts";

/** Two summaries follow one template when this share of the shorter one's words is in the other. */
const TEMPLATE_SHARE = 0.55;
const EDGE = 0;

/**
 * Whether two summaries say the same thing of different subjects: "port 3000 is in use", "port 5432 is in use".
 * They do if each has, in the same place, a specific word that the other note never mentions.
 */
export function namesAnotherThing(a: Profile, b: Profile): boolean {
  if (Math.max(sharedPart(a, b), sharedPart(b, a)) < TEMPLATE_SHARE) return false;
  const theirs = ownPlaces(b, a);
  return ownPlaces(a, b).some((ours) => theirs.some(({ left, right }) => left === ours.left && right === ours.right));
}

/** Whether they share a word that could name what is broken, or neither has such a word. */
export function sharesSubject(a: Profile, b: Profile): boolean {
  const ours = [...a.summary.words, ...a.evidence.words].filter(isSpecific);
  if (ours.some(({ sense }) => b.mass.has(sense.key))) return true;
  return !a.summary.words.some(isSpecific) && !b.summary.words.some(isSpecific);
}

function isSpecific(word: Word): boolean {
  return word.sense.isSpecific;
}

function sharedPart({ summary: { words } }: Profile, other: Profile): number {
  return words.filter(({ sense }) => other.mass.has(sense.key)).length / words.length;
}

/** The shared words on either side of each stretch that holds a specific word of its own. */
function ownPlaces({ summary }: Profile, other: Profile): { left: number; right: number }[] {
  const places = [];
  let left = EDGE;
  let isOwn = false;
  for (const { sense } of summary.words) {
    if (other.mass.has(sense.key)) {
      if (isOwn) places.push({ left, right: sense.key });
      left = sense.key;
      isOwn = false;
    } else isOwn ||= sense.isSpecific;
  }
  if (isOwn) places.push({ left, right: EDGE });
  return places;
}
