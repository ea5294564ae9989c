// What the HTML report says of the store: its groups in full, how each fix has done, and vents over time.
import type { VentRecord } from "../model/vent-record.ts";
import { SEVERITIES } from "../model/vocabulary.ts";
import { countOf, getOrCreate, unique } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { DAY, isoTime, localDay } from "../support/time.ts";
import { type ReviewItem, reviewItem } from "./describe.ts";
import { detailOf, type GroupDetail } from "./detail.ts";
import { hasState, type StateFilter } from "./filters.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { covers } from "./projects.ts";
import { topGroups } from "./ranking.ts";
import type { Scope, Selection } from "./selection.ts";
import type { Vent } from "./vent.ts";
import { verdictOf } from "./verdicts.ts";

export interface Report {
  scope: Scope;
  stateFilter: StateFilter;
  /** Of every group that passes the filters, listed or not. */
  totals: Record<"vents" | "groups" | "open" | "minutesLost", number>;
  /** Lines of the store that could not be read. */
  skippedLines: number;
  timeline: Timeline;
  /** Open groups first, then by cost. */
  groups: ReportedGroup[];
}

export interface ReportedGroup extends Omit<GroupDetail, "samples"> {
  /** Newest first. `count` is how many vents say just the same. */
  samples: { vent: VentRecord; count: number }[];
  /** The lengths of the lists before they were cut. */
  totals: Record<"samples" | "history" | "joins", number>;
}

export interface Timeline {
  daysPerBar: number;
  /** Oldest first. `date` is a local one, and `bySeverity` runs from low to critical. */
  bars: { date: string; bySeverity: number[] }[];
}

export interface ReportedFix {
  group: ReviewItem;
  /** Its vents on each side of the fix. Absent when it has only the logs to go by. */
  vents?: Record<"before" | "since", { count: number; milliseconds: number }>;
}

const MAX_BARS = 45;
const BAR_DAYS = [1, 7, 30, 365];
const MAX_SAMPLES = 10;

export async function reportOf(selection: Selection, stateFilter: StateFilter, limit: number): Promise<Report> {
  const { ledger, scope } = selection;
  const groups = selection.groups.filter((group) => hasState(group, stateFilter));
  const vents = groups.flatMap((group) => group.vents);
  const open = await topGroups(groups, (group) => group.isOpen, { limit });
  const closed = await topGroups(groups, (group) => !group.isOpen, { limit });
  return {
    scope,
    stateFilter,
    totals: {
      vents: vents.length,
      groups: groups.length,
      open: open.total,
      minutesLost: groups.reduce((sum, group) => sum + group.minutes, 0),
    },
    skippedLines: ledger.store.skippedLines,
    timeline: await timelineOf(vents),
    groups: await mapYielding([...open.page, ...closed.page].slice(0, limit), (group) => reportedGroup(group, ledger)),
  };
}

/** The groups that have a verdict, or a fix that once failed. */
export function reportedFixes(
  groups: readonly Group[],
  ledger: Ledger,
  stateFilter: StateFilter,
): Promise<ReportedFix[]> {
  const isJudged = (group: Group): boolean =>
    verdictOf(group, ledger) !== undefined || group.fixes.some(({ regressedAt }) => regressedAt);
  return mapYielding(
    groups.filter((group) => isJudged(group) && hasState(group, stateFilter)),
    (group) => ({ group: reviewItem(group, ledger), vents: ventsAroundFix(ledger.groupOf(group.key) ?? group) }),
  );
}

function reportedGroup(group: Group, ledger: Ledger): ReportedGroup {
  const wordings = new Map<string, { vent: Vent; count: number }>();
  for (const vent of group.vents.toSorted((a, b) => b.time - a.time || b.position - a.position)) {
    const { summary, evidence, expected, actual, reproduction, frustration, workaround } = vent.fields;
    const wording = JSON.stringify([summary, evidence, expected, actual, reproduction, frustration, workaround]);
    getOrCreate(wordings, wording, () => ({ vent, count: 0 })).count++;
  }
  const joined = unique(group.vents.map(({ key }) => key)).flatMap((key) => ledger.curation.path(key));
  return {
    ...detailOf(group, ledger, 1),
    samples: [...wordings.values()].slice(0, MAX_SAMPLES).map(({ vent, count }) => ({ vent: vent.record(), count })),
    totals: {
      samples: wordings.size,
      history: ledger.decisions.history(group.key).length,
      joins: unique(joined).length,
    },
  };
}

function ventsAroundFix(group: Group): ReportedFix["vents"] {
  const fix = group.fixes.at(-1);
  if (!fix) return undefined;
  // A promoted finding's vent stands for failures that the logs count.
  const times = group.vents.flatMap(({ fields, project, time }) =>
    !fields.sightings && time > 0 && covers(fix, project) ? time : [],
  );
  if (times.length === 0) return undefined;
  const before = countOf(times, (time) => time <= fix.time);
  const first = times.reduce((earliest, time) => Math.min(earliest, time), fix.time);
  return {
    before: { count: before, milliseconds: fix.time - first },
    since: { count: times.length - before, milliseconds: Date.now() - fix.time },
  };
}

async function timelineOf(vents: readonly Vent[]): Promise<Timeline> {
  const byDay = new Map<number, number[]>();
  const zeros = (): number[] => SEVERITIES.map(() => 0);
  await forEachYielding(vents, ({ time, rank }) => {
    if (time <= 0) return;
    const counts = getOrCreate(byDay, localDay(time), zeros);
    counts[rank] = (counts[rank] ?? 0) + 1;
  });
  const days = [...byDay.keys()].sort((a, b) => a - b);
  const [first = 0, last = -1] = [days[0], days.at(-1)];
  const length = last - first + 1;
  const daysPerBar = BAR_DAYS.find((size) => length <= size * MAX_BARS) ?? Math.ceil(length / MAX_BARS);
  const bars = Array.from({ length: Math.ceil(length / daysPerBar) }, (_, index) => ({
    date: isoTime((first + index * daysPerBar) * DAY).replace(/T.*/, ""),
    bySeverity: zeros(),
  }));
  for (const [day, counts] of byDay) {
    const bar = bars[Math.floor((day - first) / daysPerBar)] as Timeline["bars"][number];
    bar.bySeverity = bar.bySeverity.map((count, rank) => count + (counts[rank] as number));
  }
  return { daysPerBar, bars };
}
