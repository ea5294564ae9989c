import { Optional, Object as Params } from "sinclair-typebox";
import { amount, oneOf } from "../grammar/field.ts";
import { rankedItem } from "../recurrence/describe.ts";
import { hasState } from "../recurrence/filters.ts";
import type { Group } from "../recurrence/group.ts";
import { RANKINGS, topOrder } from "../recurrence/ranking.ts";
import { pageInOrder } from "../support/first-in-order.ts";
import { paced, pacedMap } from "../support/pace.ts";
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
    readSelection(filters, context, async ({ ledger, groups, scope }) => {
      const now = Date.now();
      const stateFilter = reviewState ?? ("active" as const);
      const alerts = { regressedCount: 0, waitingCount: 0 };
      const ranked: Group[] = [];
      await paced(groups, (group) => {
        if (!hasState(group, stateFilter)) return;
        ranked.push(group);
        if (group.flag === "regressed") alerts.regressedCount++;
        if (group.state === "new" && group.isCandidate) alerts.waitingCount++;
      });
      const page = await pageInOrder(ranked, Math.floor(skip), limit, topOrder(by, now));
      const items = await pacedMap(page, (group) => rankedItem(group, ledger, now));
      return { groups: items, by, stateFilter, rankedCount: ranked.length, ...alerts, scope };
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
