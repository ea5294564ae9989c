import type { RankedItem } from "../ledger/describe.ts";
import type { Scope } from "../ledger/selection.ts";
import { age, costSum, counted, number, sparkline } from "./format.ts";
import {
  candidateCell,
  emptyState,
  heading,
  KEY_COLUMN,
  lines,
  more,
  nextSteps,
  severityCell,
  stateCell,
} from "./parts.ts";
import type { Style } from "./style.ts";
import { table } from "./table.ts";

interface Top {
  groups: RankedItem[];
  by: string;
  stateFilter: string;
  rankedCount: number;
  regressedCount: number;
  scope: Scope;
}

export function topView({ groups, by, stateFilter, rankedCount, regressedCount, scope }: Top, style: Style): string {
  const [first] = groups;
  const which = stateFilter === "active" ? "open" : stateFilter;
  if (!first) return emptyState(scope, `No group is ${which}.`, style);
  const numbers = (...titles: string[]) => titles.map((title) => ({ title, isNumber: true }));
  const columns = [{}, ...numbers("COST"), { title: "8 WEEKS" }, ...numbers("VENTS", "SESS", "MIN", "AGE")];
  const rows = groups.map((group) => [
    candidateCell(group),
    { text: number(group.cost.total), tone: "bold" as const },
    { text: sparkline(group.trend), tone: "accent" as const },
    ...[group.count, group.sessions, group.minutesLost].map(number),
    age(group.lastSeen, style.now),
    severityCell(group.maxSeverity),
    stateCell(group),
    { text: group.recurrenceKey, tone: "accent" as const },
    group.latestSummary,
  ]);
  const facts = [
    counted(rankedCount, `${which === "all" ? "" : `${which} `}group`),
    regressedCount > 0 && `${regressedCount} regressed`,
  ];
  return lines(
    heading(`Top by ${by}`, facts, scope, style),
    table([...columns, { title: "SEVERITY" }, { title: "STATE" }, KEY_COLUMN, { title: "LATEST" }], rows, style),
    more(rankedCount, groups.length, style),
    nextSteps(
      [
        ["First cost", costSum(first.cost)],
        ["Open", style.command("review", "show", first.recurrenceKey)],
      ],
      style,
    ),
  );
}
