import { Object as Params } from "sinclair-typebox";
import { oneOf } from "../grammar/field.ts";
import { withoutHome } from "../membrane/home.ts";
import { dossierOf } from "../recurrence/dossier.ts";
import { findGroup } from "../recurrence/lookup.ts";
import { homeOf } from "../store/paths.ts";
import { DRAFT_TARGETS, draftText } from "../views/drafts.ts";
import { defineAction } from "./action.ts";
import { keyParam, limit } from "./shared/params.ts";

export const draft = defineAction({
  usage: "draft <draftTarget> <recurrenceKey> [limit]",
  about: `Text to paste: ${DRAFT_TARGETS.join(", ")}`,
  section: "Share",
  role: "agent",
  isVerbatim: true,
  params: Params({ draftTarget: oneOf("target", DRAFT_TARGETS), recurrenceKey: keyParam(), limit }),
  run: ({ draftTarget, recurrenceKey, limit = 5 }, { keeper, env }) =>
    keeper.read((ledger) => {
      const dossier = withoutHome(dossierOf(findGroup(ledger, recurrenceKey), ledger, limit), homeOf(env));
      const { group, samples } = dossier;
      const keys = { recurrenceKey: group.recurrenceKey, requestedRecurrenceKey: recurrenceKey };
      return {
        draftTarget,
        draft: { target: draftTarget, ...keys, group, samples, text: draftText(draftTarget, dossier) },
      };
    }),
  view: ({ draft }) => draft.text,
});
