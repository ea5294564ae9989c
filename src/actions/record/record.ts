import { randomUUID } from "node:crypto";
import { Optional, Object as Params } from "sinclair-typebox";
import { workaroundForVent } from "../../advice/workarounds.ts";
import { routeFor } from "../../exchange/channels/route.ts";
import { text } from "../../grammar/field.ts";
import type { Syntax } from "../../grammar/syntax.ts";
import { usageError } from "../../grammar/validate.ts";
import { type GroupStatus, summarise } from "../../ledger/describe.ts";
import { isClosed } from "../../ledger/flags.ts";
import { joinEvent, type Placement, place, prepareToPlace } from "../../ledger/joins.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { keyForSummary } from "../../ledger/lookup.ts";
import { covers, projectName, projectOfStamps } from "../../ledger/projects.ts";
import { shortIdOf } from "../../ledger/titles.ts";
import { judge, type Quality } from "../../membrane/quality.ts";
import { visible } from "../../membrane/text.ts";
import { categoryOfKey, keyFromHint, readKey } from "../../model/keys.ts";
import { messageOf } from "../../model/message.ts";
import { type StoredVent, type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { withoutUndefined } from "../../support/collections.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { checkoutOf } from "../../support/git.ts";
import { timestamp } from "../../support/time.ts";
import { type Joined, previewView, recordView } from "../../views/replies.ts";
import { shortVentId } from "../../views/vents.ts";
import { type Context, defineAction, type Role } from "../action.ts";
import { assertUnderCaps } from "./caps.ts";
import { type VentFields, type VentParams, ventParams, withOurFieldNames } from "./fields.ts";

const params = Params({ ...ventParams.properties, channel: Optional(text("channel")) });
const recordSyntax = { usage: "record <summary…>", params } satisfies Syntax;
const previewSyntax = { usage: "preview <summary…>", params } satisfies Syntax;

export const record = defineAction({
  ...recordSyntax,
  about: "Record a vent",
  section: "Record",
  role: "reporter",
  omitsSkippedLines: true,
  async run({ channel, ...report }, context) {
    const { db, role, source } = context;
    const { vents, curationEvents } = db.store.logs;
    const route = await routeFor(channel, context);
    const vent = newVent(recordSyntax, report, context, route.channel);
    if (!vent.quality.recordable) throw new VentError("refused", `Not recorded. ${vent.quality.issues.join(" ")}`);
    const project = projectOfStamps(vent.record.context);

    const stored = await db.write(
      async (before, writer) => {
        const keyed = withKeyIn(before, vent);
        await assertUnderCaps(before, keyed.record, context);
        const { record, join, similar } = await place(keyed, before);
        const ledger = await writer.append(vents, [record as StoredVent]);
        // The vent is safe by now. If the disk has no room for its join, it simply stands alone.
        const joined =
          join && (await writer.append(curationEvents, [joinEvent(join, source)]).catch(unlessSystemError));
        const recurrenceGroup = groupStatus(record, joined ?? ledger, role);
        return { record, recurrenceGroup, similar, joined: joined && join && describeJoin(join, record, role) };
      },
      (ledger) => prepareToPlace(vent.record, ledger),
    );
    const outgoing = {
      message: messageOf(stored.record),
      project: projectName(project),
      group: stored.recurrenceGroup.recurrenceKey,
      trigger: stored.record.tags[0],
    };
    return { ...stored, deliveries: await route.send({ ...stored.record, ...outgoing }) };
  },
  view: recordView,
});

export const preview = defineAction({
  ...previewSyntax,
  about: "Show how a vent would be stored, and write nothing",
  section: "Record",
  role: "reporter",
  omitsSkippedLines: true,
  async run({ channel, ...report }, context) {
    const vent = newVent(previewSyntax, report, { ...context, source: SOURCES.preview }, channel);
    // Unlike records, previews are not capped, so candidates would let a reporter list the store.
    const { record, join, similar } =
      context.role === "reporter"
        ? { record: vent.record, join: undefined, similar: [] }
        : await context.db.read((ledger) => place(withKeyIn(ledger, vent), ledger));
    const { quality } = vent;
    return { recordPreview: record, wouldRecord: quality.recordable, quality, wouldJoin: join?.target, similar };
  },
  view: previewView,
});

/** `undo` has the words of a command. A reporter may not split a group, but may move its own vent out of one. */
function describeJoin(
  { source, score, terms, title }: Required<Placement>["join"],
  { id }: VentRecord,
  role: Role,
): Joined {
  const vent = shortVentId(id);
  const undo = role === "reporter" ? ["amend", vent, `key=vent-${vent}`] : ["curate", "remove", shortIdOf(source)];
  return { score, terms, title, undo };
}

function unlessSystemError(error: unknown): undefined {
  if (systemCode(error)) return undefined;
  throw error;
}

/** Any field but these gives a vent a concrete detail, which the quality check calls an anchor. */
const NO_ANCHORS = new Set(["summary", "category", "severity", "minutesLost", "channel"]);

interface NewVent {
  record: VentRecord;
  quality: Quality;
  /** The key as the caller gave it, if they gave one. */
  givenKey?: string;
}

/** A vent as it would be stored. This reads nothing of the store. */
function newVent(syntax: Syntax, params: VentParams, context: Context, channel?: string): NewVent {
  const found = new Set<string>();
  const report = withOurFieldNames(params, found);
  const summary = visible(report.summary ?? "").trim() && report.summary;
  if (!summary) throw usageError(syntax, "A vent needs a summary: say in a sentence what got in the way.");
  const hint = report.recurrenceKey;
  const category = (hint && categoryOfKey(hint)) || report.category || "other";
  const { cwd, session, sessionFile, agent, model, source } = context;
  const { project, repo, branch } = checkoutOf(cwd);
  const stamps = { cwd, sessionFile, source, session, project, repo, branch, agent, model };
  const fields = { ...report, summary, category, channel, id: randomUUID(), createdAt: timestamp(), context: stamps };
  const record = ventRecord({ ...fields, recurrenceKey: hint && keyFromHint(hint, category, found) }, found);
  const signatures = signaturesOf(record, context);
  if (signatures.length > 0) record.signatures = signatures;
  return {
    record,
    quality: judge(record.summary, { anchored: isAnchored(report), category }),
    givenKey: readKey(hint),
  };
}

/** Evidence often mentions what else was tried, so it is used only if the summary names no recent failure. */
function signaturesOf({ summary, evidence, tool }: VentRecord, context: Context): string[] {
  const namedIn = (text: string): string[] => context.signaturesFor?.(text, tool) ?? [];
  const bySummary = namedIn(summary);
  return bySummary.length > 0 || !evidence ? bySummary : namedIn(`${summary} ${evidence}`);
}

function withKeyIn(ledger: Ledger, vent: NewVent): NewVent {
  const { record, givenKey } = vent;
  if (givenKey) return vent;
  return { ...vent, record: { ...record, recurrenceKey: keyForSummary(ledger, record.category, record.summary) } };
}

function isAnchored(report: VentFields): boolean {
  return Object.entries(report).some(([name, value]) => !NO_ANCHORS.has(name) && String(value).trim() !== "");
}

/** What the author of a vent is told of its group. It never holds a review note or an unapproved workaround. */
export function groupStatus({ id, recurrenceKey }: VentRecord, ledger: Ledger, role: Role): GroupStatus {
  const vent = ledger.ventById(id);
  // Another process may have archived it this very instant.
  if (!vent?.group) return { recurrenceKey, count: 1, reviewState: "new" };
  const { group } = vent;
  const isCovered = !group.review || !isClosed(group.state) || covers(group.review, vent.project);
  const essentials = withoutUndefined<GroupStatus>({
    recurrenceKey: group.key,
    count: group.count,
    reviewState: isCovered ? group.state : "new",
    flag: isCovered ? group.flag : undefined,
    approvedWorkaround: workaroundForVent(vent, ledger)?.text,
  });
  if (role === "reporter") return essentials;
  return { ...withoutUndefined({ ...summarise(group), flag: undefined }), ...essentials };
}
