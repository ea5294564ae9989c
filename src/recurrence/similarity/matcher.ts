import { namesAnotherThing, sharesSubject } from "./contrast.ts";
import { type Note, sample } from "./note.ts";
import { likeness, type Profile, profileOf, type Rarity, SUMMARY_LIMIT, sharedTerms } from "./profile.ts";
import { hashOf } from "./scanner.ts";
import { WordIndex } from "./word-index.ts";

const INDEXED_EVIDENCE = 120;
const INDEX_BUDGET = 20_000;
const SHORTLIST_NOTES = 48;
const SHORTLIST_GROUPS = 12;
const NOTES_PER_GROUP = 2;
/** A whole summary or a signature weighs this many words in the shortlist. */
const WHOLE_KEY_WEIGHT = 10;
const MAX_MATCHES = 5;
const LINKAGE_SAMPLE = 3;

const NEIGHBOURS = 8;
const USUAL_BACKGROUND = 0.08;
const JOIN_MARGIN = 0.2;
const REPEAT_SCORE = 0.8;
const OFFER_SCORE = 0.12;
const SAME_SIGNATURE_GAIN = 0.25;
const OTHER_SIGNATURE_FACTOR = 0.6;

export interface Groups<N, G> {
  groupOf(note: N): G | undefined;
  notesOf(group: G): readonly N[];
}

export interface Match<G> {
  group: G;
  /** From 0 to 1. */
  score: number;
  /** Whether it is safe to join without asking. */
  confident: boolean;
  /** A few shared words, as the query spells them. */
  terms: string[];
}

interface Member {
  profile: Profile;
  score: number;
}

/** Finds the groups of one project that describe the same problem as a note. */
export class Matcher<N extends Note, G> {
  private readonly index = new WordIndex<N>();
  private readonly groups: Groups<N, G>;
  private readonly rarity: Rarity = (key) => this.index.rarity(key);

  /** `groups` is asked at each match, since merges move notes. */
  constructor(groups: Groups<N, G>) {
    this.groups = groups;
  }

  add(note: N): void {
    const { index } = this;
    index.addItem(note);
    index.addText(note.summary, SUMMARY_LIMIT, true);
    if (note.evidence) index.addText(note.evidence, INDEXED_EVIDENCE, false);
    if (note.signatures) for (const signature of note.signatures) index.addKey(hashOf(signature));
  }

  /** The groups worth offering, best first. */
  match(note: Note, except?: G): Match<G>[] {
    const query = profileOf(note, this.rarity);
    const ranked = Array.from(this.shortlist(query, except), ([group, notes]) => {
      const members = notes.map((other) => this.compare(query, other)).sort(byScore);
      return { group, notes, members, score: (members[0] as Member).score };
    }).sort(byScore);
    let background = 0;
    for (let at = 1; at <= NEIGHBOURS; at++)
      background += Math.max(ranked[at]?.score ?? 0, USUAL_BACKGROUND) / NEIGHBOURS;
    return ranked
      .slice(0, MAX_MATCHES)
      .filter(({ score }) => score >= OFFER_SCORE)
      .map(({ group, notes, members, score: nearest }) => {
        const others = sample(this.groups.notesOf(group), LINKAGE_SAMPLE).filter((other) => !notes.includes(other));
        const all = [...members, ...others.map((other) => this.compare(query, other))].sort(byScore);
        const best = all[0] as Member;
        const isRepeat = nearest >= REPEAT_SCORE;
        const mean = all.reduce((sum, { score }) => sum + score, 0) / all.length;
        const score = isRepeat ? best.score : (best.score + mean) / 2;
        const confident =
          (isRepeat || score - background >= JOIN_MARGIN) &&
          sharesSubject(query, best.profile) &&
          !(isRepeat ? [best] : all).some(({ profile }) => namesAnotherThing(query, profile));
        return { group, score, confident, terms: sharedTerms(query, best.profile, this.rarity) };
      })
      .sort(byScore);
  }

  private shortlist(query: Profile, except: G | undefined): Map<G, N[]> {
    const terms = new Map(Array.from(query.mass, ([key, mass]) => [key, Math.sqrt(mass)]));
    for (const signature of query.note.signatures ?? []) terms.set(hashOf(signature), WHOLE_KEY_WEIGHT);
    const hits = this.index.find({ terms, limit: SHORTLIST_NOTES, budget: INDEX_BUDGET }, (note) => {
      const group = this.groups.groupOf(note);
      return group !== undefined && group !== except;
    });
    const shortlist = new Map<G, N[]>();
    for (const { item } of hits) {
      const group = this.groups.groupOf(item) as G;
      const notes = shortlist.get(group);
      if (!notes && shortlist.size < SHORTLIST_GROUPS) shortlist.set(group, [item]);
      else if (notes && notes.length < NOTES_PER_GROUP) notes.push(item);
    }
    return shortlist;
  }

  private compare(query: Profile, note: N): Member {
    const profile = profileOf(note, this.rarity);
    const score = likeness(query, profile, this.rarity);
    const ours = query.note.signatures;
    if (!ours?.length || !note.signatures?.length) return { profile, score };
    const isSame = note.signatures.some((signature) => ours.includes(signature));
    return { profile, score: isSame ? score + (1 - score) * SAME_SIGNATURE_GAIN : score * OTHER_SIGNATURE_FACTOR };
  }
}

function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}
