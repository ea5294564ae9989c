// Groups and findings as the rows of one list.
import type { Finding } from "../findings/finding.ts";
import type { RankedItem } from "../ledger/describe.ts";
import { costOf, type Ranking } from "../ledger/ranking.ts";
import { SEVERITY_RANK } from "../model/vocabulary.ts";
import { timeOf } from "../support/time.ts";
import { estimate } from "./format.ts";
import { GROUP_COLUMNS, type GroupColumn, type GroupRow, groupTable } from "./group-table.ts";
import type { Display } from "./style.ts";
import type { Cell } from "./table.ts";

/** A group, a finding, or a group with the finding that it holds. */
export interface Row extends GroupRow, Pick<RankedItem, "cost" | "minutesLost"> {
  /** The group's key, or else the finding's id. */
  id: string;
  group?: RankedItem;
  finding?: Finding;
  /** It looks like the group that is being merged. */
  isSimilar?: boolean;
}

const MEASURES: Record<Ranking, (row: Row) => number> = {
  cost: ({ cost }) => cost.total,
  count: ({ timesHit }) => timesHit,
  minutes: ({ minutesLost }) => minutesLost,
  recent: ({ lastSeen }) => timeOf(lastSeen),
};

export function rowOfGroup(group: RankedItem, finding?: Finding): Row {
  return { ...group, id: group.recurrenceKey, group, finding };
}

export function rowOfFinding(finding: Finding): Row {
  const { id, title, count, sessions, lastSeen } = finding;
  const minutes = Math.round(finding.seconds / 60);
  const cost = costOf({ minutes, sessions, rank: SEVERITY_RANK.medium, lastTime: timeOf(lastSeen) }, Date.now());
  return {
    id,
    finding,
    shortId: id,
    title,
    cost: { ...cost, total: finding.cost },
    minutesLost: minutes,
    timesHit: count,
    sessions,
    people: 1,
    lastSeen,
    projects: finding.projects.map(({ name }) => name),
    maxSeverity: "medium",
    candidateIncident: false,
    reviewState: "new",
  };
}

/** The order of `top`: a fix that did not hold leads, then the measure decides. */
export function rowOrder(by: Ranking): (a: Row, b: Row) => number {
  const lead = ({ flag }: Row): number => Number(flag === "regressed");
  return (a, b) => lead(b) - lead(a) || MEASURES[by](b) - MEASURES[by](a);
}

const { title, hits, sessions, people, last, project, severity, state } = GROUP_COLUMNS;
const COLUMNS: GroupColumn<Row>[] = [
  title,
  { title: "COST", isNumber: true, cell: ({ cost }) => estimate(cost.minutes) },
  hits,
  sessions,
  people,
  last,
  project,
  severity,
  {
    title: "STATE",
    cell: statusCell,
    isUsual: (row) => row.group !== undefined && !row.isSimilar && state.isUsual(row),
  },
];

/** A line of titles, then one line a row. */
export function rowLines(rows: readonly Row[], display: Display): string[] {
  return groupTable(rows, display, COLUMNS);
}

function statusCell(row: Row): Cell {
  if (row.isSimilar) return { text: "similar", tone: "success" };
  if (!row.group) return row.finding?.rule ? { text: "has rule", tone: "accent" } : { text: "in logs", tone: "dim" };
  return state.cell(row);
}
