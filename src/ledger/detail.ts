import type { VentRecord } from "../model/vent-record.ts";
import { lastReversed, unique } from "../support/collections.ts";
import { type RankedItem, rankedItem } from "./describe.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";

const JOINS_SHOWN = 10;
const HISTORY_SHOWN = 10;
const PROPOSALS_SHOWN = 3;
const PAST_TENSES = { approve: "approved", withdraw: "withdrawn", propose: "imported" };

/** Everything a person needs in order to decide on one group. */
export interface GroupDetail {
  group: RankedItem;
  /** Newest first. */
  samples: VentRecord[];
  joins: { recurrenceKey: string; action: string; automatic: boolean; note?: string }[];
  /** Newest first. `author` is set on a teammate's decision. */
  history: { createdAt: string; author?: string; what: string; note?: string }[];
  /** Workarounds that nobody has approved. `id` is what `workaround approve from=` takes. */
  proposals: { id: string; text: string }[];
}

export function detailOf(group: Group, ledger: Ledger, sampleCount: number): GroupDetail {
  const item = rankedItem(group, ledger, Date.now());
  const keys = unique(group.vents.map(({ key }) => key)).slice(-JOINS_SHOWN - 1);
  // An old key that no vent has any more is left out: it may spell out a summary that was since amended.
  const aliases = unique(keys.flatMap((key) => ledger.curation.path(key)))
    .filter(({ source, event }) => event.action !== "rename" || keys.includes(source))
    .slice(-JOINS_SHOWN);
  return {
    group: item,
    samples: lastReversed(group.vents, sampleCount).map((vent) => vent.record()),
    joins: aliases.map(({ source, event }) => ({
      recurrenceKey: source,
      action: event.action,
      automatic: event.automatic ?? false,
      note: event.note,
    })),
    history: lastReversed(ledger.decisions.history(group.key), HISTORY_SHOWN).map((event) => ({
      createdAt: event.createdAt,
      author: event.context.author,
      ...(event.eventType === "review_state"
        ? { what: event.undoes ? `back to ${event.state}` : event.state, note: event.note }
        : { what: `workaround ${PAST_TENSES[event.action]}`, note: event.text }),
    })),
    proposals: proposalsFor(group, ledger)
      .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) === index)
      .filter(({ text }) => text !== item.approvedWorkaround)
      .slice(0, PROPOSALS_SHOWN),
  };
}

/** What agents wrote in their vents, and what was approved in a store that was imported. */
function proposalsFor(group: Group, ledger: Ledger): GroupDetail["proposals"] {
  const withWorkaround = group.vents.filter(({ fields }) => fields.workaround);
  const written = lastReversed(withWorkaround, PROPOSALS_SHOWN * 3).map((vent) => vent.record());
  return [
    ...importedProposals(group, ledger),
    ...written.flatMap(({ id, workaround }) => (workaround ? { id, text: workaround } : [])),
  ];
}

export function importedProposals(group: Group, ledger: Ledger): GroupDetail["proposals"] {
  return ledger.decisions
    .history(group.key)
    .flatMap((event) => (event.eventType !== "review_state" && event.action === "propose" ? event : []))
    .map(({ id, text }) => ({ id, text }))
    .reverse();
}
