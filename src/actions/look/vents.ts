import { Object as Params } from "sinclair-typebox";
import { text } from "../../grammar/field.ts";
import { hasState } from "../../ledger/filters.ts";
import type { Group } from "../../ledger/group.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Vent } from "../../ledger/vent.ts";
import { clean } from "../../membrane/text.ts";
import { lastReversed, unique } from "../../support/collections.ts";
import { listView, searchView } from "../../views/vents.ts";
import { defineAction } from "../action.ts";
import { filters, limit, readSelection, stateFilter } from "../params.ts";

export const list = defineAction({
  usage: "list [limit]",
  about: "The latest vents, with their ids",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 10, ...filters }, context) =>
    readSelection(filters, context, ({ ledger, filter, scope }) => {
      const vents = ledger.vents.filter((vent) => filter.passes(vent));
      return { count: vents.length, records: lastReversed(vents, limit).map((vent) => vent.record()), scope };
    }),
  view: listView,
});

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
    readSelection(filters, context, async ({ ledger, filter, scope }) => {
      const query = clean(typed, QUERY_LIMIT);
      const wanted = (vent: Vent): boolean => filter.passes(vent) && hasState(vent.group as Group, reviewState);
      const isFiltered = !filter.isEmpty || reviewState !== "all";
      const hits = (await ledger.indexes.searchIndex(query)).search(query, limit, isFiltered ? wanted : undefined);
      const named = ventsOfGroupsNamed(query, ledger, wanted).map((item) => ({ item, score: hits[0]?.score ?? 1 }));
      const others = hits.filter(({ item }) => !named.some((each) => each.item === item));
      const results = [...named, ...others].slice(0, limit).map(({ item, score }) => {
        const { key, state } = item.group as Group;
        return { ...item.record(), groupKey: key, reviewState: state, score };
      });
      return { query, results, scope };
    }),
  view: searchView,
});

/** Titles that people gave are not in the search index. A group whose title matches is listed by its latest vent. */
function ventsOfGroupsNamed(query: string, ledger: Ledger, wanted: (vent: Vent) => boolean): Vent[] {
  return unique(ledger.decisions.keys).flatMap((key) => {
    const title = ledger.decisions.about(key)?.title;
    if (!title || !hasEveryWord(title, query)) return [];
    return ledger.groupsByKey.get(key)?.vents.findLast(wanted) ?? [];
  });
}

export function hasEveryWord(text: string, query: string): boolean {
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
