import { backgroundOf, isConfident } from "./confidence.ts";
import { type Note, sample, sharesSignature } from "./note.ts";
import { likeness, type Profile, profileOf, type Rarity, REPEAT_SCORE, sharedTerms } from "./profile.ts";
import { type Groups, type Listed, Shortlist } from "./shortlist.ts";

const MAX_MATCHES = 4;
const OFFER_SCORE = 0.1;
/** Besides its nearest notes, a group is judged by this many from across its life, so that joins do not chain. */
const SAMPLED_NOTES = 3;
/** An equal signature closes this share of the gap to a perfect score. */
const SAME_SIGNATURE_GAIN = 0.3;
const OTHER_SIGNATURE_FACTOR = 0.6;

export interface Match<G> {
  group: G;
  /** From 0 to 1. */
  score: number;
  /** Whether it is safe to join without asking. */
  confident: boolean;
  /** A few shared words, as the query spells them. */
  terms: string[];
}

interface Compared {
  profile: Profile;
  score: number;
}

/** Finds the groups of one project that describe the same problem as a note. */
export class Matcher<N extends Note, G> {
  private readonly groups: Groups<N, G>;
  private readonly shortlist: Shortlist<N, G>;
  private readonly rarity: Rarity;

  /** `groups` is asked at each match, since merges move notes. `budget` bounds the index entries that a match reads. */
  constructor(groups: Groups<N, G>, budget?: number) {
    this.groups = groups;
    this.shortlist = new Shortlist(groups, budget);
    this.rarity = (key) => this.shortlist.rarity(key);
  }

  add(note: N): void {
    this.shortlist.add(note);
  }

  /** The groups worth offering, best first. `note` has not been added yet, unless it is in the group `except`. */
  match(note: Note, except?: G): Match<G>[] {
    const query = profileOf(note, this.rarity);
    const ranked = this.shortlist
      .groupsNear(query, except)
      .map((listed) => {
        const near = listed.notes.map((other) => this.compare(query, other));
        return { listed, near, score: Math.max(...near.map(({ score }) => score)) };
      })
      .sort(byScore);
    const background = backgroundOf(ranked);
    return ranked
      .slice(0, MAX_MATCHES)
      .filter(({ score }) => score >= OFFER_SCORE)
      .map(({ listed, near }) => this.judge(query, listed, near, background))
      .sort(byScore);
  }

  private judge(query: Profile, { group, notes, age }: Listed<N, G>, near: Compared[], background: number): Match<G> {
    const others = sample(this.groups.notesOf(group), SAMPLED_NOTES).filter((note) => !notes.includes(note));
    const all = [...near, ...others.map((note) => this.compare(query, note))].sort(byScore);
    const [best, ...rest] = all as [Compared, ...Compared[]];
    const mean = all.reduce((sum, { score }) => sum + score, 0) / all.length;
    // A repeat of one note belongs with it, however varied the rest of its group is.
    const score = best.score >= REPEAT_SCORE ? best.score : (best.score + mean) / 2;
    const terms = sharedTerms(query, best.profile, this.rarity);
    const members = [best.profile, ...rest.map(({ profile }) => profile)] as const;
    return { group, score, confident: isConfident(query, { score, members, terms, age }, background), terms };
  }

  private compare(query: Profile, note: N): Compared {
    const profile = profileOf(note, this.rarity);
    const score = likeness(query, profile, this.rarity);
    const isSame = sharesSignature(query.note, note);
    if (isSame === undefined) return { profile, score };
    return { profile, score: isSame ? score + (1 - score) * SAME_SIGNATURE_GAIN : score * OTHER_SIGNATURE_FACTOR };
  }
}

function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}
