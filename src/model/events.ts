// Each reader turns untrusted fields into a safe event, or into undefined when a required field is bad.
// New events pass through the same readers, so what is written is exactly what a later read gives.
import { randomUUID } from "node:crypto";
import { listOf, withoutUndefined } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import { isoTime, timeOf, timestamp } from "../support/time.ts";
import { readKey } from "./keys.ts";
import {
  cleanChanges,
  type Fields,
  fieldsOf,
  ID_LIMIT,
  optionalName,
  optionalPath,
  optionalText,
  type Privacy,
  privacyOf,
  signatureList,
  TEXT_LIMITS,
  textList,
} from "./vent-record.ts";
import { enumReader, type ReviewState, readReviewState, readSeverity, type Severity } from "./vocabulary.ts";

const NOTE_LIMIT = 1200;
const REF_LIMIT = 300;
const HASH_LIMIT = 128;
export const TITLE_LIMIT = 100;
/** These keep an event's line under the size limit. */
export const MAX_PROJECTS = 40;
const MAX_LISTED = 200;

/** That a fix failed, kept in an event so that it outlives the vents and logs that showed it. */
export interface Regression {
  /** The id of the review event that resolved the group. */
  fixId: string;
  at: string;
}

interface Envelope<Type extends string> {
  schemaVersion: 1;
  eventType: Type;
  id: string;
  createdAt: string;
  /** On an event that a sync brought: its place among the events of all machines. */
  order?: number;
  note?: string;
  context: { source?: string; author?: string };
  privacy: Privacy;
}

interface Bodies {
  review_state: {
    recurrenceKey: string;
    state: ReviewState;
    ref?: string;
    /** The group as it stood, so that flags survive an archive. */
    recordCount?: number;
    maxSeverity?: Severity;
    /** The id of the review event that this one takes back. */
    undoes?: string;
    /** The projects that it covers; all, when absent. */
    projects?: string[];
    /** The vents that the group already held although they are dated after this event. */
    postdatedVentIds?: string[];
    regressions?: Regression[];
  };
  group_title: { recurrenceKey: string; title: string };
  workaround_approval: {
    action: "approve" | "withdraw" | "propose";
    recurrenceKey: string;
    text: string;
    signatures: string[];
    projects: string[];
    scope?: "all";
  };
  recurrence_curation: {
    action: "merge" | "rename" | "remove";
    sourceRecurrenceKey: string;
    targetRecurrenceKey?: string;
    automatic?: true;
    /** On a removal, the id of the merge that it takes back. The two groups may then be joined again. */
    undoes?: string;
  };
  retention_lifecycle: {
    action: "archive" | "restore";
    recurrenceKey?: string;
    requestedRecurrenceKey?: string;
    backupPath?: string;
    archivedRecordCount: number;
    archivedRecordIds: string[];
    beforeHash?: string;
    afterHash?: string;
    regressions?: Regression[];
  };
  /** The ids of an archive that did not fit on its receipt's line. */
  retention_ids: { archivedRecordIds: string[] };
  vent_amendment: { action: "amend" | "retract"; ventId: string; changes?: Fields };
}

export type EventType = keyof Bodies;
export type EventOf<Type extends EventType> = Type extends unknown ? Envelope<Type> & Bodies[Type] : never;
export type ReviewEvent = EventOf<"review_state">;
export type TitleEvent = EventOf<"group_title">;
export type ApprovalEvent = EventOf<"workaround_approval">;
export type CurationEvent = EventOf<"recurrence_curation">;
export type RetentionEvent = EventOf<"retention_lifecycle">;
export type AmendEvent = EventOf<"vent_amendment">;

const readApprovalAction = enumReader(["approve", "withdraw", "propose"] as const);
const readCurationAction = enumReader(["merge", "rename", "remove"] as const);
const readRetentionAction = enumReader(["archive", "restore"] as const);
const readAmendAction = enumReader(["amend", "retract"] as const);
const count = (value: unknown): number | undefined => (Number.isInteger(value) ? (value as number) : undefined);

/** Thousands of events name the same few projects. */
const cleanProject = memoize((name) => optionalPath(name) ?? "");

function projectList(value: unknown): string[] {
  const names = listOf(value).filter((name) => typeof name === "string");
  return names.slice(0, MAX_PROJECTS).map(cleanProject).filter(Boolean);
}

function regressionList(value: unknown): Regression[] | undefined {
  if (!Array.isArray(value)) return undefined;
  return unlessEmpty(
    value.map(fieldsOf).flatMap((fields) => {
      const fixId = optionalName(fields.fixId, ID_LIMIT);
      return fixId && timeOf(fields.at) ? { fixId, at: isoTime(timeOf(fields.at)) } : [];
    }),
  );
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items.slice(-MAX_LISTED) : undefined;
}

