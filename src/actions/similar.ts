import { Object as Params } from "sinclair-typebox";
import { rankedItem } from "../recurrence/describe.ts";
import { roundedScore } from "../recurrence/joins.ts";
import { findGroup } from "../recurrence/lookup.ts";
import { similarView } from "../views/regroup.ts";
import { defineAction } from "./action.ts";
import { keyParam } from "./shared/params.ts";

export const reviewSimilar = defineAction({
  usage: "review similar <recurrenceKey>",
  when: { reviewAction: "similar" },
  about: "Groups of the same project that look like this one",
  section: "Look",
  role: "agent",
  params: Params({ recurrenceKey: keyParam() }),
  run: ({ recurrenceKey }, { keeper }) =>
    keeper.read(async (ledger) => {
      const own = findGroup(ledger, recurrenceKey);
      const matcher = await ledger.indexes.matcher(own.earliest.project);
      const similar = matcher
        .match(own.earliest.redactedNote(), own)
        .map(({ group, score }) => ({ ...rankedItem(group, ledger, Date.now()), score: roundedScore(score) }));
      return { recurrenceKey: own.key, similar };
    }),
  view: similarView,
});
