import { Object as Params } from "sinclair-typebox";
import { dossierOf } from "../recurrence/dossier.ts";
import { findGroupByKeyOrId } from "../recurrence/lookup.ts";
import { dossierView } from "../views/dossier.ts";
import { queueView } from "../views/overviews.ts";
import { defineAction } from "./action.ts";
import { filters, keyParam, limit, stateFilter } from "./shared/params.ts";
import { queueOf, readSelection } from "./shared/scope.ts";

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
  run: ({ recurrenceKey, limit = 5 }, { keeper }) =>
    keeper.read((ledger) => {
      const group = findGroupByKeyOrId(ledger, recurrenceKey);
      const keys = { recurrenceKey: group.key, requestedRecurrenceKey: recurrenceKey };
      return { reviewDetail: { ...keys, ...dossierOf(group, ledger, limit) } };
    }),
  view: dossierView,
});
