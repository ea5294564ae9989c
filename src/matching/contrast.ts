import type { Profile } from "./profile.ts";
import type { Word } from "./wording.ts";

/** Summaries that differ in more places than this are separate wordings, not one template. */
const MAX_TEMPLATE_SLOTS = 3;
/** The weight of one whole word. A lone fragment of an unspaced script weighs less, and names nothing. */
const ONE_NAME = 1;
const EDGE = 0;

/** A stretch of a summary with specific words that the other note never mentions, and the shared words around it. */
interface Slot {
  left: number;
  right: number;
  weight: number;
}

/** Whether two summaries say the same thing of different subjects: "port 3000 is in use", "port 5432 is in use". */
export function namesAnotherThing(a: Profile, b: Profile): boolean {
  const ours = slotsOf(a, b);
  const theirs = slotsOf(b, a);
  const slots = Math.max(ours.length, theirs.length);
  if (!ours[0] || !theirs[0] || slots > MAX_TEMPLATE_SLOTS) return false;
  const isOpposed = (slot: Slot): boolean => theirs.some((other) => isSamePlace(slot, other));
  const mostlyOpposed = ours.filter(isOpposed).length * 2 > slots;
  // "jq is missing, so parsing fails" and "pnpm is missing, so nothing builds" go on to differ in any way.
  const opensWithSwap =
    slots <= 2 && isSamePlace(ours[0], theirs[0]) && ours[0].weight === ONE_NAME && theirs[0].weight === ONE_NAME;
  // "jq is missing from the image" and "the image lacks curl" have the names in different places.
  const onlyNamesDiffer = slots === 1 && sharesOrdinaryWords(a, b) && sharesOrdinaryWords(b, a);
  return mostlyOpposed || opensWithSwap || onlyNamesDiffer;
}

/** Whether they share a word that could name what is broken, or neither summary has such a word. */
export function sharesSubject(a: Profile, b: Profile): boolean {
  const isShared = (word: Word): boolean => isSpecific(word) && b.mass.has(word.sense.key);
  if (a.summary.words.some(isShared) || a.evidence.words.some(isShared)) return true;
  return !a.summary.words.some(isSpecific) && !b.summary.words.some(isSpecific);
}

function sharesOrdinaryWords({ summary }: Profile, other: Profile): boolean {
  return summary.words.every((word) => isSpecific(word) || other.mass.has(word.sense.key));
}

function isSpecific(word: Word): boolean {
  return word.sense.isSpecific;
}

function isSamePlace(a: Slot, b: Slot): boolean {
  return a.left === b.left && a.right === b.right;
}

function slotsOf({ summary }: Profile, other: Profile): Slot[] {
  const slots: Slot[] = [];
  let left = EDGE;
  let weight = 0;
  for (const { sense } of summary.words) {
    if (other.mass.has(sense.key)) {
      if (weight >= ONE_NAME) slots.push({ left, right: sense.key, weight });
      left = sense.key;
      weight = 0;
    } else if (sense.isSpecific) weight += sense.weight;
  }
  if (weight >= ONE_NAME) slots.push({ left, right: EDGE, weight });
  return slots;
}
