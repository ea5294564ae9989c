import type { Category, ReviewState } from "../model/vocabulary.ts";
import { getOrCreate, withoutUndefined } from "../support/collections.ts";
import { repoOfUrl } from "../support/git.ts";
import { DAY, HOUR, MINUTE } from "../support/time.ts";
import { Group } from "./group.ts";
import { projectName, projectOf } from "./projects.ts";
import type { Vent } from "./vent.ts";

export interface Filters {
  category?: Category;
  tool?: string;
  packageName?: string;
  tags?: string[];
  /** A folder's name, or a path such as `.`. */
  project?: string;
  since?: string;
}

export type StateFilter = ReviewState | "all" | "active" | "reviewed";

type Test = (vent: Vent) => boolean;

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, mo: 30 * DAY, y: 365 * DAY };

/** Epoch milliseconds for an age such as `7d`, or for a date with the year first. A bare date is local midnight. */
export function sinceTime(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d{1,6})\s*([a-z]+)$/.exec(text.toLowerCase()) ?? [];
  if (Object.hasOwn(UNITS, unit)) return Date.now() - Number(amount) * (UNITS[unit] as number);
  const [, year, month, day, time] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](.+))?$/i.exec(text) ?? [];
  if (!month || !day || new Date(Number(year), Number(month) - 1, Number(day)).getDate() !== Number(day)) {
    return undefined;
  }
  const parsed = Date.parse(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}T${time ?? "00:00"}`);
  return Number.isNaN(parsed) ? undefined : parsed;
}

export function hasState(group: Group, filter: StateFilter): boolean {
  if (filter === "all") return true;
  if (filter === "active") return group.isOpen;
  return filter === "reviewed" ? group.state !== "new" : group.state === filter;
}

/** The filters of one request, ready to apply. */
export class VentFilter {
  readonly filters: Filters;
  private readonly tests: Test[] = [];
  private readonly isRecent: Test | undefined;

  constructor({ category, tool, packageName, tags, project, since }: Filters, resolvePath: (path: string) => string) {
    this.filters = withoutUndefined({ category, tool, packageName, tags, project, since });
    const start = since === undefined ? undefined : sinceTime(since);
    this.isRecent = start === undefined ? undefined : (vent) => vent.time >= start;
    if (this.isRecent) this.tests.push(this.isRecent);
    if (category) this.tests.push((vent) => vent.category === category);
    const isProject = project && projectTest(project, resolvePath);
    if (isProject) this.tests.push((vent) => isProject(vent.project) || isProject(vent.context.project));
    if (tool) this.tests.push((vent) => vent.tool === tool);
    if (packageName) this.tests.push((vent) => vent.packageName === packageName);
    for (const tag of tags ?? []) this.tests.push((vent) => vent.tags.includes(tag));
  }

  get isEmpty(): boolean {
    return this.tests.length === 0;
  }

  passes(vent: Vent): boolean {
    return !vent.isRetracted && this.tests.every((test) => test(vent));
  }

  /** A group passes when each filter holds for some vent of it, not always the same one. */
  groups(groups: readonly Group[]): readonly Group[] {
    // A fix that the logs show to have failed passes `since`, however old its vents are.
    const holds = (test: Test, group: Group): boolean =>
      group.vents.some(test) || (test === this.isRecent && group.flag === "regressed" && !!group.loggedFailureAt);
    return this.isEmpty ? groups : groups.filter((group) => this.tests.every((test) => holds(test, group)));
  }

  /** The groups cut down to the vents that pass, for output that must hold nothing else. States and flags stay whole. */
  narrowed(groups: readonly Group[]): readonly Group[] {
    if (this.isEmpty) return groups;
    return groups.flatMap((whole) => {
      const [first, ...rest] = whole.vents.filter((vent) => this.passes(vent));
      if (!first) return [];
      const part = new Group(whole.key, first, whole);
      for (const vent of rest) part.add(vent);
      return part;
    });
  }
}

/** Whether a project is the one that `project=` names: by path, by repository such as `acme/shop`, or by name. */
export function projectTest(wanted: string, resolvePath: (path: string) => string): (project: unknown) => boolean {
  const folded = (text: string): string => text.normalize("NFC").toLowerCase();
  const isPath = isProjectPath(wanted);
  const atPath = isPath ? projectOf(resolvePath(wanted)) : undefined;
  const name = repoOfUrl(wanted) ?? folded(wanted);
  const isWanted = (project: string): boolean =>
    isPath
      ? project === atPath || project === wanted || `/${project}`.endsWith(`/${name}`)
      : folded(projectName(project)) === name;
  const answers = new Map<string, boolean>();
  return (project) => typeof project === "string" && getOrCreate(answers, project, isWanted);
}

/** Whether the value of `project=` may be a path, as opposed to a bare name. */
export function isProjectPath(value: string): boolean {
  return /^\.\.?$|[\\/]/.test(value);
}

export function filterWords({ category, tool, packageName, tags, project, since }: Filters): string[] {
  const named = { category, tool, package: packageName, tag: tags?.join(","), project, since };
  return Object.entries(named).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
}
