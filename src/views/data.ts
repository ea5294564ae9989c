// The shapes that actions return and views read. They are public: `--json` and the tool's `details` hold them.
import type { RetentionEvent } from "../membrane/events.ts";
import type { VentRecord } from "../membrane/vent-record.ts";
import type { ReviewState } from "../membrane/vocabulary.ts";
import type { GroupSummary, RankedItem, ReviewItem } from "../recurrence/describe.ts";
import type { Dossier } from "../recurrence/dossier.ts";
import type { Filters, StateFilter } from "../recurrence/filters.ts";
import type { StorePaths } from "../store/paths.ts";

export interface Scope {
  generatedAt: string;
  classification: string;
  /** Of the whole store, before filters. */
  totalRecords: number;
  groupCount: number;
  matchingGroupCount: number;
  filters: Filters;
  hasFilters: boolean;
}

export interface Count {
  name: string;
  count: number;
}

export interface Summary {
  totalRecords: number;
  groupCount: number;
  candidateIncidentCount: number;
  groups: GroupSummary[];
}

export interface Queue extends Scope {
  reviewEventCount: number;
  queueCount: number;
  stateFilter: StateFilter;
  items: ReviewItem[];
}

export interface Bucket {
  state: ReviewState;
  count: number;
  description: string;
  items: ReviewItem[];
}

export interface Similar {
  recurrenceKey: string;
  score: number;
}

export type Standing = Pick<ReviewItem, "recurrenceKey" | "count" | "reviewState" | "flag" | "approvedWorkaround">;

export interface Lifecycle {
  generatedAt: string;
  classification: string;
  boundary: string;
  scope: Scope;
  paths: StorePaths;
  files: Record<string, { path: string; exists: boolean; sizeBytes: number; modifiedAt?: string }>;
  malformedLines: Record<string, number>;
  oversizedLines: Record<string, number>;
  invalidEntries: Record<string, number>;
  counts: {
    vents: number;
    recurrenceGroups: number;
    reviewEvents: number;
    curationEvents: number;
    retentionEvents: number;
    candidateIncidents: number;
    reviewStates: { [State in ReviewState]?: number };
  };
  summary: Summary;
  reviewQueue: Queue;
  nextActions: string[];
}

export interface ArchivePlan {
  recurrenceKey: string;
  requestedRecurrenceKey: string;
  reviewState: ReviewState;
  archivable: boolean;
  archivedRecordCount: number;
  archivedRecordIds: string[];
  retractedCount: number;
  confirmationToken: string;
  records: VentRecord[];
}

export type HistoryItem = RetentionEvent & {
  restoreConfirmationToken?: string;
  restoreCommand?: string;
  restoreUnavailableReason?: string;
  isRestored?: boolean;
};

export interface Imported {
  format: string;
  imported: number;
  /** Already here, archived here, or written by our own sinks. */
  skipped: number;
  decisions: number;
  joined: number;
  unreadableCount: number;
  unreadable: { line: number; reason: string }[];
}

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
  groups: Dossier[];
}
