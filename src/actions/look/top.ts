import { Optional, Object as Params } from "sinclair-typebox";
import { amount, list, oneOf } from "../../grammar/field.ts";
import { rankedItem } from "../../ledger/describe.ts";
import { hasState } from "../../ledger/filters.ts";
import type { Group } from "../../ledger/group.ts";
import { RANKINGS, topGroups } from "../../ledger/ranking.ts";
import { VentError } from "../../support/errors.ts";
import { mapYielding } from "../../support/event-loop.ts";
import { topView } from "../../views/top.ts";
import { defineAction } from "../action.ts";
import { refreshVerdicts } from "../findings.ts";
import { filters, limit, readSelection, stateFilter } from "../params.ts";

export const top = defineAction({
  usage: "top [limit]",
  about: "Open groups of all projects, costliest first",
  section: "Look",
  role: "agent",
  params: Params({
    limit,
    by: Optional(oneOf("by", RANKINGS)),
    reviewState: stateFilter,
    skip: Optional(amount("skip", 10_000_000)),
    ...filters,
  }),
  async run({ limit = 10, by = "cost", reviewState, skip = 0, ...filters }, context) {
    await refreshVerdicts(context);
    return readSelection(filters, context, async ({ ledger, groups, scope }) => {
      const now = Date.now();
      const stateFilter = reviewState ?? ("active" as const);
      const alerts = { regressedCount: 0, waitingCount: 0, possibleRegressionCount: ledger.possibleRegressions.length };
      // Alerts are counted on the way, since a second pass over a large store would double the time.
      const isRanked = (group: Group): boolean => {
        if (!hasState(group, stateFilter)) return false;
        if (group.flag === "regressed") alerts.regressedCount++;
        if (group.state === "new" && group.isCandidate) alerts.waitingCount++;
        return true;
      };
      const { page, total } = await topGroups(groups, isRanked, { by, skip: Math.floor(skip), limit });
      const items = await mapYielding(page, (group) => rankedItem(group, ledger, now));
      return { groups: items, by, stateFilter, rankedCount: total, ...alerts, scope };
    });
  },
  view: topView,
});

/** On a terminal, the interface opens the inbox in its place. Anywhere else it is `top`. */
export const inbox = defineAction({
  ...top,
  usage: "inbox [paths…] [limit]",
  about: "Go through groups and your logs' findings with single keys",
  params: Params({ paths: Optional(list("paths", { aliases: ["path"] })), ...top.params.properties }),
  section: "Decide",
  role: "person",
  interfaces: ["slash", "cli"],
  run({ paths, ...params }, context) {
    if (!paths) return top.run(params, context);
    throw new VentError("usage", `The inbox needs a terminal. For a list, run: ${context.command("scan", ...paths)}`);
  },
});
