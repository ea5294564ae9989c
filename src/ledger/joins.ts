// When a match may become a merge without anyone being asked, and what is offered when it may not.
import { isSure, type Match } from "../matching/matcher.ts";
import { type CurationEvent, newEvent } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { AmendedVent } from "./amended-vent.ts";
import type { Database } from "./database.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { archivedFixKeys } from "./past-fixes.ts";
import { covers } from "./projects.ts";

const MAX_OFFERS = 2;

/** A group that a new vent may belong to. */
export interface Offer {
  recurrenceKey: string;
  shortId: string;
  title: string;
  reviewState: ReviewState;
  score: number;
}

export interface Join {
  source: string;
  target: string;
  score: number;
  terms: string[];
}

/** A dismissed or catch-all group is only ever offered, since a wrong join to it would hide the vent. */
export function acceptsJoins({ state, key }: Group): boolean {
  return state !== "dismissed" && !key.endsWith(":unspecified");
}

export function hasDecisions({ curation, decisions }: Ledger, key: string): boolean {
  return curation.mentions(key) || decisions.history(key).length > 0;
}

/** A wrong join to such a group would call a fix failed, or hand out a person's words for another problem. */
function hasFixOrWorkaround({ state, key }: Group, { decisions }: Ledger): boolean {
  return state === "resolved" || decisions.approvalsIn(key).length > 0;
}

export function confidentJoin(source: string, [best]: readonly Match<Group>[], ledger: Ledger): Join | undefined {
  if (!best || !isSure(best) || !acceptsJoins(best.group)) return undefined;
  if (best.certainty !== "repeat" && hasFixOrWorkaround(best.group, ledger)) return undefined;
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

/** Resolves to the joins that were written. They were worked out without the lock, so some may no longer hold. */
export async function writeJoins<J extends Join>(joins: readonly J[], db: Database, writtenBy: string): Promise<J[]> {
  if (joins.length === 0) return [];
  return db.write(async (ledger, writer) => {
    const archived = new Set(archivedFixKeys(ledger));
    const valid = joins.filter(({ source, target }) => {
      const into = ledger.groupsByKey.get(target);
      return ledger.groupsByKey.has(source) && (into ? acceptsJoins(into) : archived.has(target));
    });
    const events: CurationEvent[] = [];
    await forEachYielding(valid, (join) => events.push(joinEvent(join, writtenBy)));
    await writer.append(db.store.logs.curationEvents, events);
    return valid;
  });
}

export function isInUse(key: string, ledger: Ledger): boolean {
  return ledger.groupOf(key) !== undefined || hasDecisions(ledger, key);
}

export interface Placement {
  /** `resemblesFix` is the id of the event that resolved a group which was offered. */
  record: VentRecord & { resemblesFix?: string };
  join?: Join & { title: string };
  similar: Offer[];
}

/** Where a new vent belongs among the groups of its project. */
export async function place(
  { record: drafted, givenKey }: { record: VentRecord; givenKey?: string },
  ledger: Ledger,
): Promise<Placement> {
  // A key in use is taken as it is, even one that we would have spelled otherwise.
  const record = givenKey && isInUse(givenKey, ledger) ? { ...drafted, recurrenceKey: givenKey } : drafted;
  const key = record.recurrenceKey;
  const vent = new AmendedVent(record, ledger.vents.length);
  const own = ledger.groupOf(key);
  const matcher = await ledger.indexes.matcher(vent.project, vent);
  const matches = matcher.match(vent, own).filter(({ group }) => group.key !== ledger.curation.resolve(key));
  const join = givenKey || isInUse(key, ledger) ? undefined : confidentJoin(key, matches, ledger);
  const offered = matches.filter(({ group }) => group.key !== join?.target);
  const similar = offered.slice(0, MAX_OFFERS).map(offerOf);
  if (join) return { record, join: { ...join, title: (matches[0] as Match<Group>).group.title }, similar };

  const fix = offered.find(({ group }) => group.state === "resolved")?.group.review;
  const mayRegress = !own && fix && covers(fix, vent.project);
  return { record: mayRegress ? { ...record, resemblesFix: fix.id } : record, similar };
}

/** Does the slow part of `place` beforehand. */
export function prepareToPlace(record: VentRecord, ledger: Ledger): Promise<unknown> {
  const vent = new AmendedVent(record, ledger.vents.length);
  return ledger.indexes.matcher(vent.project, vent);
}

function offerOf({ group, score }: Match<Group>): Offer {
  const { key, shortId, title, state } = group;
  return { recurrenceKey: key, shortId, title, reviewState: state, score: roundedScore(score) };
}
