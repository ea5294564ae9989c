import { Object as Params } from "sinclair-typebox";
import { oneOf } from "../../grammar/field.ts";
import { detailOf } from "../../ledger/detail.ts";
import { findGroup } from "../../ledger/lookup.ts";
import { withoutHome } from "../../membrane/home.ts";
import { homeOf } from "../../support/paths.ts";
import { DRAFT_TARGETS, draftText } from "../../views/drafts.ts";
import { defineAction } from "../action.ts";
import { keyParam, limit } from "../params.ts";

export const draft = defineAction({
  usage: "draft <draftTarget> <recurrenceKey> [limit]",
  about: `Text to paste: ${DRAFT_TARGETS.join(", ")}`,
  section: "Share",
  role: "agent",
  isVerbatim: true,
  params: Params({ draftTarget: oneOf("target", DRAFT_TARGETS), recurrenceKey: keyParam(), limit }),
  run: ({ draftTarget, recurrenceKey, limit = 5 }, { db, env }) =>
    db.read((ledger) => {
      const detail = withoutHome(detailOf(findGroup(ledger, recurrenceKey), ledger, limit), homeOf(env));
      const { group, samples } = detail;
      const keys = { recurrenceKey: group.recurrenceKey, requestedRecurrenceKey: recurrenceKey };
      return {
        draftTarget,
        draft: { target: draftTarget, ...keys, group, samples, text: draftText(draftTarget, detail) },
      };
    }),
  view: ({ draft }) => draft.text,
});
