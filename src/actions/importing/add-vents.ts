import type { VentRecord } from "../../membrane/vent-record.ts";
import type { Store } from "../../store/store.ts";
import { paced } from "../../support/pace.ts";
import { findTwins } from "./twins.ts";

/** Appends the records that the store neither has nor has archived, under their own id or a twin's. Call it locked. */
export async function addVents(
  records: readonly VentRecord[],
  store: Store,
): Promise<{ added: VentRecord[]; twins: Map<string, string> }> {
  const seen = store.archivedIds();
  const unseen: VentRecord[] = [];
  await paced(records, (record) => {
    if (!seen.has(record.id) && !store.logs.vents.contents.has(record.id)) unseen.push(record);
    seen.add(record.id);
  });
  const twins = await findTwins(unseen, store);
  const added = unseen.filter(({ id }) => !twins.has(id));
  let bytes = 0;
  await paced(added, (record) => {
    bytes += Buffer.byteLength(JSON.stringify(record)) + 1;
  });
  store.assertRoom(bytes);
  await store.logs.vents.append(added);
  return { added, twins };
}
