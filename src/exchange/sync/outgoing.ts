// All that leaves the machine is put together here.
import { activeApprovals } from "../../ledger/decisions.ts";
import { numbered } from "../../ledger/event-order.ts";
import { sessionOf } from "../../ledger/group.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Vent } from "../../ledger/vent.ts";
import { withoutHome } from "../../membrane/home.ts";
import { readEvent } from "../../model/events.ts";
import { type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { unique } from "../../support/collections.ts";
import { forEachYielding, mapYielding } from "../../support/event-loop.ts";
import { sha256 } from "../../support/hash.ts";
import { keysIn, withKeys } from "../import/line-keys.ts";
import { tombstonesOf } from "./erasures.ts";
import { isSynced, ProjectKeys, type SharedEvent, sharedEvents } from "./project-keys.ts";

export const FORMAT = 1;

/** One store's part in the sync of one project. */
export interface Member {
  project: string;
  machine: string;
  author: string;
  home: string;
}

export interface Outgoing {
  /** The branch's file: a line that names the author, then a line for each vent, decision and erased thing. */
  text: string;
  ventIds: string[];
  eventIds: string[];
  erasedIds: string[];
}

export async function outgoing(ledger: Ledger, member: Member): Promise<Outgoing> {
  const keys = await ProjectKeys.of(ledger, member.project);
  const ownVents = keys.vents.filter((vent) => !isSynced(vent) && !vent.isRetracted);
  const vents = await mapYielding(ownVents, (vent) => sharedVent(vent, member.machine));
  const events = await eventsToShare(ledger, keys);
  const sentKeys = keysWithoutHome(ledger, keys, member);
  const lines = [JSON.stringify({ format: FORMAT, author: member.author })];
  await forEachYielding([...vents, ...events], (line) => {
    // Keys are put back afterwards, since one that came from a teammate must stay as it is.
    const inOrder = keysIn(line).map((key) => sentKeys.get(key) ?? key);
    lines.push(JSON.stringify(withKeys(withoutHome(line, member.home), () => inOrder.shift() as string)));
  });
  const erased = tombstonesOf(ledger, member.project);
  for (const { kind, erased: id } of erased) lines.push(JSON.stringify({ eventType: "erasure", kind, erased: id }));
  return {
    text: `${lines.join("\n")}\n`,
    ventIds: vents.map(({ id }) => id),
    eventIds: events.map(({ id }) => id),
    erasedIds: unique(erased.flatMap(({ kind, erased: id }) => (kind === "vent" ? id : []))),
  };
}

/** The keys that spell the home folder, each with the key by which teammates know it. No other machine sends that key. */
export function keysWithoutHome(
  ledger: Ledger,
  { vents }: ProjectKeys,
  { home, machine }: Member,
): Map<string, string> {
  const ownEvents = sharedEvents(ledger).flatMap((log) => log.filter((event) => !isSynced(event)));
  const keys = unique([...vents.flatMap((vent) => (isSynced(vent) ? [] : vent.key)), ...ownEvents.flatMap(keysIn)]);
  const changed = new Map<string, string>();
  for (const [index, bare] of withoutHome(keys, home).entries()) {
    const key = keys[index] as string;
    if (bare !== key) changed.set(key, `${bare}-${sha256(machine + key).slice(0, 4)}`);
  }
  if (changed.size > 0) for (const vent of vents) if (isSynced(vent)) changed.delete(vent.key);
  return changed;
}

/** The vent as amended, with no paths in its context. */
function sharedVent(vent: Vent, machine: string): Partial<VentRecord> & { id: string } {
  const { schemaVersion, context, privacy, ...record } = ventRecord({ ...vent.fields, recurrenceKey: vent.key });
  const { source, branch, agent, model } = context;
  // Two people's vents of one day are two sessions, even if neither names one.
  const session = sha256(vent.session ?? `${machine} ${sessionOf(vent)}`).slice(0, 16);
  return {
    ...(record.sightings ? withoutLogText(record) : record),
    context: { source, session, branch, agent, model },
    privacy: privacy.redacted ? privacy : undefined,
  };
}

/** A vent that was made from a finding quotes the logs in these. */
function withoutLogText<T extends Partial<VentRecord>>(record: T): T {
  return { ...record, evidence: undefined, actual: undefined, reproduction: undefined, workaround: undefined };
}

async function eventsToShare(ledger: Ledger, keys: ProjectKeys): Promise<SharedEvent[]> {
  const erased = ledger.store.erasedIds();
  const approvals = new Set<SharedEvent>(activeApprovals(ledger.store.logs.reviewEvents.contents.entries));
  const isToShare = (event: SharedEvent): boolean => {
    if (event.eventType === "workaround_approval") return approvals.has(event) && keys.isOnlyAbout(event);
    if (event.eventType === "group_title") return keys.isOnlyAbout(event);
    if (event.eventType !== "vent_amendment" || event.action === "retract") return true;
    return !ledger.ventById(event.ventId)?.isRetracted;
  };
  const shared: SharedEvent[] = [];
  await forEachYielding(sharedEvents(ledger).flatMap(numbered), ({ event, order }) => {
    if (isSynced(event) || erased.has(event.id) || !keys.isAbout(event) || !isToShare(event)) return;
    const remarks = keys.isOnlyAbout(event) ? {} : { note: undefined, ref: undefined };
    const local = { projects: undefined, scope: undefined, signatures: undefined, privacy: undefined };
    const context = { source: event.context.source };
    // Read again, since only now are the secrets in this process's environment looked for.
    shared.push({
      ...readEvent(event.eventType, { ...event }),
      ...remarks,
      ...local,
      context,
      order,
    } as unknown as SharedEvent);
  });
  return shared;
}
