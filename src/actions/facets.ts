import { Object as Params } from "sinclair-typebox";
import { SEVERITIES } from "../membrane/vocabulary.ts";
import { projectName } from "../recurrence/projects.ts";
import { facetsView } from "../views/overviews.ts";
import { defineAction } from "./action.ts";
import { filters, limit } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";
import { tally } from "./shared/tally.ts";

export const facets = defineAction({
  usage: "facets [limit]",
  about: "Counts by category, severity, tag, tool, package and project",
  section: "Look",
  role: "agent",
  params: Params({ limit, ...filters }),
  run: ({ limit = 10, ...filters }, context) =>
    readSelection(
      filters,
      context,
      async ({ groups, scope }) => {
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
      },
      "narrowed",
    ),
  view: facetsView,
});
