import type { ReviewItem } from "../ledger/describe.ts";
import type { Lifecycle } from "../ledger/lifecycle.ts";
import { BOUNDARY } from "../model/vocabulary.ts";
import { timeOf } from "../support/time.ts";
import { counted, day, dotted, duration, number, stateCounts } from "./format.ts";
import { stateCell } from "./group-table.ts";
import { fenced, inert } from "./markdown.ts";
import { exportFilterWords, lines } from "./parts.ts";
import { fixVerdict } from "./verdict.ts";

export function markdownExport({ scope, counts, reviewQueue, nextActions, ...faults }: Lifecycle): string {
  const { items, queueCount, stateFilter } = reviewQueue;
  const filters = exportFilterWords(stateFilter, scope);
  const totals = [
    `${counted(counts.vents, "vent")} in ${counted(counts.recurrenceGroups, "group")}`,
    counted(counts.candidateIncidents, "candidate incident"),
    ...stateCounts(counts.reviewStates),
  ];
  const skipped = [faults.malformedLines, faults.oversizedLines, faults.invalidEntries]
    .flatMap((byFile) => Object.values(byFile))
    .reduce((sum, count) => sum + count, 0);
  return lines(
    "# Agent friction",
    "",
    `Exported on ${day(scope.generatedAt)}${filters.length > 0 ? `, with ${inert(filters.join(" "))}` : ""}. ${BOUNDARY}`,
    "",
    dotted(...totals, skipped > 0 && `${counted(skipped, "unreadable line")} skipped`),
    "",
    `## Groups (${number(items.length)} of ${number(queueCount)})`,
    "",
    "| ID | Title | Severity | Times | Time lost | State | Last seen | Note | Key |",
    "| --- | --- | --- | ---: | ---: | --- | --- | --- | --- |",
    items.map((item) => row(item, timeOf(scope.generatedAt))),
    "",
    "## Next",
    "",
    fenced(nextActions.join("\n")),
  );
}

function row(item: ReviewItem, now: number): string {
  const note = [
    fixVerdict(item, now),
    item.reviewRef,
    item.reviewNote,
    item.approvedWorkaround && `Workaround: ${item.approvedWorkaround}`,
  ];
  const cells = [
    item.shortId,
    inert(item.title),
    item.candidateIncident ? `**${item.maxSeverity}**, candidate` : item.maxSeverity,
    number(item.timesHit),
    item.minutesLost > 0 ? duration(item.minutesLost) : "",
    stateCell(item).text,
    timeOf(item.lastSeen) > 0 ? day(item.lastSeen) : "",
    inert(dotted(...note)),
    inert(item.recurrenceKey),
  ];
  return `| ${cells.join(" | ")} |`;
}
