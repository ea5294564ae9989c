// Takes in teammates' branches. Anyone who can push may have written them, so every line is cleaned like an imported
// one, is tied to this project, and can steer no agent.
import type { Writer } from "../../ledger/database.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readEvent } from "../../model/events.ts";
import {
  type Fields,
  fieldsOf,
  ID_LIMIT,
  optionalName,
  type StoredVent,
  type VentRecord,
  ventRecord,
} from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { parseLine, ventFormat } from "../../store/line-formats.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { DAY, timeOf } from "../../support/time.ts";
import { assertRoomFor, newVents } from "../import/add-vents.ts";
import { keyReplacer, keysIn, withKeys } from "../import/line-keys.ts";
import type { ProjectStamps } from "../import/project-finder.ts";
import { type Erased, tombstonesOf } from "./erasures.ts";
import { FORMAT, keysWithoutHome, type Member } from "./outgoing.ts";
import { ProjectKeys, type SharedEvent, sharedEvents } from "./project-keys.ts";

const EVENT_TYPES = [
  "review_state",
  "group_title",
  "workaround_approval",
  "recurrence_curation",
  "vent_amendment",
] as const;
const ERASED_KINDS = ["vent", "event", "key"] as const;
const MAX_LINE_LENGTH = 65_536;
/** A decision dated further ahead would overrule all others, and hide every regression, until then. */
const MAX_CLOCK_LEAD = DAY;

/** What a machine's file holds that the store does not. */
export interface Branch {
  machine: string;
  author: string;
  /** Of all its vents and events. */
  ids: string[];
  vents: VentRecord[];
  events: SharedEvent[];
  erased: Erased[];
  unreadable: number;
  /** Decisions dated in the future, which wait for their time. */
  postdated: number;
}

export interface Received {
  vents: number;
  decisions: number;
  /** Decisions that name another project's group or vent. */
  foreign: number;
}

/** Undefined if the file is not ours, or is from a later release. */
export async function readBranch(machine: string, file: Buffer, ledger: Ledger): Promise<Branch | undefined> {
  const [first, ...lines] = `${file}`.split("\n");
  const head = fieldsOf(parseLine(first, (fields) => fields));
  const author = optionalName(head.author, ID_LIMIT);
  if (head.format !== FORMAT || !author) return undefined;
  const logs = Object.values(ledger.store.logs);
  const branch: Branch = { machine, author, ids: [], vents: [], events: [], erased: [], unreadable: 0, postdated: 0 };
  await forEachYielding(lines, (line) => {
    const fields = parseLine(line.length > MAX_LINE_LENGTH ? undefined : line, (all) => all);
    if (typeof fields === "string") branch.unreadable++;
    if (typeof fields !== "object") return;
    if (fields.eventType !== "erasure") branch.ids.push(fields.id);
    if (!logs.some(({ contents }) => contents.has(fields.id)) && !addLine(fields, branch)) branch.unreadable++;
  });
  return branch;
}

export function hasNewLines({ vents, events }: Branch): boolean {
  return vents.length + events.length > 0;
}

/** False if the line is faulty. A kind of line that a later release added is passed over. */
function addLine(fields: Fields & { id: string }, branch: Branch): boolean {
  if (optionalName(fields.id, ID_LIMIT) !== fields.id) return false;
  if (fields.eventType === undefined) {
    const vent = ventFormat(fields) === "invalid" ? undefined : ventRecord(fields as StoredVent);
    if (!vent?.summary) return false;
    branch.vents.push(vent);
    return true;
  }
  if (fields.eventType === "erasure") {
    const kind = ERASED_KINDS.find((each) => each === fields.kind);
    const erased = optionalName(fields.erased, ID_LIMIT);
    if (!kind || !erased) return false;
    branch.erased.push({ kind, erased });
    return true;
  }
  const type = EVENT_TYPES.find((each) => each === fields.eventType);
  if (!type) return true;
  const event = readEvent(type, fields);
  if (event?.order === undefined) return false;
  if (Math.max(event.order, timeOf(event.createdAt)) > Date.now() + MAX_CLOCK_LEAD) branch.postdated++;
  else branch.events.push(event);
  return true;
}

