import type { GroupSummary } from "../ledger/describe.ts";
import { filterWords } from "../ledger/filters.ts";
import type { Proposal } from "../ledger/regrouping.ts";
import type { Scope } from "../ledger/selection.ts";
import { shortIdOf } from "../ledger/titles.ts";
import { counted, number } from "./format.ts";
import { groupTable } from "./group-table.ts";
import { emptyState, heading, lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
import { type Cell, table } from "./table.ts";

const PAIRS_SHOWN = 15;

interface Regrouping {
  merges: Proposal[];
  /** The likeliest of `doubtfulCount`. */
  doubtful: Proposal[];
  doubtfulCount: number;
  applied: boolean;
  scope: Scope;
}

export function regroupView({ merges, doubtful, doubtfulCount, applied, scope }: Regrouping, style: Style): string {
  if (merges.length + doubtful.length === 0) {
    return emptyState({ ...scope, hasFilters: false }, "No groups look alike.", style);
  }
  const facts = [
    `${counted(merges.length, "merge")} ${applied ? "written locally" : "proposed"}`,
    `${number(doubtfulCount)} doubtful`,
  ];
  const idsOf = ({ source, target }: Proposal): [string, string] => [shortIdOf(source), shortIdOf(target)];
  const merge = merges[0] && idsOf(merges[0]);
  const doubt = doubtful[0] && idsOf(doubtful[0]);
  const regressions = doubtful.filter(({ isRegression }) => isRegression);
  const { command } = style;
  return lines(
    heading("Regroup", facts, scope, style),
    pairLines(applied ? "Merged" : "Confident", merges, merges.length, style),
    pairLines("Possible regressions: the second of each is resolved", regressions, regressions.length, style),
    pairLines(
      "Doubtful: for you to judge",
      doubtful.slice(regressions.length),
      doubtfulCount - regressions.length,
      style,
    ),
    nextSteps(
      [
        merge && !applied && ["Write the confident ones", command("regroup", "apply", ...filterWords(scope.filters))],
        merge && applied && ["Undo one", command("curate", "remove", merge[0])],
        doubt && ["If the first is one problem", command("curate", "merge", ...doubt)],
        doubt && ["If it is two", command("curate", "apart", ...doubt)],
        doubt && ["Answer each, with key c", style.personCommand("inbox")],
      ],
      style,
    ),
  );
}

interface SimilarGroups extends Pick<GroupSummary, "recurrenceKey" | "reviewState"> {
  similar: GroupSummary[];
}

export function similarView({ recurrenceKey, reviewState, similar }: SimilarGroups, style: Style): string {
  const [best] = similar;
  const id = shortIdOf(recurrenceKey);
  if (!best) return `No group of its project looks like ${id}.`;
  // A merge keeps only its target's decisions.
  const ids = reviewState !== "new" && best.reviewState === "new" ? [best.shortId, id] : [id, best.shortId];
  return lines(groupTable(similar, style), nextSteps([["Merge", style.command("curate", "merge", ...ids)]], style));
}

function pairLines(title: string, pairs: readonly Proposal[], total: number, style: Style): string[] {
  if (pairs.length === 0) return [];
  const rows = pairs.slice(0, PAIRS_SHOWN).flatMap(({ source, target, sourceTitle, targetTitle, score }): Cell[][] => [
    [{ text: score.toFixed(2), tone: "dim" }, { text: shortIdOf(source), tone: "accent" }, sourceTitle],
    [{ text: "→", tone: "dim" }, { text: shortIdOf(target), tone: "accent" }, targetTitle],
  ]);
  const shown = table([{ isNumber: true }, {}, { isText: true }], rows, style);
  return ["", style.paint("bold", title), ...shown, more(total, PAIRS_SHOWN, style) || []].flat();
}
