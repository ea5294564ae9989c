import { getOrCreate } from "../support/collections.ts";
import type { Note } from "./note.ts";
import { type Profile, SUMMARY_LIMIT } from "./profile.ts";
import { fingerprint, hashOf, scan } from "./scanner.ts";
import { WordIndex } from "./word-index.ts";

/** Evidence is indexed only to fill up a summary shorter than this. More of it costs time and finds little. */
const INDEXED_LENGTH = 128;
const DEFAULT_BUDGET = 50_000;
const MAX_NOTES = 32;
const MAX_GROUPS = 10;
const NOTES_PER_GROUP = 2;
/** An equal summary or signature counts as this many shared words, so it is found however common its words are. */
const WHOLE_WEIGHT = 10;

export interface Groups<N, G> {
  groupOf(note: N): G | undefined;
  notesOf(group: G): readonly N[];
}

export interface Listed<N, G> {
  readonly group: G;
  /** Its notes that share most with the query. */
  readonly notes: N[];
  /** How many notes were added since the latest of its notes that was found. */
  age: number;
}

/** Narrows a project of any size to the few groups that deserve a close reading. */
export class Shortlist<N extends Note, G> {
  private readonly index = new WordIndex<N>();
  private readonly groups: Groups<N, G>;
  private readonly budget: number;

  constructor(groups: Groups<N, G>, budget = DEFAULT_BUDGET) {
    this.groups = groups;
    this.budget = budget;
  }

  add(note: N): void {
    const { index } = this;
    index.addItem(note);
    index.addText(note.summary, SUMMARY_LIMIT, true);
    index.addKey(fingerprint());
    const room = INDEXED_LENGTH - note.summary.length;
    if (note.evidence && room > 0) index.addText(note.evidence, room, false);
    if (note.signatures) for (const signature of note.signatures) index.addKey(hashOf(signature));
  }

  rarity(key: number): number {
    return this.index.rarity(key);
  }

  groupsNear(query: Profile, except: G | undefined): Listed<N, G>[] {
    const terms = new Map<number, number>();
    for (const [key, mass] of query.mass) terms.set(key, Math.sqrt(mass));
    scan(query.note.summary, SUMMARY_LIMIT);
    terms.set(fingerprint(), WHOLE_WEIGHT);
    for (const signature of query.note.signatures ?? []) terms.set(hashOf(signature), WHOLE_WEIGHT);
    const hits = this.index.find({ terms, limit: MAX_NOTES, budget: this.budget }, (note) => {
      const group = this.groups.groupOf(note);
      return group !== undefined && group !== except;
    });
    const found = new Map<G, Listed<N, G>>();
    for (const { item, age } of hits) {
      const group = this.groups.groupOf(item) as G;
      const listed = getOrCreate(found, group, () => ({ group, notes: [], age }));
      if (listed.notes.length < NOTES_PER_GROUP) listed.notes.push(item);
      listed.age = Math.min(listed.age, age);
    }
    return [...found.values()].slice(0, MAX_GROUPS);
  }
}
