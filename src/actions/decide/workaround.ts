import { Optional, Object as Params } from "sinclair-typebox";
import { text } from "../../grammar/field.ts";
import type { Syntax } from "../../grammar/syntax.ts";
import { usageError } from "../../grammar/validate.ts";
import { importedProposals } from "../../ledger/detail.ts";
import type { Group } from "../../ledger/group.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findGroup, findKey, findVent } from "../../ledger/lookup.ts";
import type { Vent } from "../../ledger/vent.ts";
import { clean } from "../../membrane/text.ts";
import { type ApprovalEvent, newEvent } from "../../model/events.ts";
import { signatureList, TEXT_LIMITS } from "../../model/vent-record.ts";
import { unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { approvalView, withdrawalView } from "../../views/workarounds.ts";
import { defineAction } from "../action.ts";
import { keyParam } from "../params.ts";

const approveSyntax = {
  usage: "workaround approve <recurrenceKey> [text…]",
  params: Params({ recurrenceKey: keyParam(), text: Optional(text("text")), from: Optional(text("from")) }),
} satisfies Syntax;

export const approveWorkaround = defineAction({
  ...approveSyntax,
  about: "Tell later agents the way round: your text, or from=<vent id>",
  section: "Decide",
  role: "person",
  run({ recurrenceKey, text: typed, from }, { db, source }) {
    const wording = clean(typed ?? "", TEXT_LIMITS.workaround + 1);
    if (!wording === !from)
      throw usageError(approveSyntax, "Give either the text or from=<id of a vent that has one>.");
    if (wording.length > TEXT_LIMITS.workaround) {
      throw usageError(approveSyntax, `A workaround is at most ${TEXT_LIMITS.workaround} characters. Shorten it.`);
    }
    return db.write(async (ledger, writer) => {
      const group = findGroup(ledger, recurrenceKey);
      const replaced = ledger.decisions.approvalsIn(group.key);
      const newestFirst = group.vents.toReversed();
      // What an earlier approval covered stays covered, though its vents may have been archived since.
      const signatures = [...newestFirst.flatMap(hintSignatures), ...replaced.flatMap(({ signatures }) => signatures)];
      const projects = [...newestFirst.map(({ project }) => project), ...replaced.flatMap(({ projects }) => projects)];
      const scope = { recurrenceKey: group.key, signatures: unique(signatures), projects: unique(projects) };
      const text = from ? proposedText(from, group, ledger) : wording;
      const approval = newEvent("workaround_approval", { action: "approve", text, ...scope }, source);
      const withdrawals = replaced
        .filter((old) => old.recurrenceKey !== group.key)
        .map((old) => withdrawal(old, source));
      await writer.append(db.store.logs.reviewEvents, [...withdrawals, approval]);
      return { approval };
    });
  },
  view: approvalView,
});

export const withdrawWorkaround = defineAction({
  usage: "workaround withdraw <recurrenceKey>",
  about: "Stop telling agents a group's workaround",
  section: "Decide",
  role: "person",
  params: Params({ recurrenceKey: keyParam() }),
  run: ({ recurrenceKey }, { db, source }) =>
    db.write(async (ledger, writer) => {
      // An approval outlives its group's archive, and must be reachable then too.
      const key = ledger.curation.resolve(findKey(ledger, recurrenceKey, ledger.decisions.approvals.keys()));
      const withdrawn = ledger.decisions.approvalsIn(key).map((approval) => withdrawal(approval, source));
      if (withdrawn.length === 0) throw new VentError("not_found", `${key} has no approved workaround to withdraw.`);
      await writer.append(db.store.logs.reviewEvents, withdrawn);
      return { recurrenceKey: key, withdrawn };
    }),
  view: withdrawalView,
});

/** Any missing file has the same signature, so such a one counts only if a person promoted it from a scan. */
function hintSignatures({ fields, signatures = [] }: Vent): string[] {
  return fields.sightings ? signatureList(fields.signatures) : signatures;
}

function withdrawal({ recurrenceKey, text }: ApprovalEvent, source: string): ApprovalEvent {
  return newEvent(
    "workaround_approval",
    { action: "withdraw", recurrenceKey, text, signatures: [], projects: [] },
    source,
  );
}

function proposedText(id: string, group: Group, ledger: Ledger): string {
  const imported = importedProposals(group, ledger).find((proposal) => proposal.id.startsWith(id));
  if (imported) return imported.text;
  const vent = findVent(ledger, id);
  const { workaround } = vent.record();
  if (vent.group !== group) throw new VentError("refused", `Vent ${id} is in ${vent.group?.key}, not in ${group.key}.`);
  if (!workaround) throw new VentError("not_found", `Vent ${id} has no workaround. Type the text instead.`);
  return workaround;
}
