import { Object as Params } from "sinclair-typebox";
import type { Syntax } from "../../grammar/syntax.ts";
import { usageError } from "../../grammar/validate.ts";
import { isInUse } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { completeKey, findVent } from "../../ledger/lookup.ts";
import type { Vent } from "../../ledger/vent.ts";
import { judge } from "../../membrane/quality.ts";
import { newEvent } from "../../model/events.ts";
import { categoryOfKey, keyFromHint, readKey } from "../../model/keys.ts";
import { VentError } from "../../support/errors.ts";
import { amendView, retractView } from "../../views/replies.ts";
import { type Context, defineAction } from "../action.ts";
import { note, ventId } from "../params.ts";
import { isByAgentIn } from "./caps.ts";
import { type VentFields, ventParams, withOurFieldNames } from "./fields.ts";
import { groupStatus } from "./record.ts";

const amendSyntax = {
  usage: "amend <id>",
  params: Params({ id: ventId, ...ventParams.properties }),
} satisfies Syntax;

export const amend = defineAction({
  ...amendSyntax,
  about: "Correct a vent, or move it to a group with key=",
  section: "Record",
  role: "reporter",
  isVerbatim: true,
  run({ id, ...params }, context) {
    const report = withOurFieldNames(params, new Set());
    if (Object.keys(report).length === 0)
      throw usageError(amendSyntax, "Nothing to change. Add a field, such as minutes=15.");
    const issues = report.summary ? judge(report.summary, { anchored: true, category: "" }).issues : [];
    if (issues.length > 0) throw new VentError("refused", `Not amended. ${issues.join(" ")}`);

    return context.db.write(async (before, writer) => {
      const vent = ownVent(id, before, context);
      const changes = { ...report, ...movedTo(report, vent, before, context) };
      const amendEvent = newEvent(
        "vent_amendment",
        { action: "amend", ventId: vent.fields.id, changes },
        context.source,
      );
      const ledger = await writer.append(context.db.store.logs.amendEvents, [amendEvent]);
      const record = findVent(ledger, amendEvent.ventId).record();
      return { amendEvent, record, recurrenceGroup: groupStatus(record, ledger, context.role) };
    });
  },
  view: amendView,
});

export const retract = defineAction({
  usage: "retract <id> [note…]",
  about: "Take a vent back",
  section: "Record",
  role: "reporter",
  isVerbatim: true,
  params: Params({ id: ventId, note }),
  run: ({ id, note }, context) =>
    context.db.write(async (ledger, writer) => {
      const ventId = ownVent(id, ledger, context).fields.id;
      const amendEvent = newEvent("vent_amendment", { action: "retract", ventId, note }, context.source);
      await writer.append(context.db.store.logs.amendEvents, [amendEvent]);
      return { amendEvent };
    }),
  view: retractView,
});

function ownVent(id: string, ledger: Ledger, { role, session }: Context): Vent {
  return findVent(ledger, id.trim(), role === "person" ? undefined : isByAgentIn(session));
}

function movedTo(
  { recurrenceKey: hint, category }: VentFields,
  vent: Vent,
  ledger: Ledger,
  { role }: Context,
): VentFields {
  const given = readKey(hint)?.replace(/…$/, "");
  if (!given) return {};
  // Completing prefixes would show a reporter keys that it was never offered.
  const known = isInUse(given, ledger) ? given : role === "reporter" ? undefined : completeKey(ledger, given);
  const recurrenceKey = known ?? keyFromHint(given, category ?? vent.category);
  return { recurrenceKey, category: categoryOfKey(recurrenceKey) ?? category ?? vent.category };
}
