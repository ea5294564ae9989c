import { SEVERITIES } from "../model/vocabulary.ts";
import { countOf } from "../support/collections.ts";
import { mapYielding } from "../support/event-loop.ts";
import { DAY, isoTime } from "../support/time.ts";
import type { RankedItem } from "./describe.ts";
import { rankedItem } from "./describe.ts";
import type { GroupDetail } from "./detail.ts";
import { detailOf } from "./detail.ts";
import { hasState, type StateFilter } from "./filters.ts";
import type { Group } from "./group.ts";
import { projectName } from "./projects.ts";
import { topGroups } from "./ranking.ts";
import type { Count, Scope } from "./selection.ts";
import { candidateCount, type Selection, tally } from "./selection.ts";
import type { Vent } from "./vent.ts";

export interface Timeline {
  daysPerBar: number;
  /** Oldest first. `bySeverity` runs from low to critical. */
  bars: { start: string; bySeverity: number[] }[];
}

export interface Report {
  scope: Scope;
  stateFilter: StateFilter;
  totals: Record<"vents" | "groups" | "open" | "candidateIncidents" | "minutesLost" | "held" | "regressed", number>;
  timeline: Timeline;
  categories: Count[];
  tools: Count[];
  projects: Count[];
  /** Resolved groups; one with a flag has regressed. */
  fixes: RankedItem[];
  /** Open groups first, then by cost. */
  groups: GroupDetail[];
}

const MAX_BARS = 45;
const BAR_DAYS = [1, 7, 30, 365];
const FACET_ROWS = 8;
const SAMPLES = 3;

/** The data of the HTML report. `limit` cuts the lists; totals and charts cover every selected group. */
export async function reportOf(selection: Selection, stateFilter: StateFilter, limit: number): Promise<Report> {
  const { ledger, scope } = selection;
  const groups = selection.groups.filter((group) => hasState(group, stateFilter));
  const vents = groups.flatMap((group) => group.vents);
  const fixes = groups.filter(({ state }) => state === "resolved");
  const costliest = async (isWanted: (group: Group) => boolean): Promise<Group[]> =>
    (await topGroups(groups, isWanted, { limit })).page;
  const shown = [...(await costliest((group) => group.isOpen)), ...(await costliest((group) => !group.isOpen))].slice(
    0,
    limit,
  );
  return {
    scope,
    stateFilter,
    totals: {
      vents: vents.length,
      groups: groups.length,
      open: countOf(groups, (group) => group.isOpen),
      candidateIncidents: candidateCount(groups.filter((group) => group.isOpen)),
      minutesLost: groups.reduce((sum, group) => sum + group.minutes, 0),
      held: countOf(fixes, (group) => !group.flag),
      regressed: countOf(fixes, (group) => group.flag === "regressed"),
    },
    timeline: timelineOf(vents.filter(({ time }) => time > 0)),
    categories: await tally(vents, FACET_ROWS, (vent) => [vent.category]),
    tools: await tally(vents, FACET_ROWS, (vent) => [vent.tool]),
    projects: await tally(vents, FACET_ROWS, (vent) => [projectName(vent.project)]),
    fixes: await mapYielding(await costliest(({ state }) => state === "resolved"), (group) =>
      rankedItem(group, ledger, Date.now()),
    ),
    groups: await mapYielding(shown, (group) => detailOf(group, ledger, SAMPLES)),
  };
}

function timelineOf(vents: readonly Vent[]): Timeline {
  if (vents.length === 0) return { daysPerBar: 1, bars: [] };
  const first = Math.floor(vents.reduce((time, vent) => Math.min(time, vent.time), Number.POSITIVE_INFINITY) / DAY);
  const last = Math.floor(vents.reduce((time, vent) => Math.max(time, vent.time), 0) / DAY);
  const days = last - first + 1;
  const daysPerBar = BAR_DAYS.find((size) => days <= size * MAX_BARS) ?? Math.ceil(days / MAX_BARS);
  const bars = Array.from({ length: Math.ceil(days / daysPerBar) }, (_, index) => ({
    start: isoTime((first + index * daysPerBar) * DAY),
    bySeverity: SEVERITIES.map(() => 0),
  }));
  for (const { time, rank } of vents) {
    const counts = bars[Math.floor((Math.floor(time / DAY) - first) / daysPerBar)]?.bySeverity as number[];
    (counts[rank] as number)++;
  }
  return { daysPerBar, bars };
}
