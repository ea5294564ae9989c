import { Object as Params } from "sinclair-typebox";
import { statsView } from "../views/upkeep.ts";
import { defineAction } from "./action.ts";
import { lifecycleOf } from "./shared/lifecycle.ts";
import { filters, limit, stateFilter } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";

export const stats = defineAction({
  usage: "stats [reviewState] [limit]",
  about: "Counts, file sizes and skipped lines",
  section: "Maintain",
  role: "agent",
  worksPastLimit: true,
  params: Params({ reviewState: stateFilter, limit, ...filters }),
  run: ({ reviewState = "all", limit = 20, ...filters }, context) =>
    readSelection(
      filters,
      context,
      async (all) => ({ lifecycle: await lifecycleOf(all, reviewState, limit, context) }),
      "narrowed",
    ),
  view: statsView,
});
