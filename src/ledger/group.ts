import type { ReviewEvent } from "../model/events.ts";
import { sightingsOf } from "../model/vent-record.ts";
import type { Category } from "../model/vocabulary.ts";
import { type ReviewState, SEVERITIES, SEVERITY_RANK, type Severity } from "../model/vocabulary.ts";
import { getOrCreate } from "../support/collections.ts";
import { DAY, timeOf } from "../support/time.ts";
import type { Vent } from "./vent.ts";

/** By its highest severity, from low to critical: how many vents make a group worth a person's look. */
const CANDIDATE_COUNTS = [Number.POSITIVE_INFINITY, 3, 2, 1];
/** From this size on, what orderings read is worked out as vents arrive: a sort cannot pause to do it. */
const KEPT_UP_FROM = 256;

/** The vents that share a resolved key. Totals are kept as vents arrive; the rest is worked out when asked for. */
export class Group {
  readonly key: string;
  count = 1;
  rank: number;
  minutes: number;
  firstPosition: number;
  /** What promoted findings stand for, beyond their own vents. */
  moreTimes = 0;
  private moreSessions = 0;
  review: ReviewEvent | undefined = undefined;
  private readonly members: Vent[];
  private first: Vent;
  private last: Vent;
  /** The time of `last`, kept here because every ordering reads it. NaN until the times have been compared. */
  private knownLastTime = Number.NaN;
  private isInOrder = true;
  private knownFacets: Facets | undefined = undefined;
  private sessionIds: Set<string | number> | undefined = undefined;

  constructor(key: string, vent: Vent) {
    this.key = key;
    this.members = [vent];
    this.rank = vent.rank;
    this.minutes = vent.minutes;
    this.first = vent;
    this.last = vent;
    this.firstPosition = vent.position;
    this.noteSightings(vent);
  }

  add(vent: Vent): void {
    if (vent.position < (this.members[this.count - 1] as Vent).position) this.isInOrder = false;
    this.count = this.members.push(vent);
    this.rank = Math.max(this.rank, vent.rank);
    this.minutes += vent.minutes;
    this.firstPosition = Math.min(this.firstPosition, vent.position);
    if (!Number.isNaN(this.knownLastTime)) this.noteTime(vent);
    this.noteSightings(vent);
    this.sessionIds?.add(sessionOf(vent));
    this.knownFacets?.add(vent);
    if (this.count === KEPT_UP_FROM) this.timed().knownSessions();
  }

  /** In file order. */
  get vents(): readonly Vent[] {
    if (!this.isInOrder) this.members.sort((a, b) => a.position - b.position);
    this.isInOrder = true;
    return this.members;
  }

  get lastTime(): number {
    return Number.isNaN(this.knownLastTime) ? this.timed().knownLastTime : this.knownLastTime;
  }

  get earliest(): Vent {
    return this.timed().first;
  }

  get latest(): Vent {
    return this.timed().last;
  }

  get maxSeverity(): Severity {
    return SEVERITIES[this.rank] as Severity;
  }

  get isCandidate(): boolean {
    return this.count >= (CANDIDATE_COUNTS[this.rank] as number);
  }

  get sessions(): number {
    return (this.count === 1 ? 1 : this.knownSessions().size) + this.moreSessions;
  }

  get facets(): Facets {
    if (!this.knownFacets) {
      this.knownFacets = new Facets();
      for (const vent of this.members) this.knownFacets.add(vent);
    }
    return this.knownFacets;
  }

  get state(): ReviewState {
    return this.review?.state ?? "new";
  }

  get flag(): Flag | undefined {
    return this.review && flagOf(this.review, this);
  }

  get isOpen(): boolean {
    return (this.state !== "dismissed" && this.state !== "resolved") || this.flag !== undefined;
  }

  private noteSightings({ fields }: Vent): void {
    const sightings = sightingsOf(fields);
    if (!sightings) return;
    this.moreTimes += sightings.times - 1;
    this.moreSessions += sightings.sessions - 1;
  }

  private knownSessions(): Set<string | number> {
    this.sessionIds ??= new Set(this.members.map(sessionOf));
    return this.sessionIds;
  }

  private timed(): this {
    if (Number.isNaN(this.knownLastTime)) for (const vent of this.members) this.noteTime(vent);
    return this;
  }

  private noteTime(vent: Vent): void {
    if ((vent.time - this.first.time || vent.position - this.first.position) < 0) this.first = vent;
    if ((vent.time - this.last.time || this.last.position - vent.position) > 0) this.last = vent;
    this.knownLastTime = this.last.time;
  }
}

/** Vents that name no session count as one session a day. */
function sessionOf({ session, time }: Vent): string | number {
  return session ?? Math.floor(time / DAY);
}

/** The names that occur among some vents. */
export class Facets {
  readonly categories = new Set<Category>();
  readonly tags = new Set<string>();
  readonly tools = new Set<string>();
  readonly packages = new Set<string>();
  readonly projects = new Set<string>();

  add({ category, tags, tool, packageName, project }: Vent): void {
    this.categories.add(category);
    for (const tag of tags) this.tags.add(tag);
    if (tool) this.tools.add(tool);
    if (packageName) this.packages.add(packageName);
    if (project) this.projects.add(project);
  }
}

export type Flag = "regressed" | "escalating";

const MIN_VENTS_TO_ESCALATE = 3;

/** Every ranking asks for every closed group's flag, so an event's time is parsed once. */
const decisionTimes = new WeakMap<ReviewEvent, number>();

/** Whether vents since `review` have reopened a group that it closed. */
export function flagOf(review: ReviewEvent, group: { lastTime: number; vents: readonly Vent[] }): Flag | undefined {
  if (review.state !== "resolved" && review.state !== "dismissed") return undefined;
  const decidedAt = getOrCreate(decisionTimes, review, () => timeOf(review.createdAt));
  if (group.lastTime <= decidedAt) return undefined;
  if (review.state === "resolved") return "regressed";
  return hasOutgrown(review, decidedAt, group.vents) ? "escalating" : undefined;
}

/** The original tool's events do not say how the group stood, so for them the earlier vents tell. */
function hasOutgrown(review: ReviewEvent, decidedAt: number, vents: readonly Vent[]): boolean {
  const before = { count: 0, rank: -1 };
  const after = { count: 0, rank: -1 };
  for (const { time, rank } of vents) {
    const side = time > decidedAt ? after : before;
    side.count++;
    side.rank = Math.max(side.rank, rank);
  }
  const rankThen = review.maxSeverity ? SEVERITY_RANK[review.maxSeverity] : before.rank;
  const countThen = review.recordCount ?? before.count;
  return (rankThen >= 0 && after.rank > rankThen) || after.count >= Math.max(MIN_VENTS_TO_ESCALATE, countThen);
}
