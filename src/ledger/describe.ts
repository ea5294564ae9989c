// Groups as plain, redacted data: the form in which they leave the ledger.
import { ID_LIMIT, optionalText, TEXT_LIMITS } from "../model/vent-record.ts";
import type { Category, ReviewState, Severity } from "../model/vocabulary.ts";
import { unique, withoutUndefined } from "../support/collections.ts";
import { isoTime, timeOf } from "../support/time.ts";
import type { Flag, Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { projectName } from "./projects.ts";
import { type Cost, costOf, trendOf } from "./ranking.ts";

const SAMPLE_IDS = 5;

export interface GroupSummary {
  recurrenceKey: string;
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
  minutesLost: number;
  reviewState: ReviewState;
  flag?: Flag;
}

export interface ReviewItem extends GroupSummary {
  reviewedAt?: string;
  reviewNote?: string;
  reviewRef?: string;
  reviewEventId?: string;
  /** The first vent after the group was resolved. */
  regressedAt?: string;
  approvedWorkaround?: string;
  decisionPosture: { state: string; priority: "human_review_candidate" | "watch"; summary: string };
}

export interface RankedItem extends ReviewItem {
  /** The better title: the first vent tends to state the problem, and later ones to say "again". */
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
  const { categories, tags, tools, packages, projects } = group.facets;
  const short = (value: unknown): string => optionalText(value, ID_LIMIT) ?? "";
  return {
    recurrenceKey: group.key,
    count: group.count,
    maxSeverity: group.maxSeverity,
    candidateIncident: group.isCandidate,
    categories: [...categories].sort(),
    tags: [...tags].sort(),
    tools: [...tools].sort(),
    packages: [...packages].sort(),
    projects: unique([...projects].map(projectName)).sort(),
    firstSeen: short(group.earliest.fields.createdAt),
    lastSeen: short(group.latest.fields.createdAt),
    latestSummary: optionalText(group.latest.summary, TEXT_LIMITS.summary) ?? "",
    sampleIds: group.vents.slice(0, SAMPLE_IDS).map(({ fields }) => short(fields.id)),
    timesHit: group.count + group.moreTimes,
    sessions: group.sessions,
    minutesLost: group.minutes,
    reviewState: group.state,
    ...(group.flag && { flag: group.flag }),
  };
}

export function reviewItem(group: Group, ledger: Ledger): ReviewItem {
  const { review } = group;
  return {
    ...summarise(group),
    ...withoutUndefined({
      reviewedAt: review?.createdAt,
      reviewNote: review?.note,
      reviewRef: review?.ref,
      reviewEventId: review?.id,
      regressedAt: group.flag === "regressed" ? firstTimeAfter(timeOf(review?.createdAt), group) : undefined,
      approvedWorkaround: ledger.decisions.approvalsIn(group.key)[0]?.text,
    }),
    decisionPosture: { ...POSTURES[group.state], priority: group.isCandidate ? "human_review_candidate" : "watch" },
  };
}

export function rankedItem(group: Group, ledger: Ledger, now: number): RankedItem {
  const firstSummary = optionalText(group.earliest.summary, TEXT_LIMITS.summary) ?? "";
  return { ...reviewItem(group, ledger), firstSummary, cost: costOf(group, now), trend: trendOf(group, now) };
}

function firstTimeAfter(start: number, { vents, lastTime }: Group): string {
  return isoTime(vents.reduce((first, { time }) => (time > start && time < first ? time : first), lastTime));
}

export type GroupStatus = Pick<ReviewItem, "recurrenceKey" | "count" | "reviewState" | "flag" | "approvedWorkaround">;
