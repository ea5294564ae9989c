import { BOUNDARY, type ReviewState } from "../model/vocabulary.ts";
import type { Log } from "../store/log.ts";
import { type Refusals, refusalsIn } from "../store/refusals.ts";
import type { StorePaths } from "../store/store.ts";
import { countOf } from "../support/collections.ts";
import { filterWords, type StateFilter } from "./filters.ts";
import {
  candidateCount,
  perState,
  type Queue,
  queueOf,
  type Scope,
  type Selection,
  type Summary,
  summaryOf,
  ventCount,
} from "./selection.ts";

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
  /** Vents that the caps refused, in the whole store. */
  refusals: Refusals;
  summary: Summary;
  reviewQueue: Queue;
  nextActions: string[];
}

/** The state of the store and its groups: what `stats` shows and `export` writes. */
export async function lifecycleOf(
  selection: Selection,
  state: StateFilter,
  limit: number,
  command: (...words: string[]) => string,
): Promise<Lifecycle> {
  const { ledger, groups, scope } = selection;
  const { logs, paths } = ledger.store;
  // The original tool has no amendments, so a store without any reports just its four files.
  const inUse = Object.entries(logs).filter(([name, log]) => name !== "amendEvents" || log.stats);
  const perFile = <T>(measure: (log: Log<{ id: string }>) => T): Record<string, T> =>
    Object.fromEntries(inUse.map(([name, log]) => [name, measure(log)]));
  const filters = filterWords(scope.filters);
  return {
    generatedAt: scope.generatedAt,
    classification: scope.classification,
    boundary: BOUNDARY,
    scope,
    paths,
    files: perFile(({ path, stats }) => ({
      path,
      exists: stats !== undefined,
      sizeBytes: stats?.size ?? 0,
      modifiedAt: stats?.mtime.toISOString(),
    })),
    malformedLines: perFile(({ contents }) => contents.faults.malformed),
    oversizedLines: perFile(({ contents }) => contents.faults.oversized),
    invalidEntries: {
      ...perFile(({ contents }) => contents.faults.invalid),
      quarantinedCurationEvents: ledger.curation.quarantined,
    },
    counts: {
      vents: ventCount(groups),
      recurrenceGroups: groups.length,
      reviewEvents: logs.reviewEvents.contents.entries.length,
      curationEvents: logs.curationEvents.contents.entries.length - ledger.curation.quarantined,
      retentionEvents: countOf(
        logs.retentionEvents.contents.entries,
        (event) => event.eventType === "retention_lifecycle",
      ),
      candidateIncidents: candidateCount(groups),
      reviewStates: perState(groups, (members) => members.length),
    },
    refusals: await refusalsIn(paths.storeDir),
    summary: await summaryOf(groups, limit),
    reviewQueue: await queueOf(selection, state, limit),
    nextActions: [
      command("review", ...filters),
      command("outcomes", ...filters),
      command("retention", "candidates", ...filters),
    ],
  };
}
