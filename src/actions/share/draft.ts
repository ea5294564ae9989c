import { Object as Params } from "sinclair-typebox";
import type { Finding } from "../../findings/finding.ts";
import { oneOf } from "../../grammar/field.ts";
import { detailOf } from "../../ledger/detail.ts";
import { findGroup } from "../../ledger/lookup.ts";
import { withoutHome } from "../../membrane/home.ts";
import { homeOf } from "../../support/paths.ts";
import { DRAFT_TARGETS, type DraftSubject, draftText } from "../../views/drafts.ts";
import { rowOfFinding, rowOfGroup } from "../../views/rows.ts";
import { type Context, defineAction } from "../action.ts";
import { findingUnlessStored, findingWithId } from "../findings.ts";
import { keyParam, limit } from "../params.ts";

export const draft = defineAction({
  usage: "draft <draftTarget> <recurrenceKey> [limit]",
  about: `Text to paste: ${DRAFT_TARGETS.join(", ")}`,
  section: "Share",
  role: "agent",
  isVerbatim: true,
  params: Params({ draftTarget: oneOf("target", DRAFT_TARGETS), recurrenceKey: keyParam(), limit }),
  async run({ draftTarget: target, recurrenceKey: requestedRecurrenceKey, limit = 5 }, context) {
    const subject = withoutHome(await subjectNamed(requestedRecurrenceKey, limit, context), homeOf(context.env));
    const { group, finding, samples = [] } = subject;
    const keys = { recurrenceKey: group?.recurrenceKey, requestedRecurrenceKey };
    return {
      draftTarget: target,
      draft: { target, ...keys, group, finding, samples, text: draftText(target, subject) },
    };
  },
  view: ({ draft }) => draft.text,
});

async function subjectNamed(id: string, sampleCount: number, context: Context): Promise<DraftSubject> {
  const named = await findingUnlessStored(id, context);
  if (named && !named.recurrenceKey) return rowOfFinding(named);
  const { group, signature, ...vents } = await context.db.read((ledger) => {
    const found = findGroup(ledger, named?.recurrenceKey ?? id);
    const promoted = found.vents.findLast(({ fields }) => fields.sightings);
    return {
      ...detailOf(found, ledger, sampleCount),
      first: found.earliest.record(),
      signature: promoted?.signatures?.[0],
    };
  });
  return { ...rowOfGroup(group, named ?? (await findingWithSignature(signature, context))), ...vents };
}

/** A group that was made from a finding gets its rule and its cause from that finding. */
async function findingWithSignature(signature: string | undefined, context: Context): Promise<Finding | undefined> {
  if (!signature) return undefined;
  const { findingId } = await import("../../findings/finding.ts");
  return findingWithId(findingId(signature), context);
}
