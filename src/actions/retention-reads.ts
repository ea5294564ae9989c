import { existsSync } from "node:fs";
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf } from "../grammar/field.ts";
import type { RetentionEvent } from "../membrane/events.ts";
import { REVIEW_STATES, STATE_ALIASES } from "../membrane/vocabulary.ts";
import { backupPathIn, restoreToken } from "../store/backup.ts";
import { lastReversed } from "../support/collections.ts";
import type { HistoryItem } from "../views/data.ts";
import { archivePreviewView, candidatesView, historyView } from "../views/retention.ts";
import { type Context, defineAction } from "./action.ts";
import { planArchive } from "./shared/archive-plan.ts";
import { filters, keyParam, limit } from "./shared/params.ts";
import { queueOf, readSelection } from "./shared/scope.ts";

const common = { section: "Maintain", role: "agent", worksPastLimit: true } as const;
const candidateState = oneOf("state", ["reviewed", ...REVIEW_STATES, "all"], {
  spellings: STATE_ALIASES,
  aliases: ["reviewState"],
});

export const retentionCandidates = defineAction({
  ...common,
  usage: "retention candidates [retentionCandidateState] [limit]",
  when: { retentionAction: "candidates" },
  about: "Reviewed groups that could be archived",
  params: Params({ retentionCandidateState: Optional(candidateState), limit, ...filters }),
  run: ({ retentionCandidateState = "reviewed", limit = 20, ...filters }, context) =>
    readSelection(filters, context, async (selection) => {
      const queue = await queueOf(selection, retentionCandidateState, limit);
      return { retentionAction: "candidates", retention: { ...queue, candidateCount: queue.queueCount, limit } };
    }),
  view: candidatesView,
});

export const retentionPreview = defineAction({
  ...common,
  usage: "retention preview <recurrenceKey> [limit]",
  when: { retentionAction: "preview" },
  isDefaultForm: true,
  about: "What archiving a group would move, and the command that does it",
  params: Params({ recurrenceKey: keyParam(), limit }),
  run: ({ recurrenceKey, limit = 5 }, { keeper }) =>
    keeper.read(async (ledger) => {
      const { plan } = await planArchive(ledger, recurrenceKey);
      return { retentionAction: "preview", retention: { ...plan, samples: plan.records.slice(0, limit) } };
    }),
  view: archivePreviewView,
});

export const retentionHistory = defineAction({
  ...common,
  usage: "retention history [limit]",
  when: { retentionAction: "history" },
  about: "Past archives and restores, with the commands that restore",
  params: Params({ limit }),
  run: ({ limit = 20 }, context) =>
    context.keeper.read(({ store }) => {
      const events = store.logs.retentionEvents.contents.entries.filter(
        (event) => event.eventType === "retention_lifecycle",
      );
      const items = lastReversed(events, limit).map((event) => historyItem(event, context));
      return { retentionAction: "history", retention: { totalEvents: events.length, eventCount: items.length, items } };
    }),
  view: historyView,
});

function historyItem(event: RetentionEvent, { keeper, command }: Context): HistoryItem {
  const { action, recurrenceKey, beforeHash, afterHash, backupPath } = event;
  const unavailable = (reason: string): HistoryItem => ({ ...event, restoreUnavailableReason: reason });
  if (action === "restore") return unavailable("this is a restore");
  if (!recurrenceKey || !beforeHash || !afterHash || !backupPath) return unavailable("the receipt is incomplete");
  const path = backupPathIn(keeper.store.paths.backupDir, backupPath);
  if (!existsSync(path)) return unavailable("its backup is missing");
  const token = restoreToken({ recurrenceKey, beforeHash, afterHash });
  const isRestored = event.archivedRecordIds.every((id) => keeper.store.logs.vents.contents.has(id));
  const restoreCommand = command("retention", "restore", path, token);
  return { ...event, restoreConfirmationToken: token, restoreCommand, isRestored };
}
