// Pieces that several terminal views share.

import type { GroupSummary, ReviewItem } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Scope } from "../ledger/selection.ts";
import type { Severity } from "../model/vocabulary.ts";
import { timeOf } from "../support/time.ts";
import { age, number, stateWord } from "./format.ts";
import type { Display, Style, Tone } from "./style.ts";
import { type Cell, type Column, table, widthOf } from "./table.ts";
import { fixVerdict, VERDICT_TONES } from "./verdict.ts";

type Lines = (string | false | undefined | readonly string[])[];

export type NextStep = readonly [label: string, command: string] | false | undefined;

export interface GroupColumn<G> extends Column {
  cell(group: G): Cell;
  /** The column is left out if it would read the same in every row, and this holds for the first. */
  isUsual?(group: G): boolean;
}

export const CANDIDATE_LEGEND = "! marks a candidate incident: grave or frequent enough for a look.";

const SEVERITY_TONES: Record<Severity, Tone | undefined> = {
  low: "dim",
  medium: undefined,
  high: "warning",
  critical: "error",
};

export function lines(...parts: Lines): string {
  return parts.flatMap((part) => (part === false || part === undefined ? [] : part)).join("\n");
}

export function heading(
  title: string,
  facts: (string | false)[],
  { filters }: Pick<Scope, "filters">,
  display: Display,
): string {
  return `${display.paint("bold", title)}  ${display.paint("dim", [...facts.filter(Boolean), ...filterWords(filters)].join(" · "))}`;
}

/** Values in a column beside their names. Those that are missing are left out. */
export function labelled(values: Record<string, string | undefined>, { paint }: Display): string[] {
  const width = Math.max(...Object.keys(values).map((name) => name.length));
  return Object.entries(values).flatMap(([name, value]) =>
    (value ? value.split("\n") : []).map(
      (line, at) => `${paint("dim", (at === 0 ? name : "").padEnd(width))}  ${line}`,
    ),
  );
}

/** Empty for an imported note with no date. */
export function ageCell(time: string, now: number): Cell {
  return { text: timeOf(time) === 0 ? "" : age(time, now), tone: "dim" };
}

export function severityCell(severity: Severity): Cell {
  return { text: severity, tone: SEVERITY_TONES[severity] };
}

export function stateCell({ reviewState, flag }: Pick<GroupSummary, "reviewState" | "flag">): {
  text: string;
  tone?: Tone;
} {
  if (flag) return { text: flag, tone: flag === "regressed" ? "error" : "warning" };
  const tone = reviewState === "resolved" ? "success" : reviewState === "new" ? undefined : "dim";
  return { text: stateWord(reviewState), tone };
}

/** The columns that lists of groups choose from. */
export const GROUP_COLUMNS = {
  id: { title: "ID", cell: ({ shortId }) => ({ text: shortId, tone: "accent" }) },
  title: { title: "TITLE", isText: true, cell: ({ title }) => title },
  hits: { title: "HITS", isNumber: true, dropOrder: 6, cell: ({ timesHit }) => number(timesHit) },
  sessions: {
    title: "SESSIONS",
    isNumber: true,
    dropOrder: 2,
    cell: ({ sessions }) => number(sessions),
    isUsual: ({ sessions }) => sessions === 1,
  },
  people: {
    title: "PEOPLE",
    isNumber: true,
    dropOrder: 4,
    cell: ({ people }) => number(people),
    isUsual: ({ people }) => people <= 1,
  },
  last: {
    title: "LAST",
    isNumber: true,
    dropOrder: 5,
    cell: ({ lastSeen }) => ageCell(lastSeen, Date.now()),
  },
  project: {
    title: "PROJECT",
    maxWidth: 16,
    dropOrder: 3,
    cell: ({ projects }) => ({
      text: projects.length > 1 ? `${projects.length} projects` : (projects[0] ?? ""),
      tone: "dim",
    }),
    isUsual: () => true,
  },
  severity: {
    title: "SEVERITY",
    dropOrder: 4,
    cell: ({ maxSeverity }) => severityCell(maxSeverity),
    isUsual: ({ maxSeverity }) => maxSeverity === "medium",
  },
  state: {
    title: "STATE",
    cell: (group) => newsCell(group) ?? stateCell(group),
    isUsual: (group) => group.reviewState === "new" && !newsCell(group),
  },
} satisfies Record<string, GroupColumn<GroupRow>>;

