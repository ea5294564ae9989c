// Proposes merges among the groups of one project.
import { sample } from "../support/collections.ts";
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import { BULK_BUDGET, isSure, type Match, Matcher } from "./matcher.ts";
import type { Note } from "./similarity.ts";

/** A group is matched by this many of its notes, however large it is. */
const NOTES_ASKED = 3;
/** Weaker pairs are not worth a reviewer's time. */
const DOUBTFUL_SCORE = 0.25;

export interface Merge<G> {
  source: G;
  target: G;
  score: number;
  terms: string[];
}

type Ruling = "free" | "doubtful" | "never";
export type MergeRule<G> = (a: G, b: G) => Ruling;

/** The groups that would end up together, under the oldest of them. */
interface Cluster<G> {
  readonly head: G;
  /** Those that `rule` is asked about. */
  readonly groups: G[];
  readonly notes: Member<G>[];
  /** Where a doubtful merge would take it. */
  into?: Cluster<G>;
}

interface Member<G> extends Note {
  readonly cluster: Cluster<G>;
}

interface Doubt<G> {
  source: Cluster<G>;
  match: Match<Cluster<G>>;
}

/**
 * Replays one project's groups, oldest first, as if each had just been recorded. A target is always older than its
 * source, and `rule` holds between all groups that end up together, whichever of the merges are applied. A group without
 * exceptions is taken to be ruled as its target is, which spares asking about every pair in a large cluster.
 */
export async function proposeMerges<G>(
  groups: readonly { group: G; notes: readonly Note[] }[],
  rule: MergeRule<G>,
  hasExceptions: (group: G) => boolean = () => true,
): Promise<{ confident: Merge<G>[]; doubtful: Merge<G>[] }> {
  const matcher = new Matcher<Member<G>, Cluster<G>>(
    {
      groupOf: (note) => note.cluster,
      notesOf: (cluster) => cluster.notes,
    },
    { budget: BULK_BUDGET },
  );
  const confident: Merge<G>[] = [];
  const doubts: Doubt<G>[] = [];
  for (const { group, notes } of groups) {
    const own: Cluster<G> = { head: group, groups: [group], notes: [] };
    const matches = matchGroup(matcher, notes);
    const join = matches.find((match) => isSure(match) && ruling(own, match.group, rule) === "free");
    if (join) {
      confident.push(mergeOf(own, join));
      if (hasExceptions(group)) join.group.groups.push(group);
    } else {
      doubts.push(...matches.map((match) => ({ source: own, match })));
    }
    const cluster = join?.group ?? own;
    await forEachYielding(notes, ({ summary, evidence, signatures }) => {
      const member = { summary, evidence, signatures, cluster };
      cluster.notes.push(member);
      matcher.add(member);
    });
    await yieldIfDue();
  }
  return { confident, doubtful: await settleDoubts(doubts, rule) };
}

/** A match is sure only if it is so for most of the notes asked. */
function matchGroup<N extends Note, C>(matcher: Matcher<N, C>, notes: readonly Note[]): Match<C>[] {
  const asked = sample(notes, NOTES_ASKED);
  const all = asked.flatMap((note) => matcher.match(note, undefined, DOUBTFUL_SCORE)).sort((a, b) => b.score - a.score);
  return all
    .filter((match) => all.find(({ group }) => group === match.group) === match)
    .map((match) => {
      const votes = all.filter((each) => each.group === match.group && isSure(each)).length;
      return { ...match, certainty: votes * 2 > asked.length ? "rewording" : "possible" };
    });
}

/** Keeps the best doubt of each source that, with all the better ones accepted, still breaks no "never". */
async function settleDoubts<G>(doubts: Doubt<G>[], rule: MergeRule<G>): Promise<Merge<G>[]> {
  const merges: Merge<G>[] = [];
  for (const { source, match } of doubts.sort((a, b) => b.match.score - a.match.score)) {
    if (source.into) continue;
    let target = match.group;
    while (target.into) target = target.into;
    if (ruling(source, target, rule) !== "never") {
      merges.push(mergeOf(source, match));
      source.into = target;
      for (const group of source.groups) target.groups.push(group);
    }
    await yieldIfDue();
  }
  return merges;
}

function ruling<G>(source: Cluster<G>, target: Cluster<G>, rule: MergeRule<G>): Ruling {
  let worst: Ruling = "free";
  for (const a of source.groups) {
    for (const b of target.groups) {
      const pair = rule(a, b);
      if (pair === "never") return pair;
      if (pair === "doubtful") worst = pair;
    }
  }
  return worst;
}

function mergeOf<G>(source: Cluster<G>, { group, score, terms }: Match<Cluster<G>>): Merge<G> {
  return { source: source.head, target: group.head, score, terms };
}
