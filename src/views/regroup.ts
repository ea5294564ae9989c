import type { GroupSummary } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Join } from "../ledger/joins.ts";
import type { Scope } from "../ledger/selection.ts";
import { counted, number } from "./format.ts";
import { emptyState, groupTable, heading, lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

const PAIRS_SHOWN = 15;

interface Regrouping {
  merges: Join[];
  /** The likeliest of `doubtfulCount`. */
  doubtful: Join[];
  doubtfulCount: number;
  applied: boolean;
  scope: Scope;
}

export function regroupView({ merges, doubtful, doubtfulCount, applied, scope }: Regrouping, style: Style): string {
  if (merges.length + doubtful.length === 0)
    return emptyState({ ...scope, hasFilters: false }, "No groups look alike.", style);
  const facts = [
    `${counted(merges.length, "merge")} ${applied ? "written locally" : "proposed"}`,
    `${number(doubtfulCount)} doubtful`,
  ];
  const [merge] = merges;
  const [doubt] = doubtful;
  return lines(
    heading("Regroup", facts, scope, style),
    pairLines(applied ? "Merged" : "Confident", merges, merges.length, style),
    pairLines("Doubtful: for you to judge", doubtful, doubtfulCount, style),
    nextSteps(
      [
        merge &&
          !applied && ["Write the confident ones", style.command("regroup", "apply", ...filterWords(scope.filters))],
        merge && applied && ["Undo one", style.command("curate", "remove", merge.source)],
        doubt && ["If the first is one problem", style.command("curate", "merge", doubt.source, doubt.target)],
      ],
      style,
    ),
  );
}

export function similarView(
  { recurrenceKey, similar }: { recurrenceKey: string; similar: GroupSummary[] },
  style: Style,
): string {
  const [best] = similar;
  if (!best) return `No group of its project looks like ${recurrenceKey}.`;
  return lines(
    groupTable(similar, style),
    nextSteps([["Merge", style.command("curate", "merge", recurrenceKey, best.recurrenceKey)]], style),
  );
}

function pairLines(title: string, pairs: readonly Join[], total: number, style: Style): string[] {
  if (pairs.length === 0) return [];
  const { paint } = style;
  const rows = pairs
    .slice(0, PAIRS_SHOWN)
    .flatMap(({ source, target, score, terms }) => [
      `${score.toFixed(2)}  ${source}`,
      `   →  ${paint("accent", target)}  ${paint("dim", terms.join(", "))}`,
    ]);
  return ["", paint("bold", title), ...rows, more(total, PAIRS_SHOWN, style) || []].flat();
}
