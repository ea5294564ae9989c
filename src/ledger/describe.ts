// Groups as plain, redacted data: the form in which they leave the ledger.

import { ID_LIMIT, optionalName } from "../model/vent-record.ts";
import type { Category, ReviewState, Severity } from "../model/vocabulary.ts";
import { unique, withoutUndefined } from "../support/collections.ts";
import type { Fix, Flag } from "./flags.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { projectName } from "./projects.ts";
import { type Cost, costOf, trendOf } from "./ranking.ts";
import { shortIdOf } from "./titles.ts";
import { type Verdict, verdictOf } from "./verdicts.ts";

const SAMPLE_IDS = 5;

export interface GroupSummary {
  recurrenceKey: string;
  shortId: string;
  title: string;
  count: number;
  maxSeverity: Severity;
  candidateIncident: boolean;
  categories: Category[];
  tags: string[];
  tools: string[];
  packages: string[];
  projects: string[];
  firstSeen: string;
  lastSeen: string;
  latestSummary: string;
  sampleIds: string[];
  /** `count`, plus the logged failures behind promoted findings. */
  timesHit: number;
  sessions: number;
  /** How many people's stores its vents came from. */
  people: number;
  minutesLost: number;
  reviewState: ReviewState;
  flag?: Flag;
}

export interface ReviewItem extends GroupSummary {
  reviewedAt?: string;
  reviewNote?: string;
  reviewRef?: string;
  reviewEventId?: string;
  /** The first sign that the fix in force had failed. */
  regressedAt?: string;
  verdict?: Verdict;
  /** Every time that it was resolved, oldest first. */
  fixes: Fix[];
  /** It was closed in other projects, and is open because of vents from these. */
  reopenedIn?: string[];
  /** The short ids of the resolved groups that this new one resembles. */
  possibleRegressionOf?: string[];
  /** The short ids of the new groups that resemble this resolved one. */
  possiblyBackAs?: string[];
  approvedWorkaround?: string;
  decisionPosture: { state: string; priority: "human_review_candidate" | "watch"; summary: string };
}

export interface RankedItem extends ReviewItem {
  firstSummary: string;
  cost: Cost;
  trend: number[];
}

export const POSTURES: Record<ReviewState, { state: string; summary: string }> = {
  new: { state: "needs_local_review", summary: "Nobody has looked at it yet." },
  acknowledged: { state: "reviewed_retention_ready", summary: "Seen, and accepted as real." },
  dismissed: { state: "dismissed_retention_ready", summary: "Judged not worth acting on." },
  escalation_drafted: { state: "draft_recorded_owner_external", summary: "A draft was made for its owner." },
  resolved: { state: "resolved_retention_ready", summary: "Fixed; a later vent flags it as regressed." },
};

export function summarise(group: Group): GroupSummary {
  const { categories, tags, tools, packages, projects, authors } = group.facets;
  const short = (value: unknown): string => optionalName(value, ID_LIMIT) ?? "";
  return {
    recurrenceKey: group.key,
    shortId: group.shortId,
    title: group.title,
    count: group.count,
    maxSeverity: group.maxSeverity,
    candidateIncident: group.isCandidate,
    categories: [...categories].sort(),
    tags: [...tags].sort(),
    tools: [...tools].sort(),
    packages: [...packages].sort(),
    projects: unique([...projects].map(projectName)).sort(),
    firstSeen: short(group.firstSeen),
    lastSeen: short(group.latest.fields.createdAt),
    latestSummary: group.latest.redactedSummary,
    sampleIds: group.vents.slice(0, SAMPLE_IDS).map(({ fields }) => short(fields.id)),
    timesHit: group.timesHit,
    sessions: group.sessions,
    people: authors.size,
    minutesLost: group.minutes,
    reviewState: group.state,
    ...(group.flag && { flag: group.flag }),
  };
}

export function reviewItem(group: Group, ledger: Ledger): ReviewItem {
  const { review, fixes, uncoveredProjects } = group;
  const resembled = ledger.possibleRegressions.filter((each) => each.group.key === group.key);
  const resembling = ledger.possibleRegressions.filter(({ resolvedKey }) => resolvedKey === group.key);
  return {
    ...summarise(group),
    ...withoutUndefined({
      reviewedAt: review?.createdAt,
      reviewNote: review?.note,
      reviewRef: review?.ref,
      reviewEventId: review?.id,
      regressedAt: group.flag === "regressed" ? fixes.at(-1)?.regressedAt : undefined,
      reopenedIn: uncoveredProjects.length > 0 ? unique(uncoveredProjects.map(projectName)).sort() : undefined,
      possibleRegressionOf: resembled.length > 0 ? resembled.map((each) => shortIdOf(each.resolvedKey)) : undefined,
      possiblyBackAs: resembling.length > 0 ? resembling.map((each) => each.group.shortId) : undefined,
      verdict: verdictOf(group, ledger),
      approvedWorkaround: ledger.decisions.approvalsIn(group.key)[0]?.text,
    }),
    fixes,
    decisionPosture: { ...POSTURES[group.state], priority: group.isCandidate ? "human_review_candidate" : "watch" },
  };
}

export function rankedItem(group: Group, ledger: Ledger, now: number): RankedItem {
  const firstSummary = group.earliest.redactedSummary;
  return { ...reviewItem(group, ledger), firstSummary, cost: costOf(group, now), trend: trendOf(group, now) };
}

export type GroupStatus = Pick<ReviewItem, "recurrenceKey" | "count" | "reviewState" | "flag" | "approvedWorkaround">;
