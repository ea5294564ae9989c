import type { ReviewEvent } from "../membrane/events.ts";
import { type Category, type ReviewState, SEVERITIES, SEVERITY_RANK, type Severity } from "../membrane/vocabulary.ts";
import { DAY, timeOf } from "../support/time.ts";
import type { Vent } from "./vent.ts";

export type Flag = "regressed" | "escalating";

/** How many vents of each highest severity make a group worth a person's look. */
const CANDIDATE_COUNT: Record<Severity, number> = { low: Number.POSITIVE_INFINITY, medium: 3, high: 2, critical: 1 };
const MIN_VENTS_TO_ESCALATE = 3;

class Facets {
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

/** The vents that share a resolved key. Totals are kept as vents arrive; the rest is worked out when asked for. */
export class Group {
  readonly key: string;
  count = 1;
  rank: number;
  minutes: number;
  earliest: Vent;
  latest: Vent;
  /** The latest vent's time, kept here because every ordering reads it. */
  lastTime: number;
  firstPosition: number;
  review: ReviewEvent | undefined = undefined;
  private readonly members: Vent[];
  private isInOrder = true;
  private knownFacets: Facets | undefined = undefined;
  private sessionIds: Set<string | number> | undefined = undefined;

  constructor(key: string, vent: Vent) {
    this.key = key;
    this.members = [vent];
    this.rank = vent.rank;
    this.minutes = vent.minutes;
    this.earliest = vent;
    this.latest = vent;
    this.lastTime = vent.time;
    this.firstPosition = vent.position;
  }

  add(vent: Vent): void {
    if (vent.position < (this.members[this.count - 1] as Vent).position) this.isInOrder = false;
    this.count = this.members.push(vent);
    this.rank = Math.max(this.rank, vent.rank);
    this.minutes += vent.minutes;
    this.firstPosition = Math.min(this.firstPosition, vent.position);
    if ((vent.time - this.earliest.time || vent.position - this.earliest.position) < 0) this.earliest = vent;
    if ((vent.time - this.lastTime || this.latest.position - vent.position) > 0) this.latest = vent;
    this.lastTime = this.latest.time;
    this.sessionIds?.add(sessionOf(vent));
    this.knownFacets?.add(vent);
  }

  /** In file order. */
  get vents(): readonly Vent[] {
    if (!this.isInOrder) this.members.sort((a, b) => a.position - b.position);
    this.isInOrder = true;
    return this.members;
  }

  get maxSeverity(): Severity {
    return SEVERITIES[this.rank] as Severity;
  }

  get isCandidate(): boolean {
    return this.count >= CANDIDATE_COUNT[this.maxSeverity];
  }

  get sessions(): number {
    if (this.count === 1) return 1;
    this.sessionIds ??= new Set(this.members.map(sessionOf));
    return this.sessionIds.size;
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
    const { review } = this;
    if (review?.state !== "resolved" && review?.state !== "dismissed") return undefined;
    const decidedAt = timeOf(review.createdAt);
    if (this.lastTime <= decidedAt) return undefined;
    if (review.state === "resolved") return "regressed";
    return this.hasOutgrown(review, decidedAt) ? "escalating" : undefined;
  }

  get isOpen(): boolean {
    return (this.state !== "dismissed" && this.state !== "resolved") || this.flag !== undefined;
  }

  /** The original tool's events do not say how the group stood, so for them the earlier vents tell. */
  private hasOutgrown(review: ReviewEvent, decidedAt: number): boolean {
    const before = { count: 0, rank: -1 };
    const after = { count: 0, rank: -1 };
    for (const { time, rank } of this.members) {
      const side = time > decidedAt ? after : before;
      side.count++;
      side.rank = Math.max(side.rank, rank);
    }
    const rankThen = review.maxSeverity ? SEVERITY_RANK[review.maxSeverity] : before.rank;
    const countThen = review.recordCount ?? before.count;
    return (rankThen >= 0 && after.rank > rankThen) || after.count >= Math.max(MIN_VENTS_TO_ESCALATE, countThen);
  }
}

/** Vents that name no session count as one session a day. */
function sessionOf({ session, time }: Vent): string | number {
  return session ?? Math.floor(time / DAY);
}
