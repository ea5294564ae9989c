import { Object as Params } from "sinclair-typebox";
import { lifecycleOf } from "../../ledger/lifecycle.ts";
import { pathView, statsView } from "../../views/store.ts";
import { defineAction } from "../action.ts";
import { filters, limit, readNarrowed, stateFilter } from "../params.ts";

export const stats = defineAction({
  usage: "stats [reviewState] [limit]",
  about: "Counts, file sizes and skipped lines",
  section: "Maintain",
  role: "agent",
  worksPastLimit: true,
  params: Params({ reviewState: stateFilter, limit, ...filters }),
  run: ({ reviewState = "all", limit = 20, ...filters }, context) =>
    readNarrowed(filters, context, async (selection) => ({
      lifecycle: await lifecycleOf(selection, reviewState, limit, context.command),
    })),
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
