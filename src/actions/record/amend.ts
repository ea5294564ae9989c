import { Optional, Object as Params } from "sinclair-typebox";
import { list, rulesOf } from "../../grammar/field.ts";
import { fieldNamed, type Syntax, schemaOf } from "../../grammar/syntax.ts";
import { echo, usageError } from "../../grammar/validate.ts";
import { isInUse } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { completeKey, findVent, hasDerivedKey, keyForSummary, keyWithShortId } from "../../ledger/lookup.ts";
import { archivedFixKeys } from "../../ledger/past-fixes.ts";
import { isShortId } from "../../ledger/titles.ts";
import type { Vent } from "../../ledger/vent.ts";
import { judge } from "../../membrane/quality.ts";
import { clean } from "../../membrane/text.ts";
import { type AmendEvent, type CurationEvent, newEvent } from "../../model/events.ts";
import { categoryOfKey, keyFromHint } from "../../model/keys.ts";
import { CLEARABLE, type Fields, TEXT_LIMITS } from "../../model/vent-record.ts";
import type { Category } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { amendView, retractView } from "../../views/replies.ts";
import { type Context, defineAction } from "../action.ts";
import { commaList, note, readGroupId, ventId } from "../params.ts";
import { isByAgentIn } from "./caps.ts";
import { type VentFields, ventParams, withOurFieldNames } from "./fields.ts";
import { groupStatus } from "./record.ts";

const amendSyntax = {
  usage: "amend <id>",
  params: Params({
    id: ventId,
    ...ventParams.properties,
    clear: Optional(list("clear", { expects: "the names of fields", read: commaList })),
  }),
} satisfies Syntax;

export const amend = defineAction({
  ...amendSyntax,
  about: "Correct a vent; key= moves it to a group, clear= empties fields",
  section: "Record",
  role: "reporter",
  omitsSkippedLines: true,
  run({ id, clear = [], ...params }, context) {
    const report = withOurFieldNames(params, new Set());
    const cleared = clearedFields(clear, report);
    if (Object.keys({ ...report, ...cleared }).length === 0)
      throw usageError(amendSyntax, "Nothing to change. Add a field, such as minutes=15.");
    const issues = report.summary ? judge(report.summary, { anchored: true, category: "" }).issues : [];
    if (issues.length > 0) throw new VentError("refused", `Not amended. ${issues.join(" ")}`);

    return context.db.write(async (before, writer) => {
      const vent = ownVent(id, before, context);
      const { recurrenceKey: hint, category = vent.category, summary } = report;
      const {
        event,
        followers = [],
        ...newKey
      } = summary && !hint ? rekeyed(vent, summary, before, context.source) : {};
      const changes = { ...report, ...cleared, ...newKey, ...(hint && movedTo(hint, category, before, context)) };
      if (event) await writer.append(context.db.store.logs.curationEvents, [event]);
      const amendment = ({ fields }: Vent, changes: Fields): AmendEvent =>
        newEvent("vent_amendment", { action: "amend", ventId: fields.id, changes }, context.source);
      const amendEvent = amendment(vent, changes);
      const moves = followers.map((follower) => amendment(follower, newKey));
      const ledger = await writer.append(context.db.store.logs.amendEvents, [amendEvent, ...moves]);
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
  omitsSkippedLines: true,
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

function clearedFields(names: readonly string[], report: VentFields): Record<string, null> {
  const fields = names.map((name) => {
    const field = fieldNamed(amendSyntax, name.trim());
    if (field && CLEARABLE.includes(field) && !(field in report)) return field;
    const choices = CLEARABLE.map((each) => rulesOf(schemaOf(amendSyntax, each)).title).join(", ");
    const problem = field && field in report ? "is both set and cleared" : `cannot be cleared. Use ${choices}`;
    throw usageError(amendSyntax, `${echo(name)} ${problem}.`);
  });
  return Object.fromEntries(fields.map((field) => [field, null]));
}

/** A new key is as good as an old one here, so `key=` is no prefix unless it was pasted with its "…". */
function movedTo(hint: string, category: Category, ledger: Ledger, { role }: Context): VentFields {
  const given = readGroupId(hint);
  if (!given) return {};
  // Completing prefixes would show a reporter keys that it was never offered.
  const lookUp = hint.trim().endsWith("…") && role !== "reporter" ? completeKey : keyWithShortId;
  const known = isInUse(given, ledger) ? given : lookUp(ledger, given, archivedFixKeys(ledger));
  if (!known && isShortId(given)) throw new VentError("not_found", `No group has the id "${given}".`);
  const recurrenceKey = known ?? keyFromHint(given, category);
  return { recurrenceKey, category: categoryOfKey(recurrenceKey) ?? category };
}

/**
 * A key made from the old summary would go on showing it. The vent gets a new key, and stays in its group.
 * So do its `followers`, the vents that were given that key.
 */
function rekeyed(
  vent: Vent,
  summary: string,
  ledger: Ledger,
  source: string,
): { recurrenceKey?: string; event?: CurationEvent; followers?: Vent[] } {
  const { key, group } = vent;
  if (!hasDerivedKey(vent)) return {};
  const recurrenceKey = keyForSummary(ledger, categoryOfKey(key) ?? vent.category, clean(summary, TEXT_LIMITS.summary));
  if (recurrenceKey === key) return {};
  const others = group?.vents.filter((other) => other !== vent && other.key === key) ?? [];
  // Another vent still says the same, so the key stays with that one.
  const isShared = others.some(hasDerivedKey);
  const followers = isShared ? [] : others;
  if (isInUse(recurrenceKey, ledger)) return { recurrenceKey, followers };

  const joined = ledger.curation.aliases.get(key);
  const target = isShared ? key : joined?.target;
  const body = target
    ? ({ action: "merge", sourceRecurrenceKey: recurrenceKey, targetRecurrenceKey: target } as const)
    : ({ action: "rename", sourceRecurrenceKey: key, targetRecurrenceKey: recurrenceKey } as const);
  const event = newEvent("recurrence_curation", { ...body, automatic: joined?.event.automatic }, source);
  return { recurrenceKey, event, followers };
}
