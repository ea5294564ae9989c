import { obtain } from "../support/collections.ts";
import { breathe, paced } from "../support/pace.ts";
import type { Group } from "./group.ts";
import { acceptsJoins, confidentJoin, hasDecisions, type Join, roundedScore } from "./joins.ts";
import type { Ledger } from "./ledger.ts";
import { Matcher } from "./similarity/matcher.ts";
import type { Note } from "./similarity/note.ts";
import { type Merge, proposeMerges } from "./similarity/regroup.ts";
import type { Vent } from "./vent.ts";

type Rule = (a: Group, b: Group) => "free" | "doubtful" | "never";

/** Merges among `groups`, each within the project where its group began. */
export async function proposeJoins(
  ledger: Ledger,
  groups: readonly Group[],
): Promise<{ merges: Join[]; doubtful: Join[] }> {
  const byProject = new Map<string, { group: Group; notes: Note[] }[]>();
  for (const group of groups.toSorted((a, b) => a.firstPosition - b.firstPosition)) {
    const notes: Note[] = [];
    await paced(group.vents, (vent) => notes.push(vent.redactedNote()));
    obtain(byProject, group.earliest.project, () => []).push({ group, notes });
    await breathe();
  }
  const rule = mergeRule(ledger);
  const found = { merges: [] as Join[], doubtful: [] as Join[] };
  for (const members of byProject.values()) {
    const { confident, doubtful } = await proposeMerges(members, rule);
    for (const merge of confident) found.merges.push(asJoin(merge));
    for (const merge of doubtful) found.doubtful.push(asJoin(merge));
  }
  found.doubtful.sort((a, b) => b.score - a.score);
  return found;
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
    const matcher = obtain(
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
    obtain(members, groupOf(vent) as Group, () => []).push(vent);
    matcher.add(vent);
    await breathe();
  }
  return joins;
}

function mergeRule(ledger: Ledger): Rule {
  const keptApart = new Map<Group | undefined, Set<Group | undefined>>();
  for (const { source, target } of ledger.curation.removed) {
    obtain(keptApart, ledger.groupOf(source), () => new Set()).add(ledger.groupOf(target));
  }
  const approved = new Set([...ledger.decisions.approvals.keys()].map((key) => ledger.groupOf(key)));
  // One resolved group's vents could flag the other as regressed.
  const isMovable = (group: Group): boolean =>
    acceptsJoins(group) && group.state !== "resolved" && !approved.has(group);
  return (a, b) => {
    if (keptApart.get(a)?.has(b) || keptApart.get(b)?.has(a)) return "never";
    return a.state === b.state && isMovable(a) && isMovable(b) ? "free" : "doubtful";
  };
}

function asJoin({ source, target, score, terms }: Merge<Group>): Join {
  return { source: source.key, target: target.key, score: roundedScore(score), terms };
}
