// Every vent that the store still has, with each wording that it has had. The ledger knows only the live ones, as they are now.
import type { AmendEvent } from "../model/events.ts";
import type { StoredVent } from "../model/vent-record.ts";
import { backupFiles, readBackupIfSound, ventsInBackup } from "../store/backup.ts";
import type { Store } from "../store/store.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { AmendedVent } from "./amended-vent.ts";
import { eventsToApply } from "./event-order.ts";

/** A vent in the store or a backup, retracted or not. */
export interface KeptVent {
  id: string;
  isArchived: boolean;
  /** As it was recorded, then after each amendment. */
  versions: AmendedVent[];
  current: AmendedVent;
}

export async function keptVents({ logs, paths }: Store): Promise<KeptVent[]> {
  const amendments = new Map<string, AmendEvent[]>();
  for (const event of eventsToApply(logs.amendEvents.contents.entries, 0)) {
    getOrCreate(amendments, event.ventId, () => []).push(event);
  }
  const kept = new Map<string, KeptVent>();
  const keep = (fields: StoredVent, isArchived: boolean): void => {
    if (kept.has(fields.id)) return;
    const events = amendments.get(fields.id) ?? [];
    const versions = Array.from({ length: events.length + 1 }, (_, count) => {
      const version = new AmendedVent(fields, kept.size);
      for (const event of events.slice(0, count)) version.amend(event);
      return version;
    });
    kept.set(fields.id, { id: fields.id, isArchived, versions, current: versions.at(-1) as AmendedVent });
  };
  await forEachYielding(logs.vents.contents.entries, (fields) => keep(fields, false));
  for (const path of backupFiles(paths.backupDir)) {
    const backup = await readBackupIfSound(path);
    if (backup) await forEachYielding(await ventsInBackup(backup), (fields) => keep(fields, true));
  }
  return [...kept.values()];
}
