// The actions that sum up many groups at once.
import { Object as Params } from "sinclair-typebox";
import { reviewItem } from "../../ledger/describe.ts";
import { projectName } from "../../ledger/projects.ts";
import {
  type Bucket,
  bucketsOf,
  candidateCount,
  perState,
  type Selection,
  summaryOf,
  tally,
  ventCount,
} from "../../ledger/selection.ts";
import { verdictOf } from "../../ledger/verdicts.ts";
import { SEVERITIES } from "../../model/vocabulary.ts";
import { countOf } from "../../support/collections.ts";
import { compareView, facetsView, outcomesView, summaryView } from "../../views/overviews.ts";
import { type Context, defineAction } from "../action.ts";
import { refreshVerdicts } from "../findings.ts";
import { filterOf, filters, limit, readNarrowed, readSelection, stateFilter } from "../params.ts";

export const summary = defineAction({
  usage: "summary [limit]",
  about: "All groups, candidate incidents first",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 20, ...filters }, context) =>
    readSelection(filters, context, async ({ groups, scope }) => ({ summary: await summaryOf(groups, limit), scope })),
  view: summaryView,
});

export const outcomes = defineAction({
  usage: "outcomes [reviewState] [limit]",
  about: "Groups by state, and whether each fix has held",
  section: "Look",
  role: "agent",
  params: Params({ reviewState: stateFilter, limit, ...filters }),
  async run({ reviewState = "all", limit = 5, ...filters }, context) {
    await refreshVerdicts(context);
    return readSelection(filters, context, async (selected) => {
      const selection = withQuietFixes(selected, context);
      const buckets = (await bucketsOf(selection, limit)).map((each) => withWorkarounds(each, selection, limit));
      return {
        reviewOutcomes: {
          ...selection.scope,
          stateFilter: reviewState,
          counts: perState(selection.groups, (groups) => groups.length),
          limitPerBucket: limit,
          buckets: buckets.filter(({ state }) => reviewState === "all" || state === reviewState),
        },
      };
    });
  },
  view: outcomesView,
});

/** An open group has an outcome too once its workaround has a verdict, so it is listed wherever it ranks. */
function withWorkarounds(bucket: Bucket, { groups, ledger }: Selection, limit: number): Bucket {
  const listed = new Set(bucket.items.map(({ recurrenceKey }) => recurrenceKey));
  const judged = groups.filter(
    (group) => group.state === bucket.state && !listed.has(group.key) && verdictOf(group, ledger)?.of === "workaround",
  );
  return { ...bucket, items: [...bucket.items, ...judged.slice(0, limit).map((group) => reviewItem(group, ledger))] };
}

/** A fix that holds has no recent vent, so `since=` alone would leave only the fixes that failed. */
function withQuietFixes(selection: Selection, context: Context): Selection {
  const { since, ...others } = selection.filter.filters;
  if (since === undefined) return selection;
  const { ledger, scope } = selection;
  const recent = new Set(selection.groups);
  const groups = filterOf(others, context)
    .groups(ledger.groups)
    .filter((group) => recent.has(group) || verdictOf(group, ledger));
  return { ...selection, groups, scope: { ...scope, matchingGroupCount: groups.length } };
}

export const compare = defineAction({
  usage: "compare [limit]",
  about: "Totals for each state, side by side",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 5, ...filters }, context) =>
    readSelection(filters, context, async (selection) => ({
      reviewComparison: {
        ...selection.scope,
        limitPerState: limit,
        totals: perState(selection.groups, (groups) => ({
          groups: groups.length,
          records: ventCount(groups),
          candidateIncidents: candidateCount(groups),
          criticalGroups: countOf(groups, (group) => group.maxSeverity === "critical"),
        })),
        buckets: await bucketsOf(selection, limit),
      },
    })),
  view: compareView,
});

export const facets = defineAction({
  usage: "facets [limit]",
  about: "Counts by category, severity, tag, tool, package and project",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 10, ...filters }, context) =>
    readNarrowed(filters, context, async ({ groups, scope }) => {
      const vents = groups.flatMap((group) => group.vents);
      return {
        scope,
        projects: await tally(vents, limit, (vent) => [projectName(vent.project)]),
        facets: {
          totalRecords: vents.length,
          groupCount: groups.length,
          records: {
            categories: await tally(vents, limit, (vent) => [vent.category]),
            severities: await tally(vents, limit, (vent) => [SEVERITIES[vent.rank]]),
            tags: await tally(vents, limit, (vent) => vent.tags),
            tools: await tally(vents, limit, (vent) => [vent.tool]),
            packages: await tally(vents, limit, (vent) => [vent.packageName]),
          },
          groups: {
            reviewStates: await tally(groups, limit, (group) => [group.state]),
            categories: await tally(groups, limit, ({ vents }) => new Set(vents.map((vent) => vent.category))),
            tags: await tally(groups, limit, ({ vents }) => new Set(vents.flatMap((vent) => vent.tags))),
            tools: await tally(groups, limit, ({ vents }) => new Set(vents.map((vent) => vent.tool))),
            packages: await tally(groups, limit, ({ vents }) => new Set(vents.map((vent) => vent.packageName))),
          },
        },
      };
    }),
  view: facetsView,
});
