import { Optional, Object as Params } from "sinclair-typebox";
import { text } from "../grammar/field.ts";
import type { Syntax } from "../grammar/syntax.ts";
import { messageOf } from "../membrane/message.ts";
import type { StoredVent } from "../membrane/vent-record.ts";
import { SOURCES } from "../membrane/vocabulary.ts";
import { joinEvent } from "../recurrence/joins.ts";
import { projectName } from "../recurrence/projects.ts";
import { systemCode, VentError } from "../support/errors.ts";
import { previewView, recordView } from "../views/replies.ts";
import { defineAction } from "./action.ts";
import { assertUnderCaps } from "./shared/caps.ts";
import { newVent, place, projectOfRecord } from "./shared/new-vent.ts";
import { reportParams } from "./shared/report-params.ts";
import { routeFor } from "./shared/routing.ts";
import { standingOf } from "./shared/standing.ts";

const params = Params({ ...reportParams.properties, channel: Optional(text("channel")) });
const recordSyntax = { usage: "record <summary…>", params } satisfies Syntax;
const previewSyntax = { usage: "preview <summary…>", params } satisfies Syntax;

export const record = defineAction({
  ...recordSyntax,
  about: "Record a vent",
  section: "Record",
  role: "reporter",
  isVerbatim: true,
  async run({ channel, ...report }, context) {
    const { keeper, role, source } = context;
    const { vents, curationEvents } = keeper.store.logs;
    const route = await routeFor(channel, context);
    const vent = newVent(recordSyntax, report, context, route.channel);
    if (!vent.quality.recordable) throw new VentError("refused", `Not recorded. ${vent.quality.issues.join(" ")}`);
    const project = projectOfRecord(vent.record);

    const stored = await keeper.write(
      async (before, writer) => {
        assertUnderCaps(before, vent.record.context.session, context);
        const { record, join, similar } = await place(vent, before);
        const ledger = await writer.append(vents, [record as StoredVent]);
        // The vent is safe by now. If the disk has no room for its join, it simply stands alone.
        const joined =
          join && (await writer.append(curationEvents, [joinEvent(join, source)]).catch(unlessSystemError));
        const recurrenceGroup = standingOf(record, joined ?? ledger, role);
        return { record, recurrenceGroup, similar, joined: joined && join && { score: join.score, terms: join.terms } };
      },
      (ledger) => ledger.indexes.matcher(project),
    );
    const outgoing = {
      message: messageOf(stored.record),
      project: projectName(project),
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
  isVerbatim: true,
  async run({ channel, ...report }, context) {
    const vent = newVent(previewSyntax, report, { ...context, source: SOURCES.preview }, channel);
    // Unlike records, previews are not capped, so candidates would let a reporter list the store.
    const { record, join, similar } =
      context.role === "reporter"
        ? { record: vent.record, join: undefined, similar: [] }
        : await context.keeper.read((ledger) => place(vent, ledger));
    const { quality } = vent;
    return { recordPreview: record, wouldRecord: quality.recordable, quality, wouldJoin: join?.target, similar };
  },
  view: previewView,
});

function unlessSystemError(error: unknown): undefined {
  if (systemCode(error)) return undefined;
  throw error;
}
