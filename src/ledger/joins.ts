// When a match may become a merge without anyone being asked.

import { isSure, type Match, OFFER_SCORE } from "../matching/matcher.ts";
import { type CurationEvent, newEvent } from "../model/events.ts";
import { isSpecific } from "../model/signatures.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { forEachYielding } from "../support/event-loop.ts";
import type { Database } from "./database.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { projectOfStamps } from "./projects.ts";

export interface Similar {
  recurrenceKey: string;
  score: number;
}

export interface Join {
  source: string;
  target: string;
  score: number;
  terms: string[];
}

/** A wrong join would bury the vent in these, so they are only ever offered. */
export function acceptsJoins({ state, key }: Group): boolean {
  return state !== "dismissed" && !key.endsWith(":unspecified");
}

export function hasDecisions({ curation, decisions }: Ledger, key: string): boolean {
  return curation.mentions(key) || decisions.history(key).length > 0;
}

export function confidentJoin(source: string, [best]: readonly Match<Group>[]): Join | undefined {
  if (!best || !isSure(best) || !acceptsJoins(best.group)) return undefined;
  return { source, target: best.group.key, score: roundedScore(best.score), terms: best.terms };
}

export function roundedScore(score: number): number {
  return Math.round(score * 100) / 100;
}

export function joinEvent({ source, target, score, terms }: Join, writtenBy: string): CurationEvent {
  const note = `${terms.length > 0 ? `Matched on ${terms.join(", ")}` : "Same failure"} (score ${score})`;
  const body = { sourceRecurrenceKey: source, targetRecurrenceKey: target, note };
  return newEvent("recurrence_curation", { action: "merge", automatic: true, ...body }, writtenBy);
}

/** Joins are worked out without the lock, so someone may have curated or decided on either side since. */
function stillHolds({ source, target }: Join, ledger: Ledger): boolean {
  const into = ledger.groupsByKey.get(target);
  return ledger.groupsByKey.has(source) && into !== undefined && acceptsJoins(into);
}

/** Resolves to the joins that were written. */
export async function writeJoins(joins: readonly Join[], db: Database, source: string): Promise<Join[]> {
  if (joins.length === 0) return [];
  return db.write(async (ledger, writer) => {
    const valid = joins.filter((join) => stillHolds(join, ledger));
    const events: CurationEvent[] = [];
    await forEachYielding(valid, (join) => events.push(joinEvent(join, source)));
    await writer.append(db.store.logs.curationEvents, events);
    return valid;
  });
}

export function isInUse(key: string, ledger: Ledger): boolean {
  return ledger.groupOf(key) !== undefined || hasDecisions(ledger, key);
}

const MAX_SIMILAR = 3;

export interface Placement {
  record: VentRecord;
  join?: Join;
  similar: Similar[];
}

/** Where a new vent belongs among the groups of its project. */
export async function place(
  { record: drafted, givenKey }: { record: VentRecord; givenKey?: string },
  ledger: Ledger,
): Promise<Placement> {
  // A key in use is taken as it is, even one that we would have spelled otherwise.
  const record = givenKey && isInUse(givenKey, ledger) ? { ...drafted, recurrenceKey: givenKey } : drafted;
  const key = record.recurrenceKey;
  const own: Group | undefined = ledger.groupOf(key);
  const matcher = await ledger.indexes.matcher(projectOfStamps(record.context));
  const matches = matcher.match({ ...record, signatures: record.signatures?.filter(isSpecific) }, own);
  const join = givenKey || isInUse(key, ledger) ? undefined : confidentJoin(key, matches);
  const similar = matches
    .filter(({ group, score }) => group.key !== join?.target && score >= OFFER_SCORE)
    .slice(0, MAX_SIMILAR)
    .map(({ group, score }) => ({ recurrenceKey: group.key, score: roundedScore(score) }));
  return { record, join, similar };
}
