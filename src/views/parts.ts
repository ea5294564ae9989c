// Pieces that several terminal views share.

import type { GroupSummary } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Scope } from "../ledger/selection.ts";
import type { Severity } from "../model/vocabulary.ts";
import { age, number, stateWord } from "./format.ts";
import type { Display, Style, Tone } from "./style.ts";
import { type Cell, type Column, table } from "./table.ts";

type Lines = (string | false | undefined | readonly string[])[];

/** A key that was cut still works when pasted, as the start of a key does. */
export const KEY_COLUMN: Column = { title: "KEY", padUpTo: 44 };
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

export function candidateCell({ candidateIncident }: GroupSummary): Cell {
  return { text: candidateIncident ? "!" : "", tone: "warning" };
}

export function groupTable<G extends GroupSummary>(
  groups: readonly G[],
  style: Style,
  instead: { state?(group: G): string | undefined; remark?(group: G): string } = {},
): string[] {
  const columns = [{}, { title: "SEVERITY" }, { title: "VENTS", isNumber: true }, { title: "AGE", isNumber: true }];
  return table(
    [...columns, { title: "STATE" }, KEY_COLUMN, { title: "LATEST" }],
    groups.map((group) => [
      candidateCell(group),
      severityCell(group.maxSeverity),
      number(group.count),
      age(group.lastSeen, style.now),
      { ...stateCell(group), text: instead.state?.(group) ?? stateCell(group).text },
      { text: group.recurrenceKey, tone: "accent" },
      instead.remark?.(group) || group.latestSummary,
    ]),
    style,
  );
}

export function more(total: number, shown: number, display: Display): string | false {
  return total > shown && display.paint("dim", `… and ${number(total - shown)} more`);
}

/** Commands at the foot of a view. They are never cut, so that they can be pasted. */
export function nextSteps(
  steps: (readonly [label: string, command: string] | false | undefined)[],
  display: Display,
): string[] {
  const shown = steps.filter((step) => Array.isArray(step)) as (readonly [string, string])[];
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown.length === 0
    ? []
    : ["", ...shown.map(([label, command]) => `${display.paint("dim", label.padEnd(width))}  ${command}`)];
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
        ["Find friction in your session logs", style.command("scan")],
        ["Record one yourself", style.personCommand("record", "<summary>")],
      ],
      style,
    ),
  );
}
