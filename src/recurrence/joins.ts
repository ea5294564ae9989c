// When a match may become a merge without anyone being asked.
import { type CurationEvent, newEvent } from "../membrane/events.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import type { Match } from "./similarity/matcher.ts";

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
  if (!best?.confident || !acceptsJoins(best.group)) return undefined;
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
export function stillHolds({ source, target }: Join, ledger: Ledger): boolean {
  const into = ledger.groupsByKey.get(target);
  return ledger.groupsByKey.has(source) && into !== undefined && acceptsJoins(into);
}
