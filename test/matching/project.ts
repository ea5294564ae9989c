import fc from "fast-check";
import { isSure, Matcher } from "../../src/matching/matcher.ts";

/** A matcher over groups that are plain arrays of notes. Each of `summaries` starts a group. */
export function project(summaries = []) {
  const groups = new Map();
  const matcher = new Matcher({ groupOf: (note) => groups.get(note), notesOf: (group) => group });
  const add = (note, group = []) => {
    group.push(note);
    groups.set(note, group);
    matcher.add(note);
    return group;
  };
  const record = (note) => {
    const [best] = matcher.match(note);
    return add(note, best && isSure(best) ? best.group : []);
  };
  return { matcher, groups, add, record, started: summaries.map((summary) => add({ summary })) };
}

/** Distinct sentences of ten made-up words, out of so few that none of them is rare. */
export function babble(count) {
  const words = [..."bdfgklmnpv"].flatMap((a) => [..."bdfgklmnpv"].flatMap((b) => [`${a}a${b}o`, `${a}u${b}a`]));
  const sentence = fc.shuffledSubarray(words, { minLength: 10, maxLength: 10 });
  return fc.sample(fc.noBias(sentence), { numRuns: count, seed: 1 }).map((chosen) => chosen.join(" "));
}
