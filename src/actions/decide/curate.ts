// The actions that change which vents belong to which group: merging, renaming and splitting.
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import { writeJoins } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findGroup, findKey, findTargetKey, keyWithShortId } from "../../ledger/lookup.ts";
import { proposeJoins } from "../../ledger/regrouping.ts";
import { redact } from "../../membrane/redact.ts";
import { type CurationEvent, newEvent } from "../../model/events.ts";
import { VentError } from "../../support/errors.ts";
import { type Curated, curationView, keptApartView } from "../../views/decisions.ts";
import { regroupView } from "../../views/regroup.ts";
import { type Context, defineAction } from "../action.ts";
import { filters, keyParam, note, readSelection } from "../params.ts";
import { withFindingsPromoted } from "./promote.ts";

type CurationChange = Pick<CurationEvent, "action" | "sourceRecurrenceKey" | "targetRecurrenceKey" | "undoes">;

const pair = Params({
  sourceRecurrenceKey: keyParam("source"),
  targetRecurrenceKey: keyParam("target"),
  curationNote: note,
});
const common = { section: "Decide", role: "agent", view: curationView } as const;

export const merge = defineAction({
  ...common,
  usage: "curate merge <sourceRecurrenceKey> <targetRecurrenceKey> [curationNote…]",
  when: { curationAction: "merge" },
  about: "Make two groups one; the target keeps its state",
  params: pair,
  async run({ sourceRecurrenceKey, targetRecurrenceKey, curationNote }, context) {
    const [source = "", target = ""] = await withFindingsPromoted([sourceRecurrenceKey, targetRecurrenceKey], context);
    return curate(context, curationNote, (ledger) => ({
      action: "merge",
      sourceRecurrenceKey: findKey(ledger, source),
      targetRecurrenceKey: findTargetKey(ledger, target),
    }));
  },
});

export const rename = defineAction({
  ...common,
  usage: "curate rename <sourceRecurrenceKey> <targetRecurrenceKey> [curationNote…]",
  when: { curationAction: "rename" },
  about: "Give a group a better key",
  params: pair,
  async run({ sourceRecurrenceKey, targetRecurrenceKey, curationNote }, context) {
    const [source = ""] = await withFindingsPromoted([sourceRecurrenceKey], context);
    return curate(context, curationNote, (ledger) => {
      const target = keyWithShortId(ledger, targetRecurrenceKey) ?? targetRecurrenceKey;
      // A rename to a key that is in use is stored as a merge, so that the target keeps its own decisions.
      const isMerge = ledger.groupOf(target) || ledger.decisions.approvals.has(target);
      return {
        action: isMerge ? "merge" : "rename",
        sourceRecurrenceKey: findKey(ledger, source),
        targetRecurrenceKey: isMerge ? target : redact(target),
      };
    });
  },
});

export const removeAlias = defineAction({
  ...common,
  usage: "curate remove <sourceRecurrenceKey> [curationNote…]",
  when: { curationAction: "remove" },
  about: "Undo a merge, rename or automatic join, for good",
  params: Params({
    sourceRecurrenceKey: keyParam("source"),
    curationNote: note,
    event: Optional(text("event", { expects: "the id of the merge to take back", isForPeople: true })),
  }),
  run: ({ sourceRecurrenceKey, curationNote, event }, context) =>
    curate(context, curationNote, (ledger) => {
      const { aliases } = ledger.curation;
      const key = findKey(ledger, sourceRecurrenceKey, aliases.keys());
      if (event && event !== aliases.get(key)?.event.id) {
        throw new VentError("refused", `${key} has been merged or split since, so nothing was undone.`);
      }
      return { action: "remove", sourceRecurrenceKey: key, undoes: event };
    }),
});

export const keepApart = defineAction({
  ...common,
  usage: "curate apart <sourceRecurrenceKey> <targetRecurrenceKey> [curationNote…]",
  when: { curationAction: "apart" },
  about: "Say that two groups are different problems, so that they are not proposed again",
  params: pair,
  run: ({ sourceRecurrenceKey, targetRecurrenceKey, curationNote: note }, { db, source }) =>
    db.write(async (ledger, writer) => {
      const from = findGroup(ledger, sourceRecurrenceKey).key;
      const to = ledger.curation.resolve(findTargetKey(ledger, targetRecurrenceKey));
      if (from === to) throw new VentError("refused", `Both are in the group ${from}. "curate remove" splits a group.`);
      // Stored as a merge and its removal, which every release reads as "never again".
      const body = { sourceRecurrenceKey: from, targetRecurrenceKey: to, note };
      const merged = newEvent("recurrence_curation", { action: "merge", ...body }, source);
      const curationEvent = newEvent("recurrence_curation", { action: "remove", ...body }, source);
      await writer.append(db.store.logs.curationEvents, [merged, curationEvent]);
      return { curationEvent, keptApart: [from, to] };
    }),
  view: keptApartView,
});

function curate(
  { db, source }: Context,
  note: string | undefined,
  decide: (ledger: Ledger) => CurationChange,
): Promise<Curated> {
  return db.write(async (ledger, writer) => {
    const change = decide(ledger);
    const { sourceRecurrenceKey: from, targetRecurrenceKey: to } = change;
    if (from === to) throw new VentError("refused", `The source and the target are both ${from}. Name two keys.`);
    if (to && ledger.curation.wouldCycle(from, to)) {
      throw new VentError("refused", `${to} already leads to ${from}, so this would make a cycle. Remove that first.`);
    }
    const previousTarget = ledger.curation.aliases.get(from)?.target;
    const curationEvent = newEvent("recurrence_curation", { ...change, note }, source);
    const titleBefore = ledger.groupOf(from)?.title;
    const after = await writer.append(db.store.logs.curationEvents, [curationEvent]);
    // The source has a title of its own only before a merge, or after a split.
    const sourceTitle = to ? titleBefore : after.groupOf(from)?.title;
    const targetTitle = after.groupOf(to ?? previousTarget ?? "")?.title;
    return { curationEvent, previousTarget, sourceTitle, targetTitle };
  });
}

export const regroup = defineAction({
  usage: "regroup [mode]",
  about: "Propose merges over the whole store; apply writes the confident ones",
  section: "Decide",
  role: "agent",
  params: Params({ mode: Optional(oneOf("mode", ["apply"])), ...filters }),
  async run({ mode, ...filters }, context) {
    const proposal = await readSelection(filters, context, async ({ ledger, groups, scope }) => ({
      ...(await proposeJoins(ledger, groups)),
      scope,
    }));
    const applied = mode === "apply";
    return {
      ...proposal,
      merges: applied ? await writeJoins(proposal.merges, context.db, context.source) : proposal.merges,
      applied,
    };
  },
  view: regroupView,
});
