import { summarise } from "../../recurrence/describe.ts";
import type { Group } from "../../recurrence/group.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { findVent } from "../../recurrence/lookup.ts";
import { withoutUndefined } from "../../support/collections.ts";
import type { Standing } from "../../views/data.ts";
import type { Role } from "../action.ts";

/** What the author of a vent is told of its group. It never holds a review note or an unapproved workaround. */
export function standingOf(ventId: string, ledger: Ledger, role: Role): Standing {
  const vent = findVent(ledger, ventId);
  const group = vent.group as Group;
  const essentials = withoutUndefined({
    recurrenceKey: group.key,
    count: group.count,
    reviewState: group.state,
    flag: group.flag,
    approvedWorkaround: ledger.decisions.approvalFor(vent.key, vent.project)?.text,
  });
  return role === "reporter" ? essentials : { ...summarise(group), ...essentials };
}