/** Vents come last, so that a killed sync never shows one without its retraction or its group's state. */
export async function receive(
  branches: readonly Branch[],
  member: Member,
  stamps: ProjectStamps,
  writer: Writer,
): Promise<Received> {
  if (!branches.some(hasNewLines)) return { vents: 0, decisions: 0, foreign: 0 };
  const ledger = await writer.current();
  const { store } = ledger;
  const keys = await ProjectKeys.of(ledger, member.project);
  const homeKeys = new Map([...keysWithoutHome(ledger, keys, member)].map(([key, sent]) => [sent, key]));
  const replaceErased = keyReplacer(tombstonesOf(ledger, member.project));
  const localKey = (key: string): string => replaceErased(homeKeys.get(key) ?? key);
  /** Lines of this machine's own branch stay its own, so that a store that was copied or restored drops none. */
  const originOf = ({ machine, author }: Branch, source?: string): { source?: string; author?: string } =>
    machine === member.machine ? { source } : { source: SOURCES.sync, ...(author !== member.author && { author }) };

  const branchOf = new Map(branches.flatMap((branch) => branch.vents.map((vent) => [vent, branch] as const)));
  const { added, twins } = await newVents([...branchOf.keys()], store);
  const vents: VentRecord[] = [];
  await forEachYielding(added, (vent) => {
    const { source, session, branch, agent, model } = vent.context;
    const context = { session, branch, agent, model, ...stamps, ...originOf(branchOf.get(vent) as Branch, source) };
    vents.push({ ...vent, recurrenceKey: localKey(vent.recurrenceKey), context });
  });

  const arriving = { ids: new Set(vents.map(({ id }) => id)), keys: new Set(vents.map((vent) => vent.recurrenceKey)) };
  const seen = new Set([...store.erasedIds(), ...sharedEvents(ledger).flatMap((log) => log.map(({ id }) => id))]);
  const events: SharedEvent[] = [];
  let foreign = 0;
  for (const branch of branches) {
    await forEachYielding(branch.events, (sent) => {
      if (seen.has(sent.id)) return;
      seen.add(sent.id);
      const event = tiedTo(member.project, {
        ...withKeys(sent, localKey),
        context: originOf(branch, sent.context.source),
      });
      if (event.eventType === "vent_amendment") {
        event.ventId = twins.get(event.ventId) ?? event.ventId;
        // Its vent was archived or erased here, or was retracted before it was ever sent.
        if (!arriving.ids.has(event.ventId) && !ledger.ventById(event.ventId)) return;
      }
      const isForeign =
        event.eventType === "vent_amendment"
          ? !arriving.ids.has(event.ventId) && !keys.isAbout(event)
          : keysIn(event).some((key) => keys.isForeign(key) && !arriving.keys.has(key));
      if (isForeign) foreign++;
      else events.push(event);
    });
  }

  await assertRoomFor(vents, store);
  const { amendEvents, curationEvents, reviewEvents } = store.logs;
  await amendEvents.append(events.filter((event) => event.eventType === "vent_amendment"));
  await curationEvents.append(events.filter((event) => event.eventType === "recurrence_curation"));
  await reviewEvents.append(events.filter((event) => "recurrenceKey" in event));
  await writer.append(store.logs.vents, vents);
  return { vents: vents.length, decisions: events.length, foreign };
}

/** A decision covers this project alone, and a workaround is a proposal until a person here approves it. */
function tiedTo(project: string, event: SharedEvent): SharedEvent {
  if (event.eventType === "review_state") return { ...event, projects: [project] };
  if (event.eventType !== "workaround_approval") return event;
  return { ...event, action: "propose", projects: [project], signatures: [], scope: undefined };
}
