import type { StateFilter } from "../../recurrence/filters.ts";
import type { Log } from "../../store/log.ts";
import { countOf } from "../../support/collections.ts";
import type { Lifecycle } from "../../views/data.ts";
import { filterWords } from "../../views/parts.ts";
import { BOUNDARY } from "../../views/words.ts";
import type { Context } from "../action.ts";
import { candidateCount, perState, queueOf, type Selection, summaryOf, ventCount } from "./scope.ts";

/** The state of the store and its groups: what `stats` shows and `export` writes. */
export async function lifecycleOf(
  selection: Selection,
  state: StateFilter,
  limit: number,
  { command }: Context,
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
    summary: await summaryOf(groups, limit),
    reviewQueue: await queueOf(selection, state, limit),
    nextActions: [
      command("review", ...filters),
      command("outcomes", ...filters),
      command("retention", "candidates", ...filters),
    ],
  };
}
