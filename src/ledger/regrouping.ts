import { Matcher } from "../matching/matcher.ts";
import { type Merge, proposeMerges } from "../matching/regroup.ts";
import type { Note } from "../matching/similarity.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import { firstInOrder } from "../support/sorting.ts";
import { timeOf } from "../support/time.ts";
import { type GroupSummary, summarise } from "./describe.ts";
import type { Group } from "./group.ts";
import { acceptsJoins, confidentJoin, hasDecisions, type Join, roundedScore } from "./joins.ts";
import type { Ledger } from "./ledger.ts";
import type { Vent } from "./vent.ts";

const DOUBTFUL_LISTED = 100;

type Apart = Map<Group | undefined, Set<Group | undefined>>;
type Rule = (a: Group, b: Group) => "free" | "doubtful" | "never";

/** Merges among `groups`, each within the project where its group began. */
export async function proposeJoins(
  ledger: Ledger,
  groups: readonly Group[],
): Promise<{ merges: Join[]; doubtful: Join[]; doubtfulCount: number }> {
  const byProject = new Map<string, { group: Group; notes: Note[] }[]>();
  for (const group of groups.toSorted((a, b) => a.firstPosition - b.firstPosition)) {
    const notes: Note[] = [];
    await forEachYielding(group.vents, (vent) => notes.push(vent.redactedNote()));
    getOrCreate(byProject, group.earliest.project, () => []).push({ group, notes });
    await yieldIfDue();
  }
  const apart = keptApart(ledger);
  const rule = mergeRule(ledger, apart);
  const merges: Join[] = [];
  const doubts: Merge<Group>[] = [];
  for (const members of byProject.values()) {
    const { confident, doubtful } = await proposeMerges(members, rule, (group) => apart.has(group));
    for (const merge of confident) merges.push(asJoin(merge));
    for (const merge of doubtful) doubts.push(merge);
  }
  const { first, total } = await firstInOrder(
    doubts,
    DOUBTFUL_LISTED,
    (a, b) => b.score - a.score || a.source.firstPosition - b.source.firstPosition,
  );
  return { merges, doubtful: first.map(asJoin), doubtfulCount: total };
}

/** Two groups that may be one problem. "Yes" is `curate merge <source> <target>`, and "no" is `curate apart`. */
export interface Question {
  /** `regression`: the target was resolved before the source's latest vent, so "yes" means that the fix failed. */
  kind: "duplicate" | "regression";
  source: NamedGroup;
  target: NamedGroup;
  score: number;
  /** The words that they share. */
  terms: string[];
}

type NamedGroup = Pick<GroupSummary, "recurrenceKey" | "shortId" | "title" | "latestSummary" | "count" | "reviewState">;

/** The pairs among `groups` for a person to answer yes or no: possible regressions first, then the likeliest. */
export async function openQuestions(ledger: Ledger, groups = ledger.groups): Promise<Question[]> {
  const { merges, doubtful } = await proposeJoins(ledger, groups);
  const questions = [...merges.slice(0, DOUBTFUL_LISTED), ...doubtful].map(({ score, terms, ...keys }): Question => {
    const [source, target] = [ledger.groupOf(keys.source), ledger.groupOf(keys.target)] as [Group, Group];
    const isRegression = target.state === "resolved" && source.lastTime > timeOf(target.review?.createdAt);
    const kind = isRegression ? "regression" : "duplicate";
    return { kind, source: summarise(source), target: summarise(target), score, terms };
  });
  return questions.sort((a, b) => b.kind.localeCompare(a.kind) || b.score - a.score);
}

/** The joins that the vents with these ids would have got had they been recorded one by one. */
export async function joinsOnArrival(ledger: Ledger, ids: ReadonlySet<string>): Promise<Join[]> {
  const joinedTo = new Map<Group | undefined, Group>();
  const members = new Map<Group, Vent[]>();
  const groupOf = ({ group }: Vent): Group | undefined => joinedTo.get(group) ?? group;
  const matchers = new Map<string, Matcher<Vent, Group>>();
  const joins: Join[] = [];
  for (const vent of ledger.vents) {
    if (!vent.group) continue;
    const matcher = getOrCreate(
      matchers,
      vent.project,
      () => new Matcher({ groupOf, notesOf: (g) => members.get(g) ?? [] }),
    );
    const opensGroup = ids.has(vent.fields.id) && vent.group.firstPosition === vent.position;
    const join = opensGroup && !hasDecisions(ledger, vent.key) && confidentJoin(vent.key, matcher.match(vent));
    if (join) {
      joins.push(join);
      joinedTo.set(vent.group, ledger.groupsByKey.get(join.target) as Group);
    }
    getOrCreate(members, groupOf(vent) as Group, () => []).push(vent);
    matcher.add(vent);
    await yieldIfDue();
  }
  return joins;
}

/** For each group, those that a removed merge once joined it with. */
function keptApart(ledger: Ledger): Apart {
  const apart: Apart = new Map();
  for (const { source, target } of ledger.curation.removed) {
    const [a, b] = [ledger.groupOf(source), ledger.groupOf(target)];
    getOrCreate(apart, a, () => new Set()).add(b);
    getOrCreate(apart, b, () => new Set()).add(a);
  }
  return apart;
}

function mergeRule(ledger: Ledger, apart: Apart): Rule {
  const approved = new Set([...ledger.decisions.approvals.keys()].map((key) => ledger.groupOf(key)));
  // One resolved group's vents could flag the other as regressed.
  const isMovable = (group: Group): boolean =>
    acceptsJoins(group) && group.state !== "resolved" && !approved.has(group);
  return (a, b) => {
    if (apart.get(a)?.has(b)) return "never";
    return a.state === b.state && isMovable(a) && isMovable(b) ? "free" : "doubtful";
  };
}

function asJoin({ source, target, score, terms }: Merge<Group>): Join {
  return { source: source.key, target: target.key, score: roundedScore(score), terms };
}
