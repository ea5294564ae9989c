// The actions that correct a vent or take it back.
import { Optional, Object as Params } from "sinclair-typebox";
import { list, rulesOf } from "../../grammar/field.ts";
import { fieldNamed, type Syntax, schemaOf } from "../../grammar/syntax.ts";
import { echo, usageError } from "../../grammar/validate.ts";
import type { Writer } from "../../ledger/database.ts";
import { isInUse } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { completeKey, findVent, hasDerivedKey, keyForSummary, keyWithShortId } from "../../ledger/lookup.ts";
import { archivedFixKeys } from "../../ledger/past-fixes.ts";
import { isShortId } from "../../ledger/titles.ts";
import type { Vent } from "../../ledger/vent.ts";
import { judge } from "../../membrane/quality.ts";
import { clean } from "../../membrane/text.ts";
import { type AmendEvent, type CurationEvent, newEvent } from "../../model/events.ts";
import { categoryOfKey, deriveKey, hashedKey, keyFromHint } from "../../model/keys.ts";
import { CLEARABLE, TEXT_LIMITS } from "../../model/vent-record.ts";
import type { Category } from "../../model/vocabulary.ts";
import { unique } from "../../support/collections.ts";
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
    if (Object.keys({ ...report, ...cleared }).length === 0) {
      throw usageError(amendSyntax, "Nothing to change. Add a field, such as minutes=15.");
    }
    const issues = report.summary ? judge(report.summary, { anchored: true, category: "" }).issues : [];
    if (issues.length > 0) throw new VentError("refused", `Not amended. ${issues.join(" ")}`);

    return context.db.write(async (before, writer) => {
      const vent = ownVent(id, before, context);
      const { recurrenceKey: hint, category = vent.category, summary } = report;
      const move = summary && !hint ? moveAfterRewording(vent, summary, before, context.source) : undefined;
      const newKey = hint ? movedTo(hint, category, before, context) : move && { recurrenceKey: move.recurrenceKey };
      const changes = { ...report, ...cleared, ...newKey };
      const amendEvent = newEvent(
        "vent_amendment",
        { action: "amend", ventId: vent.fields.id, changes },
        context.source,
      );
      const ledger = await saveWithMove(amendEvent, move, writer, context);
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
      const vent = ownVent(id, ledger, context);
      const amendEvent = newEvent(
        "vent_amendment",
        { action: "retract", ventId: vent.fields.id, note },
        context.source,
      );
      await saveWithMove(amendEvent, moveAfterRetracting(vent, ledger, context.source), writer, context);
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

/** `key=` may name a new key, so it is read as the start of a key only if it ends in "…", as a shortened key does. */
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

/** A key that was made from a summary would go on showing it once that is amended or retracted, so it is replaced. */
interface KeyMove {
  recurrenceKey: string;
  /** Keeps the group and its decisions together. */
  event?: CurationEvent;
  /** The other vents that get the new key. */
  followers: Vent[];
}

function moveAfterRewording(vent: Vent, summary: string, ledger: Ledger, source: string): KeyMove | undefined {
  if (!hasDerivedKey(vent)) return undefined;
  const category = categoryOfKey(vent.key) ?? vent.category;
  const recurrenceKey = keyForSummary(ledger, category, clean(summary, TEXT_LIMITS.summary));
  if (recurrenceKey === vent.key) return undefined;
  const others = othersWithKey(vent);
  // Another vent still says the same, so the key stays with that one.
  const isShared = others.some(hasDerivedKey);
  const event = isInUse(recurrenceKey, ledger) ? undefined : linkTo(recurrenceKey, vent.key, isShared, ledger, source);
  return { recurrenceKey, event, followers: isShared ? [] : others };
}

/** The new key is made from the summary of a vent that stays. */
function moveAfterRetracting(vent: Vent, ledger: Ledger, source: string): KeyMove | undefined {
  const others = othersWithKey(vent);
  if (!hasDerivedKey(vent) || others.some(hasDerivedKey)) return undefined;
  const heir = others[0] ?? (vent.group?.key === vent.key ? vent.group.vents.find((each) => each !== vent) : undefined);
  if (!heir) return undefined;
  const category = categoryOfKey(vent.key) ?? vent.category;
  const recurrenceKey = [deriveKey, hashedKey]
    .map((keyOf) => keyOf(category, heir.redactedSummary))
    .find((key) => !isInUse(key, ledger));
  if (!recurrenceKey) return undefined;
  const event = linkTo(recurrenceKey, vent.key, false, ledger, source);
  return { recurrenceKey, event, followers: unique([heir, ...others]) };
}

function othersWithKey(vent: Vent): Vent[] {
  return vent.group?.vents.filter((other) => other !== vent && other.key === vent.key) ?? [];
}

/** Puts a new key in the group of an old one: beside it if that `stays`, and otherwise in its place. */
function linkTo(newKey: string, oldKey: string, stays: boolean, ledger: Ledger, source: string): CurationEvent {
  const joined = ledger.curation.aliases.get(oldKey);
  const target = stays ? oldKey : joined?.target;
  const body = target
    ? ({ action: "merge", sourceRecurrenceKey: newKey, targetRecurrenceKey: target } as const)
    : ({ action: "rename", sourceRecurrenceKey: oldKey, targetRecurrenceKey: newKey } as const);
  // An approved workaround follows an automatic merge or rename, but not one that an agent chose.
  return newEvent("recurrence_curation", { ...body, automatic: target ? joined?.event.automatic : true }, source);
}

async function saveWithMove(
  event: AmendEvent,
  move: KeyMove | undefined,
  writer: Writer,
  { db, source }: Context,
): Promise<Ledger> {
  if (move?.event) await writer.append(db.store.logs.curationEvents, [move.event]);
  const changes = { recurrenceKey: move?.recurrenceKey };
  const moves = (move?.followers ?? []).map(({ fields }) =>
    newEvent("vent_amendment", { action: "amend", ventId: fields.id, changes }, source),
  );
  return writer.append(db.store.logs.amendEvents, [event, ...moves]);
}
