// Matching after the fact: over the groups of a whole store, and over the vents that an import brought.
import { BULK_BUDGET, LOWEST_SCORE, Matcher } from "../matching/matcher.ts";
import { type Merge, type MergeRule, proposeMerges } from "../matching/regroup.ts";
import type { Note } from "../matching/similarity.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding, mapYielding, yieldIfDue } from "../support/event-loop.ts";
import { firstInOrder } from "../support/sorting.ts";
import { timeOf } from "../support/time.ts";
import { type GroupSummary, summarise } from "./describe.ts";
import type { Group } from "./group.ts";
import { acceptsJoins, confidentJoin, hasDecisions, type Join, roundedScore } from "./joins.ts";
import type { Ledger } from "./ledger.ts";
import type { Vent } from "./vent.ts";

const PAIRS_LISTED = 100;

export interface Proposal extends Join {
  sourceTitle: string;
  targetTitle: string;
  /** The target was resolved before the source's latest vent, so a merge would mean that the fix failed. */
  isRegression: boolean;
}

/** Two groups that may be one problem. "Yes" is `curate merge <source> <target>`, and "no" is `curate apart`. */
export interface Question {
  kind: "duplicate" | "regression";
  source: GroupSummary;
  target: GroupSummary;
  score: number;
  /** The words that they share. */
  terms: string[];
}

/** Merges among `groups`, each within the project where its group began. */
export async function proposeJoins(
  ledger: Ledger,
  groups: readonly Group[],
): Promise<{ merges: Proposal[]; doubtful: Proposal[]; doubtfulCount: number }> {
  const { confident, doubtful } = await findPairs(ledger, groups);
  const { first, total } = await firstInOrder(doubtful, PAIRS_LISTED, mostUrgent);
  return { merges: await mapYielding(confident, proposalOf), doubtful: first.map(proposalOf), doubtfulCount: total };
}

/** The pairs among `groups` for a person to answer yes or no: possible regressions first, then the likeliest. */
export async function openQuestions(ledger: Ledger, groups = ledger.groups): Promise<Question[]> {
  const { confident, doubtful } = await findPairs(ledger, groups);
  const { first } = await firstInOrder([...confident, ...doubtful], PAIRS_LISTED, mostUrgent);
  return mapYielding(first, (pair) => ({
    kind: isRegression(pair) ? "regression" : "duplicate",
    source: summarise(pair.source),
    target: summarise(pair.target),
    score: roundedScore(pair.score),
    terms: pair.terms,
  }));
}

/** The joins that the vents with these ids would have got had they been recorded one by one. */
export async function joinsOnArrival(ledger: Ledger, ids: ReadonlySet<string>): Promise<Join[]> {
  const joinedTo = new Map<Group | undefined, Group>();
  const members = new Map<Group, Vent[]>();
  const groupOf = ({ group }: Vent): Group | undefined => joinedTo.get(group) ?? group;
  const notesOf = (group: Group): Vent[] => members.get(group) ?? [];
  const matchers = new Map<string, Matcher<Vent, Group>>();
  const joins: Join[] = [];
  const archived = (await ledger.archivedFixes()).flatMap(({ vents }) => vents);
  for (const vent of [...archived, ...ledger.vents]) {
    if (!vent.group) continue;
    const matcher = getOrCreate(
      matchers,
      vent.project,
      () => new Matcher({ groupOf, notesOf }, { budget: BULK_BUDGET }),
    );
    const opensGroup = ids.has(vent.fields.id) && vent.group.firstPosition === vent.position;
    const matches = opensGroup && !hasDecisions(ledger, vent.key) ? matcher.match(vent) : [];
    const join = confidentJoin(vent.key, matches, ledger);
    if (join) {
      joins.push(join);
      joinedTo.set(vent.group, matches[0]?.group as Group);
    }
    getOrCreate(members, groupOf(vent) as Group, () => []).push(vent);
    matcher.add(vent);
    await yieldIfDue();
  }
  return joins;
}

async function findPairs(
  ledger: Ledger,
  groups: readonly Group[],
): Promise<Record<"confident" | "doubtful", Merge<Group>[]>> {
  const archived = await ledger.archivedFixes();
  const byProject = new Map<string, { group: Group; notes: Note[] }[]>();
  for (const group of [...archived, ...groups.toSorted((a, b) => a.firstPosition - b.firstPosition)]) {
    const notes: Note[] = [];
    await forEachYielding(group.vents, (vent) => notes.push(vent.redactedNote()));
    getOrCreate(byProject, group.earliest.project, () => []).push({ group, notes });
    await yieldIfDue();
  }
  const apart = ledger.curation.keptApart();
  const rule = mergeRule(ledger, apart);
  const regressions = await markedRegressions(ledger, groups, archived);
  // An archived group cannot be a merge's source, and a possible regression is not asked about a second time.
  const taken = new Set([...archived, ...regressions.map(({ source }) => source)]);
  const pairs = { confident: [] as Merge<Group>[], doubtful: regressions };
  for (const members of byProject.values()) {
    const { confident, doubtful } = await proposeMerges(members, rule, ({ key }) => apart.has(key));
    for (const merge of confident) pairs.confident.push(merge);
    for (const merge of doubtful) if (!taken.has(merge.source)) pairs.doubtful.push(merge);
  }
  return pairs;
}

/** The possible regressions that `record` marked. Matching again might miss them, so they are added. */
async function markedRegressions(ledger: Ledger, groups: readonly Group[], archived: Group[]): Promise<Merge<Group>[]> {
  const wanted = new Set(groups);
  const pairs: Merge<Group>[] = [];
  for (const { vent, group: source, resolvedKey } of ledger.possibleRegressions) {
    const target = ledger.groupOf(resolvedKey) ?? archived.find(({ key }) => key === resolvedKey);
    if (!target || !wanted.has(source)) continue;
    const matches = (await ledger.indexes.matcher(vent.project)).match(vent.redactedNote(), source, LOWEST_SCORE);
    const { score = 0, terms = [] } = matches.find(({ group }) => group === target) ?? {};
    pairs.push({ source, target, score, terms });
  }
  return pairs;
}

function mergeRule(ledger: Ledger, apart: Map<string, Set<string>>): MergeRule<Group> {
  const approved = new Set([...ledger.decisions.approvals.keys()].map((key) => ledger.groupOf(key)));
  // One resolved group's vents could flag the other as regressed.
  const isMovable = (group: Group): boolean =>
    acceptsJoins(group) && group.state !== "resolved" && !approved.has(group);
  return (a, b) => {
    if (apart.get(a.key)?.has(b.key)) return "never";
    return a.state === b.state && isMovable(a) && isMovable(b) ? "free" : "doubtful";
  };
}

function isRegression({ source, target }: Merge<Group>): boolean {
  return target.state === "resolved" && source.lastTime > timeOf(target.review?.createdAt);
}

function mostUrgent(a: Merge<Group>, b: Merge<Group>): number {
  const regressionFirst = Number(isRegression(b)) - Number(isRegression(a));
  return regressionFirst || b.score - a.score || a.source.firstPosition - b.source.firstPosition;
}

function proposalOf(pair: Merge<Group>): Proposal {
  const { source, target, score, terms } = pair;
  const titles = { sourceTitle: source.title, targetTitle: target.title };
  return {
    source: source.key,
    target: target.key,
    ...titles,
    score: roundedScore(score),
    terms,
    isRegression: isRegression(pair),
  };
}
