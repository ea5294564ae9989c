import type { ReviewEvent } from "../model/events.ts";
import { sightingsOf } from "../model/vent-record.ts";
import { type Category, type ReviewState, SEVERITIES, type Severity, SOURCES } from "../model/vocabulary.ts";
import { unique } from "../support/collections.ts";
import { localDay, timeOf } from "../support/time.ts";
import type { AmendedVent } from "./amended-vent.ts";
import { type Fix, type Flag, fixesOf, flagOf, isClosed } from "./flags.ts";
import { covers } from "./projects.ts";
import { shortIdOf, titleFrom } from "./titles.ts";

type Vent = AmendedVent & { group: Group | undefined };

/** What people decided about a group. */
export interface GroupDecisions {
  /** The changes of state that were not taken back; the last is in force. */
  reviews: readonly ReviewEvent[];
  title?: string;
  /** When fixes failed, by their ids, as later events and receipts have it. */
  regressions: ReadonlyMap<string, string>;
}

interface Status {
  state: ReviewState;
  flag?: Flag;
}

const UNDECIDED: Status = { state: "new" };

/** By its highest severity, from low to critical: how many vents make a group worth a person's look. */
const CANDIDATE_COUNTS = [Number.POSITIVE_INFINITY, 3, 2, 1];
/** From this size on, times and sessions are updated as vents arrive. Working them out during a sort would block. */
const LARGE_GROUP = 256;

/** The vents that share a resolved key. Totals are kept as vents arrive; the rest is worked out when asked for. */
export class Group {
  readonly key: string;
  count = 1;
  /** Its highest severity, as an index into `SEVERITIES`. */
  rank: number;
  minutes: number;
  firstPosition: number;
  /** The logged failures and sessions that promoted findings add, beyond their own vents. */
  private moreTimes = 0;
  private moreSessions = 0;
  private firstSighting: string | undefined = undefined;
  /** The group that this one is a filtered part of, or itself. State, flag and fixes come from the whole. */
  private readonly whole: Group;
  private decisions: GroupDecisions | undefined = undefined;
  private loggedFailure: number | undefined = undefined;
  private knownStatus: Status | undefined = undefined;
  private readonly members: Vent[];
  private first: Vent;
  private last: Vent;
  /** The time of `last`, kept here because every ordering reads it. NaN until the times have been compared. */
  private knownLastTime = Number.NaN;
  private isInOrder = true;
  private knownFacets: Facets | undefined = undefined;
  private sessionIds: Set<string | number> | undefined = undefined;

  constructor(key: string, vent: Vent, whole?: Group) {
    this.key = key;
    this.whole = whole ?? this;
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
    this.knownStatus = undefined;
    if (this.count === LARGE_GROUP) this.timed().knownSessions();
  }

  decide(decisions: GroupDecisions | undefined): void {
    this.decisions = decisions;
    this.knownStatus = undefined;
  }

  get shortId(): string {
    return shortIdOf(this.key);
  }

  /** Redacted. The first vent tends to state the problem, and later ones to say "again". */
  get title(): string {
    return this.whole.decisions?.title ?? titleFrom(this.earliest.redactedSummary);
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

  /** As stored, so not yet redacted. */
  get firstSeen(): unknown {
    const { firstSighting, earliest } = this;
    return firstSighting && timeOf(firstSighting) < earliest.time ? firstSighting : earliest.fields.createdAt;
  }

  /** Its vents, plus the logged failures behind promoted findings. */
  get timesHit(): number {
    return this.count + this.moreTimes;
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

  /** The change of state in force. */
  get review(): ReviewEvent | undefined {
    return this.whole.decisions?.reviews.at(-1);
  }

  /** A closed group is new again once it has a vent from a project that its decision does not cover. */
  get state(): ReviewState {
    return this.whole.status().state;
  }

  get flag(): Flag | undefined {
    return this.whole.status().flag;
  }

  get isOpen(): boolean {
    const { state, flag } = this.whole.status();
    return !isClosed(state) || flag !== undefined;
  }

  /** The projects with vents here that the decision which closed the group does not cover. */
  get uncoveredProjects(): string[] {
    const { review, whole } = this;
    if (!review?.projects || !isClosed(review.state)) return [];
    return unique(whole.members.map(({ project }) => project)).filter((project) => !covers(review, project));
  }

  /** Every time that it was resolved, oldest first. */
  get fixes(): Fix[] {
    const { decisions } = this.whole;
    return decisions ? fixesOf(decisions.reviews, this.whole, decisions.regressions) : [];
  }

  /** Epoch milliseconds of the first failure in logs after its fix. It counts as a later vent would. */
  get loggedFailureAt(): number | undefined {
    return this.whole.loggedFailure;
  }

  set loggedFailureAt(time: number | undefined) {
    this.whole.loggedFailure = time;
    this.whole.knownStatus = undefined;
  }

  private status(): Status {
    const { review } = this;
    if (!review) return UNDECIDED;
    if (!this.knownStatus) {
      const flag = flagOf(review, this);
      this.knownStatus = !flag && this.uncoveredProjects.length > 0 ? UNDECIDED : { state: review.state, flag };
    }
    return this.knownStatus;
  }

  private noteSightings({ fields }: Vent): void {
    const sightings = sightingsOf(fields);
    if (!sightings) return;
    this.moreTimes += sightings.times - 1;
    this.moreSessions += sightings.sessions - 1;
    const { firstSeen } = sightings;
    if (firstSeen && (!this.firstSighting || firstSeen < this.firstSighting)) this.firstSighting = firstSeen;
  }

  private knownSessions(): Set<string | number> {
    this.sessionIds ??= new Set(this.members.map(sessionOf));
    return this.sessionIds;
  }

  /** This group, with its first and last vent worked out. */
  private timed(): this {
    if (Number.isNaN(this.knownLastTime)) for (const vent of this.members) this.noteTime(vent);
    return this;
  }

  /** Of vents with the same time, the one earlier in the file is taken, both as the first and as the last. */
  private noteTime(vent: Vent): void {
    if ((vent.time - this.first.time || vent.position - this.first.position) < 0) this.first = vent;
    if ((vent.time - this.last.time || this.last.position - vent.position) > 0) this.last = vent;
    this.knownLastTime = this.last.time;
  }
}

/** Vents that name no session count as one a day. Another tool's notes count singly, since many have no true date. */
export function sessionOf({ session, time, fields, context }: Vent): string | number {
  return session ?? (context.source === SOURCES.import ? fields.id : localDay(time));
}

/** The names that occur among some vents. */
export class Facets {
  readonly categories = new Set<Category>();
  readonly tags = new Set<string>();
  readonly tools = new Set<string>();
  readonly packages = new Set<string>();
  readonly projects = new Set<string>();
  /** `undefined` stands for the store's own user. */
  readonly authors = new Set<unknown>();

  add({ category, tags, tool, packageName, project, context }: Vent): void {
    this.authors.add(context.author);
    this.categories.add(category);
    for (const tag of tags) this.tags.add(tag);
    if (tool) this.tools.add(tool);
    if (packageName) this.packages.add(packageName);
    if (project) this.projects.add(project);
  }
}
