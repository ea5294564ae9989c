import { Matcher } from "../../src/recurrence/similarity/matcher.ts";
import type { Note } from "../../src/recurrence/similarity/note.ts";
import { proposeMerges } from "../../src/recurrence/similarity/regroup.ts";
import type { Method } from "./score.ts";

const MAX_OFFERED = 3;

/** Each note joins its best match if that is confident, and is offered the best few otherwise. */
export const oneByOne: Method = (notes) => {
  const groups = new Map<Note, Note[]>();
  const matcher = new Matcher<Note, Note[]>({ groupOf: (note) => groups.get(note), notesOf: (group) => group });
  return notes.map((note) => {
    const matches = matcher.match(note);
    const joined = matches[0]?.confident ? matches[0].group : undefined;
    const group = joined ?? [];
    group.push(note);
    groups.set(note, group);
    matcher.add(note);
    return { group, offered: joined ? [] : matches.slice(0, MAX_OFFERED).map((match) => match.group) };
  });
};

/** Each note starts in a group of its own, and the confident merges are applied. */
export const regroupApply: Method = async (notes) => {
  const groups = notes.map((note, group) => ({ group, notes: [note] }));
  const { confident } = await proposeMerges(groups, () => "free");
  const targets = new Map(confident.map(({ source, target }) => [source, target]));
  return groups.map(({ group }) => ({ group: targets.get(group) ?? group }));
};
