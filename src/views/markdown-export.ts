import type { ReviewItem } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Lifecycle } from "../ledger/lifecycle.ts";
import { BOUNDARY } from "../model/vocabulary.ts";
import { counted, day, duration, number } from "./format.ts";
import { fenced, inert } from "./markdown.ts";
import { lines } from "./parts.ts";

export function markdownExport({ scope, counts, reviewQueue, nextActions, ...faults }: Lifecycle): string {
  const { items, queueCount, stateFilter } = reviewQueue;
  const filters = [...(stateFilter === "all" ? [] : [`state=${stateFilter}`]), ...filterWords(scope.filters)];
  const totals = [
    `${counted(counts.vents, "vent")} in ${counted(counts.recurrenceGroups, "group")}`,
    counted(counts.candidateIncidents, "candidate incident"),
    ...Object.entries(counts.reviewStates).map(([state, count]) => `${number(count)} ${state}`),
  ];
  const skipped = [faults.malformedLines, faults.oversizedLines, faults.invalidEntries]
    .flatMap((byFile) => Object.values(byFile))
    .reduce((sum, count) => sum + count, 0);
  return lines(
    "# Agent friction",
    "",
    `Exported on ${day(scope.generatedAt)}${filters.length > 0 ? `, with ${inert(filters.join(" "))}` : ""}. ${BOUNDARY}`,
    "",
    `${totals.join(" · ")}${skipped > 0 ? ` · ${counted(skipped, "unreadable line")} skipped` : ""}`,
    "",
    `## Groups (${number(items.length)} of ${number(queueCount)})`,
    "",
    "| Group | Severity | Vents | Time lost | State | Last seen | Latest vent | Note |",
    "| --- | --- | ---: | ---: | --- | --- | --- | --- |",
    items.map(row),
    "",
    "## Next",
    "",
    fenced(nextActions.join("\n")),
  );
}

function row(item: ReviewItem): string {
  const note = [item.reviewRef, item.reviewNote, item.approvedWorkaround && `Workaround: ${item.approvedWorkaround}`];
  const cells = [
    inert(item.recurrenceKey),
    item.candidateIncident ? `**${item.maxSeverity}**, candidate` : item.maxSeverity,
    number(item.count),
    item.minutesLost > 0 ? duration(item.minutesLost) : "",
    item.flag ?? item.reviewState,
    day(item.lastSeen),
    inert(item.latestSummary),
    inert(note.filter(Boolean).join(" · ")),
  ];
  return `| ${cells.join(" | ")} |`;
}
