// Gathers what the HTML report shows, from the store and from the logs.
import type { Filters, StateFilter } from "../../ledger/filters.ts";
import { reportedFixes, reportOf } from "../../ledger/report.ts";
import { withoutHome } from "../../membrane/home.ts";
import { homeOf } from "../../support/paths.ts";
import { type ReportData, reportPage } from "../../views/report/page.ts";
import type { Context } from "../action.ts";
import { findingPasses, knownLogPaths, scanLogs } from "../findings.ts";
import { filterOf, readNarrowed } from "../params.ts";

/** A browser still opens a page of this size in a moment. */
const MAX_ROWS = 2000;

export async function htmlReport(
  filters: Filters,
  state: StateFilter,
  rows: number,
  context: Context,
): Promise<string> {
  const { since, project } = filters;
  const limit = Math.min(rows, MAX_ROWS);
  // The scan comes first, since it also brings the verdicts up to date.
  const request = { paths: await knownLogPaths(context), since, project };
  const { findings, sessions, unreadableFiles } = await scanLogs(request, Number.POSITIVE_INFINITY, context);
  const inState = findings.filter((finding) => state === "all" || state === (finding.state ?? "new"));
  const data = await readNarrowed(filters, context, async (selection): Promise<ReportData> => {
    const { ledger, groups } = selection;
    const keys = new Set<string | undefined>(groups.map(({ key }) => key));
    // The groups that `outcomes` judges: a fix that holds has no recent vent, so `since` must not hide it.
    const judged = filterOf({ ...filters, since: undefined }, context).groups(ledger.groups);
    return {
      ...(await reportOf(selection, state, limit)),
      fixes: await reportedFixes(filterOf({ project }, context).narrowed(judged), ledger, state),
      groupedFindings: inState.filter(({ recurrenceKey }) => keys.has(recurrenceKey)),
      otherFindings: inState.filter((finding) => !keys.has(finding.recurrenceKey) && findingPasses(finding, filters)),
      sessions,
      unreadableFiles,
      limit,
    };
  });
  return reportPage(withoutHome(data, homeOf(context.env)));
}
