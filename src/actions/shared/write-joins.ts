import type { CurationEvent } from "../../membrane/events.ts";
import { type Join, joinEvent, stillHolds } from "../../recurrence/joins.ts";
import { paced } from "../../support/pace.ts";
import type { Context } from "../action.ts";

/** Resolves to the joins that were written. */
export async function writeJoins(joins: readonly Join[], { keeper, source }: Context): Promise<Join[]> {
  if (joins.length === 0) return [];
  return keeper.write(async (ledger, writer) => {
    const valid = joins.filter((join) => stillHolds(join, ledger));
    const events: CurationEvent[] = [];
    await paced(valid, (join) => events.push(joinEvent(join, source)));
    await writer.append(keeper.store.logs.curationEvents, events);
    return valid;
  });
}