export type GroupRow = Pick<
  GroupSummary,
  | "shortId"
  | "title"
  | "candidateIncident"
  | "timesHit"
  | "sessions"
  | "people"
  | "lastSeen"
  | "projects"
  | "maxSeverity"
  | "reviewState"
  | "flag"
> &
  Pick<ReviewItem, "approvedWorkaround" | "verdict" | "possibleRegressionOf">;

/** What a person should know of an open group, if there is more to it than its state. */
function newsCell({
  reviewState,
  flag,
  verdict,
  possibleRegressionOf,
  approvedWorkaround,
}: GroupRow): Cell | undefined {
  if (flag || reviewState === "resolved" || reviewState === "dismissed") return undefined;
  if (verdict?.status === "did not help") return { text: verdict.status, tone: "error" };
  if (possibleRegressionOf) return { text: "regressed?", tone: "warning" };
  return reviewState === "new" && approvedWorkaround ? { text: "approved", tone: "success" } : undefined;
}

const { id, title, hits, people, last, project, severity, state } = GROUP_COLUMNS;

/** A line of titles, then one line a group. */
export function groupTable<G extends GroupRow>(
  groups: readonly G[],
  display: Display,
  columns: readonly GroupColumn<G>[] = [id, title, hits, people, last, project, severity, state],
): string[] {
  const textOf = (cell: Cell): string => (typeof cell === "string" ? cell : cell.text);
  const telling = columns.filter(
    ({ cell, isUsual }) =>
      !groups.every((group) => isUsual?.(group) && textOf(cell(group)) === textOf(cell(groups[0] as G))),
  );
  // Titles stay under one another, whether or not they have the mark.
  const unmarked = groups.some(({ candidateIncident }) => candidateIncident) ? "  " : "";
  const rows = groups.map((group) => {
    const marked = { ...group, title: (group.candidateIncident ? "! " : unmarked) + group.title };
    return telling.map(({ cell }) => cell(marked));
  });
  return table(telling, rows, display);
}

/** How a group's fix or workaround has done, if it has one. */
export function paintedVerdict(item: ReviewItem, { paint, now }: Pick<Style, "paint" | "now">): string | undefined {
  return item.verdict && paint(VERDICT_TONES[item.verdict.status], fixVerdict(item, now));
}

export function more(total: number, shown: number, display: Display): string | false {
  return total > shown && display.paint("dim", `… and ${number(total - shown)} more`);
}

/** Commands at the foot of a view. They are never cut, so that they can be pasted: a long one gets its own line. */
export function nextSteps(steps: readonly NextStep[], { paint, width, isScreen }: Display): string[] {
  const shown = steps.filter((step) => step !== false && step !== undefined);
  if (shown.length === 0) return [];
  const labelWidth = Math.max(...shown.map(([label]) => label.length));
  return [
    "",
    ...shown.flatMap(([label, command]) =>
      isScreen && labelWidth + 2 + widthOf(command) > width
        ? [paint("dim", label), `  ${command}`]
        : `${paint("dim", label.padEnd(labelWidth))}  ${command}`,
    ),
  ];
}

/** What to say in place of an empty list. */
export function emptyState(scope: Scope, otherwise: string, style: Style): string {
  if (scope.totalRecords > 0) {
    const problem = scope.hasFilters ? `Nothing matches ${filterWords(scope.filters).join(" ")}.` : otherwise;
    return lines(problem, nextSteps([["See every group", style.command("review", "all")]], style));
  }
  return lines(
    "No vents yet. Agents record one with the agent_vent tool when they hit the same wall twice.",
    nextSteps(
      [
        !style.isForAgent && ["Go through your logs' findings", style.command("inbox")],
        ["List your logs' findings", style.command("scan")],
        ["Record one yourself", style.personCommand("record", "<summary>")],
      ],
      style,
    ),
  );
}
