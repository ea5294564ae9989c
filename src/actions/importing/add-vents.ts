import type { VentRecord } from "../../membrane/vent-record.ts";
import type { Writer } from "../../recurrence/keeper.ts";
import type { Store } from "../../store/store.ts";
import { paced } from "../../support/pace.ts";

/** Appends the records that the store neither has nor has archived, and returns those. */
export async function addVents(records: readonly VentRecord[], store: Store, writer: Writer): Promise<VentRecord[]> {
  const seen = store.archivedIds();
  const fresh: VentRecord[] = [];
  let bytes = 0;
  await paced(records, (record) => {
    if (seen.has(record.id) || store.logs.vents.contents.has(record.id)) return;
    seen.add(record.id);
    fresh.push(record);
    bytes += Buffer.byteLength(JSON.stringify(record)) + 1;
  });
  store.assertRoom(bytes);
  await writer.append(store.logs.vents, fresh);
  return fresh;
}
