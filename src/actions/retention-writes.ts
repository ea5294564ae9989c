import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../grammar/field.ts";
import type { Ledger } from "../recurrence/ledger.ts";
import { locateBackup, readBackup, restoreToken } from "../store/backup.ts";
import { archiveVents, restoreVents } from "../store/retention.ts";
import { VentError } from "../support/errors.ts";
import type { ArchivePlan } from "../views/data.ts";
import { archiveQuestion, archiveView, restoreView } from "../views/retention.ts";
import { defineAction } from "./action.ts";
import { planArchive } from "./shared/archive-plan.ts";
import { keyParam, note } from "./shared/params.ts";
import { userPath } from "./shared/user-path.ts";

const common = { section: "Maintain", role: "agent", worksPastLimit: true } as const;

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
  async run({ recurrenceKey, confirmationToken, retentionNote: note }, { keeper, role, confirm, command, source }) {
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
    if (role !== "person" && confirm && !(await confirm(archiveQuestion((await keeper.read(confirmedPlan)).plan)))) {
      throw new VentError("refused", "The user declined the archive. Nothing was moved.");
    }
    return keeper.write(async (_, writer) => {
      let plan!: ArchivePlan;
      const retentionEvent = await archiveVents(keeper.store, { source, note }, async (ventsHash) => {
        const planned = await confirmedPlan(await writer.current(), ventsHash);
        plan = planned.plan;
        const { positions } = planned;
        return { recurrenceKey: plan.recurrenceKey, requestedRecurrenceKey: recurrenceKey, positions };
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
    context.keeper.write(async ({ store }) => {
      const { command, source } = context;
      const backupPath = locateBackup(store.paths.backupDir, /[\\/]/.test(given) ? userPath(given, context) : given);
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