const BODY_READERS: { [Type in EventType]: (fields: Fields, found: Set<string>) => Bodies[Type] | undefined } = {
  review_state(fields, found) {
    const recurrenceKey = readKey(fields.recurrenceKey);
    const state = readReviewState(fields.state ?? "new");
    if (!recurrenceKey || !state) return undefined;
    return {
      recurrenceKey,
      state,
      ref: optionalText(fields.ref, REF_LIMIT, found),
      recordCount: count(fields.recordCount),
      maxSeverity: readSeverity(fields.maxSeverity),
      undoes: optionalName(fields.undoes, ID_LIMIT),
      projects: Array.isArray(fields.projects) ? projectList(fields.projects) : undefined,
      postdatedVentIds: unlessEmpty(textList(fields.postdatedVentIds, ID_LIMIT)),
      regressions: regressionList(fields.regressions),
    };
  },
  group_title(fields, found) {
    const recurrenceKey = readKey(fields.recurrenceKey);
    const title = optionalText(fields.title, TITLE_LIMIT, found);
    return recurrenceKey && title ? { recurrenceKey, title } : undefined;
  },
  workaround_approval(fields, found) {
    const action = readApprovalAction(fields.action);
    const recurrenceKey = readKey(fields.recurrenceKey);
    const text = optionalText(fields.text, TEXT_LIMITS.workaround, found);
    if (!action || !recurrenceKey || !text) return undefined;
    const scope = fields.scope === "all" ? "all" : undefined;
    const signatures = signatureList(fields.signatures);
    return { action, recurrenceKey, text, signatures, projects: projectList(fields.projects), scope };
  },
  recurrence_curation(fields) {
    const action = readCurationAction(fields.action);
    const source = readKey(fields.sourceRecurrenceKey);
    const target = action === "remove" ? undefined : readKey(fields.targetRecurrenceKey);
    if (!action || !source || source === target || (!target && action !== "remove")) return undefined;
    const automatic = fields.automatic === true || undefined;
    const undoes = optionalName(fields.undoes, ID_LIMIT);
    return { action, sourceRecurrenceKey: source, targetRecurrenceKey: target, automatic, undoes };
  },
  retention_lifecycle(fields) {
    const action = readRetentionAction(fields.action);
    if (!action) return undefined;
    return {
      action,
      recurrenceKey: readKey(fields.recurrenceKey),
      requestedRecurrenceKey: readKey(fields.requestedRecurrenceKey),
      backupPath: optionalPath(fields.backupPath),
      archivedRecordCount: count(fields.archivedRecordCount) ?? 0,
      archivedRecordIds: textList(fields.archivedRecordIds, ID_LIMIT),
      beforeHash: optionalName(fields.beforeHash, HASH_LIMIT),
      afterHash: optionalName(fields.afterHash, HASH_LIMIT),
      regressions: regressionList(fields.regressions),
    };
  },
  retention_ids: (fields) => ({ archivedRecordIds: textList(fields.archivedRecordIds, ID_LIMIT) }),
  vent_amendment(fields, found) {
    const action = readAmendAction(fields.action);
    if (!action || typeof fields.ventId !== "string") return undefined;
    const changes = action === "amend" ? cleanChanges(fieldsOf(fields.changes), found) : undefined;
    return { action, ventId: fields.ventId, changes };
  },
};

export function readEvent<Type extends EventType>(eventType: Type, fields: Fields): EventOf<Type> | undefined {
  const found = new Set<string>();
  const body = BODY_READERS[eventType](fields, found);
  if (!body) return undefined;
  const { source, author } = fieldsOf(fields.context);
  return withoutUndefined({
    schemaVersion: 1,
    eventType,
    id: optionalName(fields.id, ID_LIMIT),
    createdAt: optionalName(fields.createdAt, ID_LIMIT) ?? "",
    order: count(fields.order),
    ...body,
    note: optionalText(fields.note, NOTE_LIMIT, found),
    context: { source: optionalName(source, ID_LIMIT), ...(author ? { author: optionalName(author, ID_LIMIT) } : {}) },
    privacy: privacyOf(found, fields.privacy),
  }) as unknown as EventOf<Type>;
}

export function newEvent<Type extends EventType>(
  eventType: Type,
  body: Bodies[Type] & { note?: string },
  source: string,
): EventOf<Type> {
  const event = readEvent(eventType, { ...body, id: randomUUID(), createdAt: timestamp(), context: { source } });
  if (!event) throw new TypeError(`A ${eventType} event lacks a required field.`);
  return event;
}
