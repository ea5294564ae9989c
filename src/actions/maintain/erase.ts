import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import { planErasure } from "../../ledger/erasure.ts";
import { type KeptVent, keptVents } from "../../ledger/kept-vents.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { shortIdOf } from "../../ledger/titles.ts";
import { ID_LIMIT, textList } from "../../model/vent-record.ts";
import { erase as eraseFromFiles } from "../../store/erasure.ts";
import type { ErasePlan } from "../../store/line-eraser.ts";
import { Outbox } from "../../store/outbox.ts";
import { readSyncSettings } from "../../store/sync-settings.ts";
import { countOf, unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { type Erasure, eraseView } from "../../views/erase.ts";
import { defineAction } from "../action.ts";
import { readGroupId } from "../params.ts";

/** As much of a vent's id as the views show. Nothing shorter will do, since an erasure cannot be undone. */
const MIN_ID_LENGTH = 8;
const VENTS_SHOWN = 5;

export const erase = defineAction({
  usage: "erase <id> [mode]",
  about: "Show what would go of a vent or a group; apply removes its text from every file, for good",
  section: "Maintain",
  role: "person",
  worksPastLimit: true,
  params: Params({
    id: text("id", { expects: "a vent's id, or a group's short id or key", offers: "keys", read: readGroupId }),
    mode: Optional(oneOf("mode", ["apply"])),
  }),
  async run({ id, mode }, { db }): Promise<Erasure> {
    if (mode !== "apply") {
      return db.read(async (ledger) => {
        const { summary, vents } = await planFor(id, ledger);
        const samples = vents.slice(0, VENTS_SHOWN).map(({ current }) => current.record());
        return { ...summary, applied: false, samples, damagedBackups: [] };
      });
    }
    return db.write(async (ledger) => {
      const { summary, plan } = await planFor(id, ledger);
      return { ...summary, applied: true, samples: [], damagedBackups: await eraseFromFiles(db.store, plan) };
    });
  },
  view: eraseView,
  hasFailed: ({ damagedBackups }) => damagedBackups.length > 0,
});

interface Planned {
  plan: ErasePlan;
  vents: KeptVent[];
  summary: Omit<Erasure, "applied" | "samples" | "damagedBackups">;
}

async function planFor(given: string, ledger: Ledger): Promise<Planned> {
  const kept = await keptVents(ledger.store);
  const groupOf = ({ current }: KeptVent): string => ledger.curation.resolve(current.key);
  const { id, ventIds } = findTarget(given, kept, ledger);
  const ids = new Set(ventIds);
  const plan = await planErasure(ledger, kept, ventIds);
  const vents = kept.filter((vent) => ids.has(vent.id));
  const group = vents[0] && groupOf(vents[0]);
  const others = countOf(kept, (vent) => !ids.has(vent.id) && groupOf(vent) === group);
  const changed = new Map(plan.eventChanges);
  const endsApproval = (eventId: string): boolean => {
    const change = changed.get(eventId);
    const isRemoved = change === null;
    return isRemoved || Boolean(change?.action);
  };
  const remainingGroup =
    group && others > 0
      ? { id: shortIdOf(new Map(plan.newKeys).get(group) ?? group), oldId: shortIdOf(group), count: others }
      : undefined;
  const summary = {
    id,
    ventIds,
    archivedCount: ventIds.length - countOf(vents, ({ isArchived }) => !isArchived),
    eventCount: changed.size,
    workaroundCount: countOf([...ledger.decisions.approvals.values()], (approval) => endsApproval(approval.id)),
    remainingGroup,
    ...copiesOf(vents, ids, ledger.store.paths.storeDir),
  };
  return { plan, vents, summary };
}

function copiesOf(
  vents: KeptVent[],
  ids: ReadonlySet<string>,
  storeDir: string,
): Pick<Erasure, "copyCount" | "sinks" | "channels" | "syncedProjects"> {
  const outbox = new Outbox(storeDir);
  const sinks = outbox.sinksThatGot(ids);
  const copyCount = countOf(outbox.list(), ({ ventId }) => ids.has(ventId));
  const projects = new Set(vents.map(({ current }) => current.project));
  const channels = unique(vents.map(({ current }) => current.fields.channel));
  return {
    copyCount,
    sinks,
    // Earlier releases kept no list of what was sent. Without one, the vents' channels say where copies may be.
    channels: sinks.length + copyCount > 0 ? [] : textList(channels, ID_LIMIT),
    syncedProjects: readSyncSettings(storeDir).remotes.flatMap(({ project }) => (projects.has(project) ? project : [])),
  };
}

/** The vents that an id or a key stands for, archived and retracted ones included, and the shortest way to name them. */
function findTarget(given: string, kept: KeptVent[], ledger: Ledger): { id: string; ventIds: string[] } {
  const { curation, store } = ledger;
  if (kept.some(({ id }) => id === given)) return { id: given, ventIds: [given] };
  // A receipt holds its group's key even after its backup was deleted.
  const receipts = store.logs.retentionEvents.contents.entries.filter((event) => "action" in event);
  const keys = unique([
    ...kept.map(({ current }) => current.key),
    ...receipts.flatMap(({ recurrenceKey }) => recurrenceKey ?? []),
    ...[...curation.aliases.values()].flatMap(({ source, target }) => [source, target]),
  ]);
  const named = keys.filter((key) => key === given || shortIdOf(key) === given.toLowerCase());
  const groups = unique(named.map((key) => curation.resolve(key)));
  const vents = kept.filter(({ id }) => given.length >= MIN_ID_LENGTH && id.startsWith(given));
  if (groups.length + vents.length > 1) {
    throw new VentError("not_found", `"${given}" names more than one vent or group. Give the whole id or key.`);
  }
  if (vents[0]) return { id: given, ventIds: [vents[0].id] };

  const isInGroup = (key = ""): boolean => curation.resolve(key) === groups[0];
  const keptIds = new Set(kept.map(({ id }) => id));
  const ventIds = unique([
    ...kept.filter(({ current }) => isInGroup(current.key)).map(({ id }) => id),
    ...receipts
      .filter(({ recurrenceKey }) => isInGroup(recurrenceKey))
      .flatMap(({ archivedRecordIds }) => archivedRecordIds.filter((id) => !keptIds.has(id))),
  ]);
  if (groups[0] && ventIds.length > 0) return { id: shortIdOf(groups[0]), ventIds };
  const wasErased = given.length >= MIN_ID_LENGTH && [...store.erasedIds()].some((id) => id.startsWith(given));
  if (wasErased) throw new VentError("not_found", `Vent ${given} is erased already.`);
  const mend = `Give ${MIN_ID_LENGTH} or more characters of a vent's id, or a group's short id or whole key.`;
  throw new VentError("not_found", `No vent or group has the id "${given}". ${mend}`);
}
