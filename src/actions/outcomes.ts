import { Object as Params } from "sinclair-typebox";
import { outcomesView } from "../views/overviews.ts";
import { defineAction } from "./action.ts";
import { filters, limit, stateFilter } from "./shared/params.ts";
import { bucketsOf, perState, readSelection } from "./shared/scope.ts";

export const outcomes = defineAction({
  usage: "outcomes [reviewState] [limit]",
  about: "Groups by state, and whether each fix has held",
  section: "Look",
  role: "agent",
  params: Params({ reviewState: stateFilter, limit, ...filters }),
  run: ({ reviewState = "all", limit = 5, ...filters }, context) =>
    readSelection(filters, context, async (selection) => ({
      reviewOutcomes: {
        ...selection.scope,
        stateFilter: reviewState,
        counts: perState(selection.groups, (groups) => groups.length),
        limitPerBucket: limit,
        buckets: (await bucketsOf(selection, limit)).filter(
          ({ state }) => reviewState === "all" || state === reviewState,
        ),
      },
    })),
  view: outcomesView,
});
