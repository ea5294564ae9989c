import { Object as Params } from "sinclair-typebox";
import { text } from "../grammar/field.ts";
import { clean } from "../membrane/text.ts";
import { hasState } from "../recurrence/filters.ts";
import type { Group } from "../recurrence/group.ts";
import type { Vent } from "../recurrence/vent.ts";
import { searchView } from "../views/vents.ts";
import { defineAction } from "./action.ts";
import { filters, limit, stateFilter } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";

const QUERY_LIMIT = 600;

export const search = defineAction({
  usage: "search <query…> [limit]",
  about: "Find vents by their words, best match first",
  section: "Look",
  role: "agent",
  params: Params({
    query: text("words", { expects: "the words to find" }),
    limit,
    reviewState: stateFilter,
    ...filters,
  }),
  run: ({ query: typed, limit = 20, reviewState = "all", ...filters }, context) =>
    readSelection(filters, context, async ({ ledger, sieve, scope }) => {
      const query = clean(typed, QUERY_LIMIT);
      const wanted = (vent: Vent): boolean => sieve.passes(vent) && hasState(vent.group as Group, reviewState);
      const isFiltered = !sieve.isEmpty || reviewState !== "all";
      const hits = (await ledger.indexes.searchIndex()).search(query, limit, isFiltered ? wanted : undefined);
      const results = hits.map(({ item, score }) => {
        const { key, state } = item.group as Group;
        return { ...item.record(), groupKey: key, reviewState: state, score };
      });
      return { query, results, scope };
    }),
  view: searchView,
});
