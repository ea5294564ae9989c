// Groups as the rows of a table, and the words and colours for their state.
import type { GroupSummary, ReviewItem } from "../ledger/describe.ts";
import type { Severity } from "../model/vocabulary.ts";
import { timeOf } from "../support/time.ts";
import { age, number, stateWord } from "./format.ts";
import type { Display, Style, Tone } from "./style.ts";
import { type Cell, type Column, table } from "./table.ts";
import { fixVerdict, VERDICT_TONES } from "./verdict.ts";

export interface GroupColumn<G> extends Column {
  cell(group: G): Cell;
  /** Whether the group's value is unremarkable. A column with the same unremarkable value in every row is left out. */
  isUsual?(group: G): boolean;
}

export const CANDIDATE_LEGEND = "! marks a candidate incident: grave or frequent enough for a look.";

const SEVERITY_TONES: Record<Severity, Tone | undefined> = {
  low: "dim",
  medium: undefined,
  high: "warning",
  critical: "error",
};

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
  if (reviewState === "new") return { text: reviewState };
  return { text: stateWord(reviewState), tone: reviewState === "resolved" ? "success" : "dim" };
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
    cell: (group) => remarkCell(group) ?? stateCell(group),
    isUsual: (group) => group.reviewState === "new" && !remarkCell(group),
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
function remarkCell({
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
  const isUninformative = ({ cell, isUsual }: GroupColumn<G>): boolean =>
    groups.every((group) => isUsual?.(group) && textOf(cell(group)) === textOf(cell(groups[0] as G)));
  const shown = columns.filter((column) => !isUninformative(column));
  // Titles stay under one another, whether or not they have the mark.
  const unmarked = groups.some(({ candidateIncident }) => candidateIncident) ? "  " : "";
  const rows = groups.map((group) => {
    const marked = { ...group, title: (group.candidateIncident ? "! " : unmarked) + group.title };
    return shown.map(({ cell }) => cell(marked));
  });
  return table(shown, rows, display);
}

/** How a group's fix or workaround has done, if it has one. */
export function paintedVerdict(item: ReviewItem, { paint, now }: Pick<Style, "paint" | "now">): string | undefined {
  return item.verdict && paint(VERDICT_TONES[item.verdict.status], fixVerdict(item, now));
}
