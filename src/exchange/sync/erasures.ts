// What an erasure removes depends on what the store held, and teammates hold different things at different times.
// So each machine sends the ids and key hashes of what it removed, and every machine removes all that any of them lists.

import type { Writer } from "../../ledger/database.ts";
import { eraseVents } from "../../ledger/erasure.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { covers } from "../../ledger/projects.ts";
import { erase } from "../../store/erasure.ts";
import { type Tombstone, tombstone } from "../../store/tombstones.ts";
import { keyReplacer } from "../import/line-keys.ts";
import { ProjectKeys, type SharedEvent, sharedEvents } from "./project-keys.ts";

export type Erased = Pick<Tombstone, "kind" | "erased">;

/** Each thing once. */
export function tombstonesOf({ store }: Ledger, project: string): Tombstone[] {
  const own = store.tombstones.contents.entries.filter((each) => each.kind !== "message" && covers(each, project));
  return [...new Map(own.map((each) => [each.erased, each])).values()];
}

/** Those that are not yet known here, each once. */
export function newErasures(listed: readonly Erased[], ledger: Ledger, project: string): Erased[] {
  const known = new Set(tombstonesOf(ledger, project).map(({ erased }) => erased));
  return listed.filter(({ erased }) => {
    const isNew = !known.has(erased);
    known.add(erased);
    return isNew;
  });
}

/** Only this project's lines can be erased. Resolves to the number of vents that went. */
export async function applyErasures(listed: readonly Erased[], project: string, writer: Writer): Promise<number> {
  const before = await writer.current();
  const { store } = before;
  const fresh = newErasures(listed, before, project);
  const ventIds = fresh.flatMap(({ kind, erased }) => (kind === "vent" ? erased : []));
  const count = await eraseVents(before, ventIds, project);
  await store.addTombstones(
    fresh.flatMap(({ kind, erased }) => (kind === "vent" ? [] : tombstone(kind, erased, [project]))),
  );

  const ledger = await writer.current();
  const tombstones = tombstonesOf(ledger, project);
  const erasedIds = new Set(tombstones.map(({ erased }) => erased));
  if (erasedIds.size === 0) return count;
  const keys = await ProjectKeys.of(ledger, project);
  const replace = keyReplacer(tombstones);
  const newKeys = [...keys.own]
    .map((key): [string, string] => [key, replace(key)])
    .filter(([key, next]) => key !== next);
  const eventChanges = sharedEvents(ledger)
    .flat()
    .filter((event) => erasedIds.has(event.id) && !isOwnApproval(event) && keys.isOnlyAbout(event))
    .map(({ id }): [string, null] => [id, null]);
  if (newKeys.length + eventChanges.length > 0) {
    await erase(store, { ventIds: [], newKeys, emptiedKeys: [], eventChanges, tombstones: [] });
  }
  return count;
}

/** An approval made here is never erased by a teammate, since that could put an earlier one back in force. */
function isOwnApproval(event: SharedEvent): boolean {
  return event.eventType === "workaround_approval" && event.action !== "propose";
}
