import { Object as Params } from "sinclair-typebox";
import { countOf } from "../support/collections.ts";
import { compareView } from "../views/overviews.ts";
import { defineAction } from "./action.ts";
import { filters, limit } from "./shared/params.ts";
import { bucketsOf, candidateCount, perState, readSelection, ventCount } from "./shared/scope.ts";

export const compare = defineAction({
  usage: "compare [limit]",
  about: "Totals for each state, side by side",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 5, ...filters }, context) =>
    readSelection(filters, context, async (selection) => ({
      reviewComparison: {
        ...selection.scope,
        limitPerState: limit,
        totals: perState(selection.groups, (groups) => ({
          groups: groups.length,
          records: ventCount(groups),
          candidateIncidents: candidateCount(groups),
          criticalGroups: countOf(groups, (group) => group.maxSeverity === "critical"),
        })),
        buckets: await bucketsOf(selection, limit),
      },
    })),
  view: compareView,
});
