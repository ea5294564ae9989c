// The actions that move a group's vents into a backup, and bring them back.
import { existsSync } from "node:fs";
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type ArchivePlan, type HistoryItem, planArchive } from "../../ledger/retention.ts";
import { queueOf } from "../../ledger/selection.ts";
import type { RetentionEvent } from "../../model/events.ts";
import { REVIEW_STATES, STATE_ALIASES } from "../../model/vocabulary.ts";
import { backupPathIn, locateBackup, readBackup, restoreToken } from "../../store/backup.ts";
import { archiveVents, restoreVents } from "../../store/retention.ts";
import { lastReversed } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { userPath } from "../../support/paths.ts";
import {
  archivePreviewView,
  archiveQuestion,
  archiveView,
  candidatesView,
  historyView,
  restoreView,
} from "../../views/retention.ts";
import { type Context, defineAction } from "../action.ts";
import { filters, keyParam, limit, note, readSelection } from "../params.ts";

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
  run: ({ recurrenceKey, limit = 5 }, { db }) =>
    db.read(async (ledger) => {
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
    context.db.read(({ store }) => {
      const events = store.logs.retentionEvents.contents.entries.filter(
        (event) => event.eventType === "retention_lifecycle",
      );
      const items = lastReversed(events, limit).map((event) => historyItem(event, context));
      return { retentionAction: "history", retention: { totalEvents: events.length, eventCount: items.length, items } };
    }),
  view: historyView,
});

function historyItem(event: RetentionEvent, { db, command }: Context): HistoryItem {
  const { action, recurrenceKey, beforeHash, afterHash, backupPath } = event;
  const unavailable = (reason: string): HistoryItem => ({ ...event, restoreUnavailableReason: reason });
  if (action === "restore") return unavailable("this is a restore");
  if (!recurrenceKey || !beforeHash || !afterHash || !backupPath) return unavailable("the receipt is incomplete");
  const path = backupPathIn(db.store.paths.backupDir, backupPath);
  if (!existsSync(path)) return unavailable("its backup is missing");
  const token = restoreToken({ recurrenceKey, beforeHash, afterHash });
  const isRestored = event.archivedRecordIds.every((id) => db.store.logs.vents.contents.has(id));
  const restoreCommand = command("retention", "restore", path, token);
  return { ...event, restoreConfirmationToken: token, restoreCommand, isRestored };
}

export const archive = defineAction({
  ...common,
  usage: "retention archive <recurrenceKey> <confirmationToken> [retentionNote…]",
  when: { retentionAction: "archive" },
  about: "Move a reviewed group's vents into a backup",
  params: Params({
    recurrenceKey: keyParam(),
    confirmationToken: text("token", { expects: 'the token that "retention preview" prints' }),
    retentionNote: note,
  }),
  async run({ recurrenceKey, confirmationToken, retentionNote: note }, { db, role, confirm, command, source }) {
    const confirmedPlan = async (ledger: Ledger, ventsHash?: string): ReturnType<typeof planArchive> => {
      const planned = await planArchive(ledger, recurrenceKey, ventsHash);
      const key = planned.plan.recurrenceKey;
      if (!planned.plan.archivable) {
        throw new VentError(
          "refused",
          `${key} is still new. Review it first: ${command("review", "set", "acknowledged", key)}`,
        );
      }
      if (planned.plan.confirmationToken === confirmationToken.trim()) return planned;
      const mend = `Get a fresh one: ${command("retention", "preview", key)}`;
      throw new VentError("refused", `The token is wrong, or the store has changed since the preview. ${mend}`);
    };

    // Asked before the lock is taken, since a person may take minutes to answer.
    if (role !== "person" && confirm) {
      const { plan } = await db.read(confirmedPlan);
      const isConfirmed = await confirm(archiveQuestion(plan));
      if (!isConfirmed) throw new VentError("refused", "The user declined the archive. Nothing was moved.");
    }
    return db.write(async (_, writer) => {
      let plan!: ArchivePlan;
      const retentionEvent = await archiveVents(db.store, { source, note }, async (ventsHash) => {
        const planned = await confirmedPlan(await writer.current(), ventsHash);
        plan = planned.plan;
        const { positions, regressions } = planned;
        return { recurrenceKey: plan.recurrenceKey, requestedRecurrenceKey: recurrenceKey, positions, regressions };
      });
      const { backupPath, beforeHash, afterHash } = retentionEvent;
      const restoreConfirmationToken = restoreToken({ recurrenceKey: plan.recurrenceKey, beforeHash, afterHash });
      const retention = { ...plan, backupPath, beforeHash, afterHash, restoreConfirmationToken, retentionEvent };
      return { retentionAction: "archive", retention };
    });
  },
  view: archiveView,
});

export const restore = defineAction({
  ...common,
  usage: "retention restore <backupPath> <confirmationToken> [retentionNote…]",
  when: { retentionAction: "restore" },
  about: "Bring archived vents back; mode=merge keeps newer ones beside them",
  params: Params({
    backupPath: text("backup", { expects: "the path or name of a file in backups/" }),
    confirmationToken: text("token", { expects: 'the token that "retention history" prints' }),
    retentionNote: note,
    mode: Optional(oneOf("mode", ["merge"])),
  }),
  run: ({ backupPath: given, confirmationToken: token, retentionNote: note, mode }, context) =>
    context.db.write(async ({ store }) => {
      const { command, source } = context;
      const isPath = /[\\/]/.test(given);
      const backupPath = locateBackup(store.paths.backupDir, isPath ? userPath(given, context) : given);
      const backup = await readBackup(backupPath);
      if (restoreToken(backup) !== token.trim()) {
        throw new VentError(
          "refused",
          `That is not this backup's token. Find it with: ${command("retention", "history")}`,
        );
      }
      const result = await restoreVents(store, backup, { source, note, backupPath, merge: mode === "merge" });
      if (result === "stale") {
        const again = command("retention", "restore", backupPath, token.trim(), "mode=merge");
        const why = "The store has changed since this archive, so a plain restore is stale.";
        throw new VentError("refused", `${why} To put its vents back beside the newer ones:\n${again}`);
      }
      const retentionEvent = result === "nothing missing" ? undefined : result;
      const { beforeHash, afterHash, archivedRecordCount: restoredRecordCount = 0 } = retentionEvent ?? {};
      const { recurrenceKey } = backup;
      const retention = { recurrenceKey, restoredRecordCount, backupPath, beforeHash, afterHash, retentionEvent };
      return { retentionAction: "restore", retention };
    }),
  view: restoreView,
});
