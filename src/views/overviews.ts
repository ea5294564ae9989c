// Lists of groups: summary, review, outcomes and compare; and facets.

import type { GroupSummary, ReviewItem } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Bucket, Count, Queue, Scope, Summary } from "../ledger/selection.ts";
import { clip } from "../membrane/text.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import { countOf } from "../support/collections.ts";
import { counted, number, stateWord } from "./format.ts";
import { GROUP_COLUMNS, groupTable, paintedVerdict } from "./group-table.ts";
import { emptyState, heading, lines, more, type NextStep, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
import { table } from "./table.ts";

type Totals = Record<"groups" | "records" | "candidateIncidents" | "criticalGroups", number>;

type Section = Omit<Bucket, "state"> & { state: ReviewState | "approved" };

const AGENT_NOTE_LIMIT = 50;

export function summaryView({ summary, scope }: { summary: Summary; scope: Scope }, style: Style): string {
  const { totalRecords, groupCount, candidateIncidentCount, groups } = summary;
  if (groups.length === 0) return emptyState(scope, "No groups.", style);
  const facts = [counted(totalRecords, "vent"), counted(groupCount, "group"), candidateNote(candidateIncidentCount)];
  return lines(
    heading("Summary", facts, scope, style),
    groupTable(groups, style),
    more(groupCount, groups.length, style),
    nextSteps(
      [["What costs most", style.command("top", ...filterWords(scope.filters))], openStep(groups, style)],
      style,
    ),
  );
}

export function queueView({ reviewQueue: queue }: { reviewQueue: Queue }, style: Style): string {
  const { items, queueCount, stateFilter, groupCount } = queue;
  const which = stateFilter === "active" ? "open" : stateFilter;
  if (items.length === 0) return emptyState(queue, `No group is ${which}.`, style);
  const facts = [`${number(queueCount)} of ${counted(groupCount, "group")}`, which];
  const waiting = items.find(({ reviewState }) => reviewState === "new");
  return lines(
    heading("Review", [...facts, items.some((item) => item.candidateIncident) && "! candidate incident"], queue, style),
    groupTable(items, style),
    more(queueCount, items.length, style),
    nextSteps(
      [openStep(waiting ? [waiting] : items, style), waiting && ["Decide", style.command("ack", waiting.shortId)]],
      style,
    ),
  );
}

export function outcomesView(
  { reviewOutcomes }: { reviewOutcomes: Scope & { buckets: Bucket[] } },
  style: Style,
): string {
  const filled = reviewOutcomes.buckets.filter(({ count }) => count > 0);
  if (filled.length === 0) return emptyState(reviewOutcomes, "No group is in that state.", style);
  const facts = filled.map(({ state, count }) => `${number(count)} ${stateWord(state)}`);
  const sections = verdictsFirst(filled);
  const listed = sections.flatMap(({ items }) => items);
  return lines(
    heading("Outcomes", facts, reviewOutcomes, style),
    sectionLines(sections, style),
    nextSteps([openStep(listed, style)], style),
  );
}

/** Fixes, then workarounds, then the other groups by state. */
function verdictsFirst(buckets: readonly Bucket[]): Section[] {
  const hasWorkaround = ({ verdict }: ReviewItem): boolean => verdict?.of === "workaround";
  const items = buckets.flatMap(({ items }) => items.filter(hasWorkaround));
  const others = buckets
    .filter(({ state }) => state !== "resolved")
    .map(({ items, count, ...bucket }) => ({
      ...bucket,
      count: count - countOf(items, hasWorkaround),
      items: items.filter((item) => !hasWorkaround(item)),
    }));
  return [
    ...buckets.filter(({ state }) => state === "resolved"),
    { state: "approved", count: items.length, description: "Not fixed, but agents are told a workaround.", items },
    ...others,
  ];
}

interface Comparison extends Scope {
  totals: { [State in ReviewState]?: Totals };
  buckets: Bucket[];
}

export function compareView({ reviewComparison: all }: { reviewComparison: Comparison }, style: Style): string {
  if (all.matchingGroupCount === 0) return emptyState(all, "No groups.", style);
  const filters = filterWords(all.filters);
  const columns = ["GROUPS", "VENTS", "CANDIDATES", "CRITICAL"].map((title) => ({ title, isNumber: true }));
  const rows = Object.entries(all.totals).map(([state, totals]) => [
    stateWord(state as ReviewState),
    ...Object.values(totals).map(number),
  ]);
  return lines(
    heading("Compare", [counted(all.matchingGroupCount, "group")], all, style),
    table([{ title: "STATE" }, ...columns], rows, style),
    sectionLines(all.buckets, style),
    nextSteps(
      [
        ["Review new", style.command("review", "new", ...filters)],
        ["Archive", style.command("retention", "candidates", ...filters)],
        ["Export", style.command("export", "markdown", ...filters)],
      ],
      style,
    ),
  );
}

interface FacetCounts {
  totalRecords: number;
  groupCount: number;
  records: Record<string, Count[]>;
  groups: { reviewStates: Count[] };
}

export function facetsView(
  { facets, projects, scope }: { facets: FacetCounts; projects: Count[]; scope: Scope },
  style: Style,
): string {
  if (facets.totalRecords === 0) return emptyState(scope, "No vents.", style);
  const named = Object.entries({ ...facets.records, projects, "group states": facets.groups.reviewStates });
  const listed = (counts: Count[]): string =>
    counts.map(({ name, count }) => `${name} ${style.paint("dim", number(count))}`).join(", ") || "none";
  return lines(
    heading("Facets", [counted(facets.totalRecords, "vent"), counted(facets.groupCount, "group")], scope, style),
    named.map(([name, counts]) => `${style.paint("accent", name.padEnd(12))}  ${listed(counts)}`),
  );
}

/** One table under several headings, so that its columns line up throughout. */
function sectionLines(sections: readonly Section[], style: Style): string[] {
  const { id, title, hits, last, project, severity } = GROUP_COLUMNS;
  const all = sections.flatMap(({ items }) => items);
  const [titles = "", ...rows] = groupTable(all, style, [id, title, hits, last, project, severity]);
  return sections
    .filter(({ count }) => count > 0)
    .flatMap(({ state, count, description, items }, index) => [
      "",
      `${style.paint("bold", `${state === "approved" ? state : stateWord(state)} (${number(count)})`)}  ${style.paint("dim", description)}`,
      index === 0 && !style.isForAgent ? titles : [],
      ...items.map((item) => [rows.shift() ?? "", ...outcomeLines(item, style)]),
      more(count, items.length, style) || [],
    ])
    .flat();
}

/** What became of a group, on a line under its title. */
function outcomeLines(item: ReviewItem, { paint, now, isForAgent }: Style): string[] {
  const failedFixes = countOf(item.fixes, ({ regressedAt }) => regressedAt !== undefined);
  const earlierFailures = failedFixes - (item.flag === "regressed" ? 1 : 0);
  const remarks = [
    paintedVerdict(item, { paint, now }),
    item.flag === "escalating" && paint("warning", "escalating"),
    earlierFailures > 0 && paint("warning", `${counted(earlierFailures, "earlier fix", "earlier fixes")} failed`),
    item.reopenedIn && paint("warning", `reopened in ${item.reopenedIn.join(", ")}`),
    item.possiblyBackAs && paint("warning", `may be back as ${item.possiblyBackAs.join(", ")}`),
    item.reviewRef,
    item.reviewNote && paint("dim", isForAgent ? clip(item.reviewNote, AGENT_NOTE_LIMIT) : item.reviewNote),
  ].filter(Boolean);
  return remarks.length > 0 ? [`${" ".repeat(item.shortId.length)}    ${remarks.join(" · ")}`] : [];
}

function candidateNote(count: number): string | false {
  return count > 0 && `${counted(count, "candidate incident")} (!)`;
}

function openStep([first]: readonly GroupSummary[], style: Style): NextStep {
  return first && ["Open", style.command("show", first.shortId)];
}
