import { Object as Params } from "sinclair-typebox";
import type { Finding } from "../../findings/finding.ts";
import { rankedItem } from "../../ledger/describe.ts";
import { detailOf, type GroupDetail } from "../../ledger/detail.ts";
import { roundedScore } from "../../ledger/joins.ts";
import { findGroup, findGroupByKeyOrId } from "../../ledger/lookup.ts";
import { queueOf } from "../../ledger/selection.ts";
import { LOWEST_SCORE } from "../../matching/matcher.ts";
import { detailView } from "../../views/detail.ts";
import { findingView } from "../../views/finding.ts";
import { queueView } from "../../views/overviews.ts";
import { similarView } from "../../views/regroup.ts";
import { type Context, defineAction } from "../action.ts";
import { findingUnlessStored, refreshVerdicts } from "../findings.ts";
import { filters, keyParam, limit, readSelection, stateFilter } from "../params.ts";

const SAMPLES = 5;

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
  about: "The same as show, for a group",
  section: "Look",
  role: "agent",
  params: Params({ recurrenceKey: keyParam(), limit }),
  run: ({ recurrenceKey, limit }, context) => readDetail(recurrenceKey, limit, context),
  view: detailView,
});

export const show = defineAction({
  usage: "show <id> [limit]",
  about: "One group or finding in full",
  section: "Look",
  role: "agent",
  params: Params({ id: keyParam("id"), limit }),
  async run({ id, limit }, context): Promise<{ finding: Finding } | { reviewDetail: GroupDetail; finding?: Finding }> {
    const finding = await findingUnlessStored(id, context);
    if (finding && !finding.recurrenceKey) return { finding };
    // People go on using a finding's id after it has become a group.
    return { ...(await readDetail(finding?.recurrenceKey ?? id, limit, context)), finding };
  },
  view: (shown, style) => ("reviewDetail" in shown ? detailView(shown, style) : findingView(shown, style)),
});

async function readDetail(
  id: string,
  sampleCount: number | undefined,
  context: Context,
): Promise<{ reviewDetail: GroupDetail & { recurrenceKey: string; requestedRecurrenceKey: string } }> {
  await refreshVerdicts(context);
  return context.db.read((ledger) => {
    const group = findGroupByKeyOrId(ledger, id);
    const keys = { recurrenceKey: group.key, requestedRecurrenceKey: id };
    return { reviewDetail: { ...keys, ...detailOf(group, ledger, sampleCount ?? SAMPLES) } };
  });
}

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
      const note = own.earliest.redactedNote();
      const matcher = await ledger.indexes.matcher(own.earliest.project, note);
      const similar = matcher
        .match(note, own, LOWEST_SCORE)
        .map(({ group, score }) => ({ ...rankedItem(group, ledger, Date.now()), score: roundedScore(score) }));
      return { recurrenceKey: own.key, reviewState: own.state, similar };
    }),
  view: similarView,
});
