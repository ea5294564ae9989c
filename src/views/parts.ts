// What most terminal views are built from: a heading, labelled values, next steps, and the words for an empty list.
import { filterWords, type StateFilter } from "../ledger/filters.ts";
import type { Scope } from "../ledger/selection.ts";
import { dotted, number } from "./format.ts";
import type { Display, Style } from "./style.ts";
import { widthOf } from "./table.ts";

type Lines = (string | false | undefined | readonly string[])[];

export type NextStep = readonly [label: string, command: string] | false | undefined;

/** Joins lines and lists of lines. `false` and `undefined` are left out, so that `condition && line` works. */
export function lines(...parts: Lines): string {
  return parts.flatMap((part) => (part === false || part === undefined ? [] : part)).join("\n");
}

export function heading(
  title: string,
  facts: (string | false)[],
  { filters }: Pick<Scope, "filters">,
  display: Display,
): string {
  return `${display.paint("bold", title)}  ${display.paint("dim", dotted(...facts, ...filterWords(filters)))}`;
}

/** The filters that an export was made with, as they are typed. */
export function exportFilterWords(state: StateFilter, { filters }: Scope): string[] {
  return state === "all" ? filterWords(filters) : [`state=${state}`, ...filterWords(filters)];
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
    "No vents yet. Agents record one with the agent_vent tool when the same thing trips them up twice.",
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
