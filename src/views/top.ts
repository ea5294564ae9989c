import type { RankedItem } from "../ledger/describe.ts";
import { MINUTES_PER_SESSION } from "../ledger/ranking.ts";
import type { Scope } from "../ledger/selection.ts";
import { counted, estimate, sparkline } from "./format.ts";
import { CANDIDATE_LEGEND, GROUP_COLUMNS, type GroupColumn, groupTable } from "./group-table.ts";
import { emptyState, heading, lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

interface Top {
  groups: RankedItem[];
  by: string;
  stateFilter: string;
  rankedCount: number;
  regressedCount: number;
  possibleRegressionCount: number;
  scope: Scope;
}

const COST_LEGEND = `Cost: time lost + ${MINUTES_PER_SESSION} min a session. Severe and recent groups rank higher.`;

const { id, title, state, severity, hits, sessions, people, last, project } = GROUP_COLUMNS;
const cost: GroupColumn<RankedItem> = { title: "COST", isNumber: true, cell: ({ cost }) => estimate(cost.minutes) };
const trend: GroupColumn<RankedItem> = {
  title: "8 WEEKS",
  dropOrder: 1,
  cell: ({ trend, count }) => ({ text: count > 1 ? sparkline(trend) : "", tone: "accent" }),
};
const COLUMNS = [id, title, cost, hits, sessions, people, last, trend, project, severity, state];

export function topView(top: Top, style: Style): string {
  const { groups, by, stateFilter, rankedCount, regressedCount, possibleRegressionCount, scope } = top;
  const [first] = groups;
  const which = stateFilter === "active" ? "open" : stateFilter;
  if (!first) return emptyState(scope, `No group is ${which}.`, style);
  const facts = [
    counted(rankedCount, which === "all" ? "group" : `${which} group`),
    regressedCount > 0 && `${regressedCount} regressed`,
    possibleRegressionCount > 0 && counted(possibleRegressionCount, "possible regression"),
  ];
  const notes = [
    ...(by === "cost" ? [COST_LEGEND] : []),
    ...(groups.some(({ candidateIncident }) => candidateIncident) ? [CANDIDATE_LEGEND] : []),
  ];
  return lines(
    heading(`Top by ${by}`, facts, scope, style),
    groupTable(groups, style, COLUMNS),
    more(rankedCount, groups.length, style),
    notes.length > 0 && ["", ...notes.map((note) => style.paint("dim", note))],
    nextSteps(
      [
        ["Open", style.command("show", first.shortId)],
        possibleRegressionCount > 0 && ["Check regressions", style.command("regroup")],
        !!style.isScreen && ["Go through them", style.command("inbox")],
      ],
      style,
    ),
  );
}
