import { Optional, Object as Params } from "sinclair-typebox";
import { amount, oneOf } from "../grammar/field.ts";
import { rankedItem } from "../recurrence/describe.ts";
import { hasState } from "../recurrence/filters.ts";
import { RANKINGS, topOrder } from "../recurrence/ranking.ts";
import { countOf, firstInOrder } from "../support/collections.ts";
import { topView } from "../views/top.ts";
import { defineAction } from "./action.ts";
import { filters, limit, stateFilter } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";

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
  run: ({ limit = 10, by = "cost", reviewState, skip = 0, ...filters }, context) =>
    readSelection(filters, context, ({ ledger, groups, scope }) => {
      const now = Date.now();
      const ranked = groups.filter((group) => hasState(group, reviewState ?? "active"));
      const page = firstInOrder(ranked, Math.floor(skip) + limit, topOrder(by, now)).slice(skip);
      return {
        groups: page.map((group) => rankedItem(group, ledger, now)),
        by,
        stateFilter: reviewState ?? ("active" as const),
        rankedCount: ranked.length,
        regressedCount: countOf(ranked, (group) => group.flag === "regressed"),
        waitingCount: countOf(ranked, (group) => group.state === "new" && group.isCandidate),
        scope,
      };
    }),
  view: topView,
});

export const inbox = defineAction({
  ...top,
  usage: "inbox [limit]",
  about: "Review with single keys in Pi's TUI; prints top elsewhere",
  section: "Decide",
  role: "person",
  doors: ["slash", "cli"],
});
