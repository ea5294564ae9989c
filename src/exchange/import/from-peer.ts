// Turns another tool's entries into vents, joins their repeats, and closes the groups that its log marks as closed.
import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "../../ledger/database.ts";
import type { Group } from "../../ledger/group.ts";
import { writeJoins } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { joinsOnArrival } from "../../ledger/regrouping.ts";
import { cleanLines } from "../../membrane/text.ts";
import { newEvent, type ReviewEvent } from "../../model/events.ts";
import { messageOf, splitMessage, TEST_MESSAGE } from "../../model/message.ts";
import { TEXT_LIMITS, type TextField, type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { countOf, unique } from "../../support/collections.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { sha256 } from "../../support/hash.ts";
import { isAbsoluteAnywhere } from "../../support/paths.ts";
import { isoTime, timeOf } from "../../support/time.ts";
import { addVents } from "./add-vents.ts";
import type { Intake } from "./imported.ts";
import type { Closing, PeerEntry, PeerFile } from "./peer-entry.ts";
import type { ProjectFinder } from "./project-finder.ts";

const UNREADABLE_SHOWN = 20;
/** The folders in which tools keep their logs, below the project's own. */
const TOOL_FOLDER = /[\\/](?:\.learnings|\.agents[\\/]friction-log)(?:[\\/].*)?$/;
/** The text before the first blank line, list or code block, if it is long enough to be a summary. */
const FIRST_PARAGRAPH = /^[^#\n].{11,}?(?=\n\n|\n\s*(?:[-*+] |```))/s;

/** Each step can be done again, so a second run finishes one that was killed. */
export async function importPeerFile(
  file: PeerFile,
  path: string,
  projects: ProjectFinder,
  db: Database,
): Promise<Intake> {
  const stats = statSync(path);
  const folder = (stats.isDirectory() ? path : dirname(path)).replace(TOOL_FOLDER, "");
  const fileDate = isoTime(Math.min(stats.mtimeMs, Date.now()));
  const idOf = idMaker(await db.read(({ store }) => store.logs.vents.contents));
  const entries = new Map<VentRecord, PeerEntry>();
  await forEachYielding(file.entries, (entry) => {
    const { createdAt = fileDate, tags, severity, channel, agent, cwd } = entry;
    const found = new Set<string>();
    const told = splitMessage(entry.text, found);
    const context = {
      cwd: cwd && isAbsoluteAnywhere(cwd) ? cwd : undefined,
      ...projects.ofEntry(entry, folder),
      agent,
    };
    const fields = { ...textsOf(entry, told, found), id: idOf(entry, told), createdAt, tags, severity, channel };
    const record = ventRecord({ ...fields, context: { ...context, source: SOURCES.import } }, found);
    if (record.summary !== "" && record.summary !== TEST_MESSAGE) entries.set(record, entry);
  });

  const { added, twins } = await db.write((_, writer) => addVents([...entries.keys()], db.store, writer));
  const ids = [...entries.keys()].map(({ id }) => id);
  const joins = await db.read((ledger) => joinsOnArrival(ledger, notYetMatched(ids, ledger)));
  const joined = await writeJoins(joins, db, SOURCES.import);
  const closings = new Map<string, Closing>();
  for (const [{ id }, { closing }] of entries) if (closing) closings.set(twins.get(id) ?? id, closing);
  const { decisions, ...notClosed } = await closeGroups(closings, db);
  return {
    format: file.format,
    ids: added.map(({ id }) => id),
    skipped: file.entries.length - added.length,
    decisions,
    joined: joined.length,
    undated: countOf(added, (record) => !entries.get(record)?.createdAt),
    leftOut: { otherKinds: file.ignored, cutShort: countOf(added, isCutShort), ...notClosed },
    unreadableCount: file.unreadable.length,
    unreadable: file.unreadable.slice(0, UNREADABLE_SHOWN),
  };
}

type Texts = ReturnType<typeof splitMessage>;

/** An entry's id comes from its content, so a second import, in any time zone, finds it already there. */
function idMaker(stored: { has(id: string): boolean }): (entry: PeerEntry, told: Texts) => string {
  const repeats = new Map<string, number>();
  const idOf = ({ sourceId, writtenAt }: PeerEntry, told: Texts): string => {
    const identity = sha256([sourceId, writtenAt, messageOf(told)].join("\n"));
    // With no id to tell them apart, two equal entries of one minute are two vents.
    const repeat = sourceId ? 0 : (repeats.get(identity) ?? 0);
    repeats.set(identity, repeat + 1);
    return sha256(`${identity}\n${repeat}`).slice(0, 32);
  };
  return (entry, told) => {
    // Release 0.1.0 stored an entry with its mark in it.
    const withMark = entry.markedText && idOf(entry, splitMessage(entry.markedText));
    return withMark && stored.has(withMark) ? withMark : idOf(entry, told);
  };
}

/** The summary is the entry's title, or else its first sentence. Later paragraphs keep their lines. */
function textsOf({ text, fields = {} }: PeerEntry, told: Texts, found: Set<string>): Texts {
  const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n");
  const { summary, evidence } = fields;
  if (summary) return { ...fields, summary, evidence: joined(text === summary ? "" : text, evidence) };
  // It is redacted before it is split, since a secret can span the cut.
  const whole = text.includes("\n") ? cleanLines(text, TEXT_LIMITS.summary + TEXT_LIMITS.evidence + 2, found) : "";
  const opening = FIRST_PARAGRAPH.exec(whole)?.[0];
  const first = opening ? splitMessage(opening) : told;
  const later = opening && whole.slice(opening.length).trim();
  return { ...fields, summary: first.summary, evidence: joined(first.evidence, later, evidence) };
}

function isCutShort(record: VentRecord): boolean {
  return Object.entries(TEXT_LIMITS).some(([name, limit]) => {
    const text = record[name as TextField];
    return text?.endsWith("…") && text.length >= limit - 1;
  });
}

/** Joins are written in the order of their vents, so all vents before the last that was joined have had their turn. */
function notYetMatched(ids: readonly string[], ledger: Ledger): Set<string> {
  const vents = ids.flatMap((id) => ledger.ventById(id) ?? []).sort((a, b) => a.position - b.position);
  const firstOfKey = new Map(vents.toReversed().map((vent) => [vent.key, vent]));
  const last = vents.findLastIndex(
    (vent) =>
      firstOfKey.get(vent.key) === vent &&
      ledger.curation.aliases.get(vent.key)?.event.context.source === SOURCES.import,
  );
  return new Set(vents.slice(last + 1).map(({ fields }) => fields.id));
}

/** `closings` is by vent id. */
async function closeGroups(
  closings: ReadonlyMap<string, Closing>,
  db: Database,
): Promise<{ decisions: number; stillOpen?: number; overruled?: number }> {
  if (closings.size === 0) return { decisions: 0 };
  return db.write(async (ledger, writer) => {
    const { reviewEvents } = db.store.logs;
    const groups = unique([...closings.keys()].flatMap((id) => ledger.ventById(id)?.group ?? []));
    const events: ReviewEvent[] = [];
    const notClosed = { stillOpen: 0, overruled: 0 };
    await forEachYielding(groups, (group) => {
      if (!group.isOpen) return;
      const event = closingEvent(group, closings);
      if (!event) notClosed.stillOpen++;
      else if (reviewEvents.contents.has(event.id)) return;
      else if (timeOf(group.review?.createdAt) > timeOf(event.createdAt)) notClosed.overruled++;
      else events.push(event);
    });
    await writer.append(reviewEvents, events);
    return { decisions: events.length, ...notClosed };
  });
}

/** None if a vent of the group is still open. One that came after a dated fix does not count: it is a regression. */
function closingEvent({ key, vents }: Group, closings: ReadonlyMap<string, Closing>): ReviewEvent | undefined {
  const closed = vents.flatMap((vent) => {
    const closing = closings.get(vent.fields.id);
    return closing ? { vent, closing, time: Math.max(vent.time, timeOf(closing.at)) } : [];
  });
  const { vent, closing, time } = closed.reduce((latest, each) => (each.time >= latest.time ? each : latest));
  const { state, at, note, ref } = closing;
  const isRegression = (other: { time: number }): boolean => state === "resolved" && !!at && other.time > time;
  if (vents.some((other) => !closings.has(other.fields.id) && !isRegression(other))) return undefined;

  const decidedAt = Math.min(time, Date.now());
  const projects = unique(closed.map((each) => each.vent.project));
  const postdatedVentIds = closed.flatMap((each) => (each.vent.time > decidedAt ? each.vent.fields.id : []));
  const body = { recurrenceKey: key, state, note, ref, projects, postdatedVentIds };
  const id = sha256(`${state}\n${vent.fields.id}`).slice(0, 32);
  return { ...newEvent("review_state", body, SOURCES.import), id, createdAt: isoTime(decidedAt) };
}
