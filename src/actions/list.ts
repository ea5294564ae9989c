import { Object as Params } from "sinclair-typebox";
import { lastReversed } from "../support/collections.ts";
import { listView } from "../views/vents.ts";
import { defineAction } from "./action.ts";
import { filters, limit } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";

export const list = defineAction({
  usage: "list [limit]",
  about: "The latest vents, with their ids",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 10, ...filters }, context) =>
    readSelection(filters, context, ({ ledger, sieve, scope }) => {
      const vents = ledger.vents.filter((vent) => sieve.passes(vent));
      return { count: vents.length, records: lastReversed(vents, limit).map((vent) => vent.record()), scope };
    }),
  view: listView,
});
