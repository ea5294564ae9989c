import { Object as Params } from "sinclair-typebox";
import { rankedItem } from "../../ledger/describe.ts";
import { detailOf } from "../../ledger/detail.ts";
import { roundedScore } from "../../ledger/joins.ts";
import { findGroup, findGroupByKeyOrId } from "../../ledger/lookup.ts";
import { queueOf } from "../../ledger/selection.ts";
import { detailView } from "../../views/detail.ts";
import { queueView } from "../../views/overviews.ts";
import { similarView } from "../../views/regroup.ts";
import { defineAction } from "../action.ts";
import { filters, keyParam, limit, readSelection, stateFilter } from "../params.ts";

export const review = defineAction({
  usage: "review [reviewState] [limit]",
  about: "The review queue: open groups, or those in one state",
  section: "Look",
  role: "agent",
  params: Params({ reviewState: stateFilter, limit, ...filters }),
  run: ({ reviewState, limit = 20, ...filters }, context) =>
    readSelection(filters, context, async (selection) => ({
      reviewQueue: await queueOf(selection, reviewState ?? "active", limit),
    })),
  view: queueView,
});

export const reviewShow = defineAction({
  usage: "review show <recurrenceKey> [limit]",
  when: { recurrenceKey: true },
  about: "One group in full, by its key or a vent's id",
  section: "Look",
  role: "agent",
  params: Params({ recurrenceKey: keyParam(), limit }),
  run: ({ recurrenceKey, limit = 5 }, { db }) =>
    db.read((ledger) => {
      const group = findGroupByKeyOrId(ledger, recurrenceKey);
      const keys = { recurrenceKey: group.key, requestedRecurrenceKey: recurrenceKey };
      return { reviewDetail: { ...keys, ...detailOf(group, ledger, limit) } };
    }),
  view: detailView,
});

export const reviewSimilar = defineAction({
  usage: "review similar <recurrenceKey>",
  when: { reviewAction: "similar" },
  about: "Groups of the same project that look like this one",
  section: "Look",
  role: "agent",
  params: Params({ recurrenceKey: keyParam() }),
  run: ({ recurrenceKey }, { db }) =>
    db.read(async (ledger) => {
      const own = findGroup(ledger, recurrenceKey);
      const matcher = await ledger.indexes.matcher(own.earliest.project);
      const similar = matcher
        .match(own.earliest.redactedNote(), own)
        .map(({ group, score }) => ({ ...rankedItem(group, ledger, Date.now()), score: roundedScore(score) }));
      return { recurrenceKey: own.key, similar };
    }),
  view: similarView,
});
