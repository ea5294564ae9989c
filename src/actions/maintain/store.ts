import { Object as Params } from "sinclair-typebox";
import { lifecycleOf } from "../../ledger/lifecycle.ts";
import { pathView, statsView } from "../../views/store.ts";
import { defineAction } from "../action.ts";
import { filters, limit, readSelection, stateFilter } from "../params.ts";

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
      async (all) => ({ lifecycle: await lifecycleOf(all, reviewState, limit, context.command) }),
      "narrowed",
    ),
  view: statsView,
});

export const path = defineAction({
  usage: "path",
  about: "Where the store is",
  section: "Maintain",
  role: "agent",
  worksPastLimit: true,
  params: Params({}),
  run: (_, { db }) => db.store.paths,
  view: pathView,
});
