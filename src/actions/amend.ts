import { Object as Params } from "sinclair-typebox";
import { usageError } from "../grammar/complaints.ts";
import type { Syntax } from "../grammar/syntax.ts";
import { newEvent } from "../membrane/events.ts";
import { categoryOfKey, keyFromHint, readKey } from "../membrane/names.ts";
import { judge } from "../membrane/quality.ts";
import type { Ledger } from "../recurrence/ledger.ts";
import { completeKey, findVent } from "../recurrence/lookup.ts";
import type { Vent } from "../recurrence/vent.ts";
import { VentError } from "../support/errors.ts";
import { amendView, retractView } from "../views/replies.ts";
import { type Context, defineAction } from "./action.ts";
import { isByAgentIn } from "./shared/caps.ts";
import { isInUse } from "./shared/new-vent.ts";
import { note, ventId } from "./shared/params.ts";
import { inOurTerms, type Report, reportParams } from "./shared/report-params.ts";
import { standingOf } from "./shared/standing.ts";

const amendSyntax = {
  usage: "amend <id>",
  params: Params({ id: ventId, ...reportParams.properties }),
} satisfies Syntax;

export const amend = defineAction({
  ...amendSyntax,
  about: "Correct a vent, or move it to a group with key=",
  section: "Record",
  role: "reporter",
  isVerbatim: true,
  run({ id, ...params }, context) {
    const report = inOurTerms(params, new Set());
    if (Object.keys(report).length === 0)
      throw usageError(amendSyntax, "Nothing to change. Add a field, such as minutes=15.");
    const issues = report.summary ? judge(report.summary, { anchored: true, category: "" }).issues : [];
    if (issues.length > 0) throw new VentError("refused", `Not amended. ${issues.join(" ")}`);

    return context.keeper.write(async (before, writer) => {
      const vent = ownVent(id, before, context);
      const changes = { ...report, ...movedTo(report, vent, before, context) };
      const amendEvent = newEvent(
        "vent_amendment",
        { action: "amend", ventId: vent.fields.id, changes },
        context.source,
      );
      const ledger = await writer.append(context.keeper.store.logs.amendEvents, [amendEvent]);
      const record = findVent(ledger, amendEvent.ventId).record();
      return { amendEvent, record, recurrenceGroup: standingOf(record, ledger, context.role) };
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
    context.keeper.write(async (ledger, writer) => {
      const ventId = ownVent(id, ledger, context).fields.id;
      const amendEvent = newEvent("vent_amendment", { action: "retract", ventId, note }, context.source);
      await writer.append(context.keeper.store.logs.amendEvents, [amendEvent]);
      return { amendEvent };
    }),
  view: retractView,
});

function ownVent(id: string, ledger: Ledger, { role, session }: Context): Vent {
  return findVent(ledger, id.trim(), role === "person" ? undefined : isByAgentIn(session));
}

function movedTo({ recurrenceKey: hint, category }: Report, vent: Vent, ledger: Ledger, { role }: Context): Report {
  const given = readKey(hint)?.replace(/…$/, "");
  if (!given) return {};
  // Completing prefixes would show a reporter keys that it was never offered.
  const known = isInUse(given, ledger) ? given : role === "reporter" ? undefined : completeKey(ledger, given);
  const recurrenceKey = known ?? keyFromHint(given, category ?? vent.category);
  return { recurrenceKey, category: categoryOfKey(recurrenceKey) ?? category ?? vent.category };
}
