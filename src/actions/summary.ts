import { Object as Params } from "sinclair-typebox";
import { summaryView } from "../views/overviews.ts";
import { defineAction } from "./action.ts";
import { filters, limit } from "./shared/params.ts";
import { readSelection, summaryOf } from "./shared/scope.ts";

export const summary = defineAction({
  usage: "summary [limit]",
  about: "All groups, candidate incidents first",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 20, ...filters }, context) =>
    readSelection(filters, context, async ({ groups, scope }) => ({ summary: await summaryOf(groups, limit), scope })),
  view: summaryView,
});
