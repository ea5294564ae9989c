import type { VentRecord } from "../../membrane/vent-record.ts";
import { summarise } from "../../recurrence/describe.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { withoutUndefined } from "../../support/collections.ts";
import type { Standing } from "../../views/data.ts";
import type { Role } from "../action.ts";

/** What the author of a vent is told of its group. It never holds a review note or an unapproved workaround. */
export function standingOf({ id, recurrenceKey }: VentRecord, ledger: Ledger, role: Role): Standing {
  const vent = ledger.ventById(id);
  // Another process may have archived it this very instant.
  if (!vent?.group) return { recurrenceKey, count: 1, reviewState: "new" };
  const { group } = vent;
  const essentials = withoutUndefined({
    recurrenceKey: group.key,
    count: group.count,
    reviewState: group.state,
    flag: group.flag,
    approvedWorkaround: ledger.decisions.approvalFor(vent.key, vent.project)?.text,
  });
  return role === "reporter" ? essentials : { ...summarise(group), ...essentials };
}
