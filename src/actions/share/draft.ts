import { Object as Params } from "sinclair-typebox";
import { oneOf } from "../../grammar/field.ts";
import { detailOf } from "../../ledger/detail.ts";
import { findGroup } from "../../ledger/lookup.ts";
import { withoutHome } from "../../membrane/home.ts";
import { homeOf } from "../../support/paths.ts";
import { DRAFT_TARGETS, type DraftSubject, draftText, subjectOfFinding } from "../../views/drafts.ts";
import { type Context, defineAction } from "../action.ts";
import { findingUnlessStored } from "../look/review.ts";
import { keyParam, limit } from "../params.ts";

export const draft = defineAction({
  usage: "draft <draftTarget> <recurrenceKey> [limit]",
  about: `Text to paste: ${DRAFT_TARGETS.join(", ")}`,
  section: "Share",
  role: "agent",
  isVerbatim: true,
  params: Params({ draftTarget: oneOf("target", DRAFT_TARGETS), recurrenceKey: keyParam(), limit }),
  async run({ draftTarget: target, recurrenceKey: requestedRecurrenceKey, limit = 5 }, context) {
    const subject = await subjectNamed(requestedRecurrenceKey, limit, context);
    const shared = withoutHome(subject, homeOf(context.env));
    const { group, samples } = shared;
    const keys = { recurrenceKey: group.recurrenceKey, requestedRecurrenceKey };
    return { draftTarget: target, draft: { target, ...keys, group, samples, text: draftText(target, shared) } };
  },
  view: ({ draft }) => draft.text,
});

async function subjectNamed(id: string, sampleCount: number, context: Context): Promise<DraftSubject> {
  const finding = await findingUnlessStored(id, context);
  if (finding && !finding.recurrenceKey) return subjectOfFinding(finding);
  const key = finding?.recurrenceKey ?? id;
  return context.db.read((ledger) => ({ ...detailOf(findGroup(ledger, key), ledger, sampleCount), finding }));
}
