import { Object as Params } from "sinclair-typebox";
import { type CurationEvent, newEvent } from "../membrane/events.ts";
import type { Ledger } from "../recurrence/ledger.ts";
import { findKey } from "../recurrence/lookup.ts";
import { VentError } from "../support/errors.ts";
import { curationView } from "../views/confirmations.ts";
import { type Context, defineAction } from "./action.ts";
import { keyParam, note } from "./shared/params.ts";

type Change = Pick<CurationEvent, "action" | "sourceRecurrenceKey" | "targetRecurrenceKey">;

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
  run: ({ sourceRecurrenceKey, targetRecurrenceKey, curationNote }, context) =>
    curate(context, curationNote, (ledger) => ({
      action: "merge",
      sourceRecurrenceKey: findKey(ledger, sourceRecurrenceKey),
      targetRecurrenceKey: findKey(ledger, targetRecurrenceKey),
    })),
});

export const rename = defineAction({
  ...common,
  usage: "curate rename <sourceRecurrenceKey> <targetRecurrenceKey> [curationNote…]",
  when: { curationAction: "rename" },
  about: "Give a group a better key",
  params: pair,
  run: ({ sourceRecurrenceKey, targetRecurrenceKey, curationNote }, context) =>
    curate(context, curationNote, (ledger) => ({
      // Onto a key in use it is a merge, and must not carry the source's decisions over the target's.
      action:
        ledger.groupOf(targetRecurrenceKey) || ledger.decisions.approvals.has(targetRecurrenceKey) ? "merge" : "rename",
      sourceRecurrenceKey: findKey(ledger, sourceRecurrenceKey),
      targetRecurrenceKey,
    })),
});

export const removeAlias = defineAction({
  ...common,
  usage: "curate remove <sourceRecurrenceKey> [curationNote…]",
  when: { curationAction: "remove" },
  about: "Undo a merge, rename or automatic join, for good",
  params: Params({ sourceRecurrenceKey: keyParam("source"), curationNote: note }),
  run: ({ sourceRecurrenceKey, curationNote }, context) =>
    curate(context, curationNote, (ledger) => ({
      action: "remove",
      sourceRecurrenceKey: findKey(ledger, sourceRecurrenceKey, ledger.curation.aliases.keys()),
    })),
});

function curate(
  { keeper, source }: Context,
  note: string | undefined,
  decide: (ledger: Ledger) => Change,
): Promise<{ curationEvent: CurationEvent; previousTarget?: string }> {
  return keeper.write(async (ledger, writer) => {
    const change = decide(ledger);
    const { sourceRecurrenceKey: from, targetRecurrenceKey: to } = change;
    if (from === to) throw new VentError("refused", `The source and the target are both ${from}. Name two keys.`);
    if (to && ledger.curation.wouldCycle(from, to)) {
      throw new VentError("refused", `${to} already leads to ${from}, so this would make a cycle. Remove that first.`);
    }
    const previousTarget = ledger.curation.aliases.get(from)?.target;
    const curationEvent = newEvent("recurrence_curation", { ...change, note }, source);
    await writer.append(keeper.store.logs.curationEvents, [curationEvent]);
    return { curationEvent, previousTarget };
  });
}
