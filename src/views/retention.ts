import type { ArchivePlan, HistoryItem } from "../ledger/retention.ts";
import type { Queue } from "../ledger/selection.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { sampleLines } from "./detail.ts";
import { ago, counted } from "./format.ts";
import { groupTable } from "./group-table.ts";
import { emptyState, heading, lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

export function candidatesView({ retention: queue }: { retention: Queue }, style: Style): string {
  const [first] = queue.items;
  if (!first) return emptyState(queue, "Nothing to archive: a group must be reviewed first.", style);
  return lines(
    heading("Archive candidates", [counted(queue.queueCount, "group"), queue.stateFilter], queue, style),
    groupTable(queue.items, style),
    more(queue.queueCount, queue.items.length, style),
    nextSteps([["Preview", style.command("retention", "preview", first.recurrenceKey)]], style),
  );
}

export function archivePreviewView(
  { retention: plan }: { retention: ArchivePlan & { samples: VentRecord[] } },
  style: Style,
): string {
  const { recurrenceKey: key, archivedRecordCount: count, samples } = plan;
  return lines(
    `Archiving ${style.paint("accent", key)} (${plan.reviewState}) would move ${contents(plan)} into a backup.`,
    samples.flatMap((sample) => sampleLines(sample, style).slice(0, 2)),
    more(count, samples.length, style),
    nextSteps(
      [
        plan.archivable
          ? ["Archive", style.command("retention", "archive", key, plan.confirmationToken)]
          : ["Review it first", style.command("review", "set", "acknowledged", key)],
      ],
      style,
    ),
  );
}

function contents({ archivedRecordCount, retractedCount }: ArchivePlan): string {
  return counted(archivedRecordCount, "vent") + (retractedCount > 0 ? ` and ${retractedCount} retracted` : "");
}

export function archiveQuestion(plan: ArchivePlan): string {
  return `Move ${contents(plan)} of ${plan.recurrenceKey} into a backup? They can be restored.`;
}

export function archiveView(
  { retention }: { retention: ArchivePlan & { backupPath: string; restoreConfirmationToken: string } },
  style: Style,
): string {
  const { recurrenceKey, backupPath, restoreConfirmationToken } = retention;
  return lines(
    `Archived ${contents(retention)} of ${style.paint("accent", recurrenceKey)} into a local backup.`,
    nextSteps([["Undo", style.command("retention", "restore", backupPath, restoreConfirmationToken)]], style),
  );
}

export function restoreView(
  { retention }: { retention: { recurrenceKey: string; restoredRecordCount: number } },
  { paint }: Style,
): string {
  const key = paint("accent", retention.recurrenceKey);
  if (retention.restoredRecordCount === 0) return `The vents of ${key} are already in the store. Nothing changed.`;
  return `Restored ${counted(retention.restoredRecordCount, "vent")} of ${key}, locally. The backup stays.`;
}

export function historyView(
  { retention }: { retention: { totalEvents: number; items: HistoryItem[] } },
  style: Style,
): string {
  const { paint, now } = style;
  if (retention.items.length === 0) {
    return lines(
      "Nothing has been archived.",
      nextSteps([["See what could be", style.command("retention", "candidates")]], style),
    );
  }
  const itemLines = (item: HistoryItem): string[] => {
    const what = `${item.action === "archive" ? "archived" : "restored"} ${counted(item.archivedRecordCount, "vent")}`;
    const line = `${paint("dim", ago(item.createdAt, now).padEnd(8))}  ${what} of ${paint("accent", item.recurrenceKey ?? "?")}`;
    const noted = item.note ? `${line}: ${item.note}` : line;
    if (item.action !== "archive") return [noted];
    const howToRestore = item.restoreCommand ?? `cannot be restored: ${item.restoreUnavailableReason}`;
    return [noted, `          ${item.isRestored ? "since restored" : howToRestore}`];
  };
  return lines(
    heading("Retention history", [counted(retention.totalEvents, "event")], { filters: {} }, style),
    retention.items.flatMap(itemLines),
    more(retention.totalEvents, retention.items.length, style),
  );
}
