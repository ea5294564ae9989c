// Repeats across machines. A machine matches only its own new vents against what it has received, and sends the joins
// with them. So each pair is judged once, by whoever syncs second, and the work does not grow with the team.
import type { Group } from "../../ledger/group.ts";
import { confidentJoin, type Join } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { yieldIfDue } from "../../support/event-loop.ts";
import { isSynced } from "./project-keys.ts";

export async function joinsWithTeam(ledger: Ledger, project: string, matchedIds: ReadonlySet<string>): Promise<Join[]> {
  const inProject = ledger.vents.filter((vent) => vent.project === project);
  const shared = new Set(inProject.filter(isSynced).map(({ group }) => group));
  const unmatched = inProject.filter(({ group, fields }) => group && !shared.has(group) && !matchedIds.has(fields.id));
  if (shared.size === 0 || unmatched.length === 0) return [];

  const matcher = await ledger.indexes.matcher(project);
  const apart = ledger.curation.keptApart();
  // A merge leaves only its target's decisions in force.
  const isUndecided = ({ key }: Group): boolean => ledger.decisions.about(key) === undefined;
  const joins = new Map<string, Join>();
  const done = new Set<Group>();
  for (const vent of unmatched) {
    await yieldIfDue();
    const ours = vent.group as Group;
    const [best] = done.has(ours) ? [] : matcher.match(vent.redactedNote(), ours);
    if (!best || !shared.has(best.group) || apart.get(ours.key)?.has(best.group.key)) continue;
    const [source, target] = isUndecided(ours) ? [ours, best.group] : [best.group, ours];
    const join = isUndecided(source) && confidentJoin(source.key, [{ ...best, group: target }], ledger);
    if (!join) continue;
    joins.set(source.key, join);
    done.add(ours);
  }
  return [...joins.values()];
}
