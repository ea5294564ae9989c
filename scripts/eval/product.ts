// The product as a user runs it: real actions on a real, temporary store.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { regroup } from "../../src/actions/decide/curate.ts";
import { record } from "../../src/actions/record/record.ts";
import { ventRecord } from "../../src/model/vent-record.ts";
import { Person } from "../support/person.ts";
import type { Method } from "./score.ts";

export const oneByOne: Method = (notes) =>
  inNewStore(async (person) => {
    const placed = [];
    for (const { summary, evidence } of notes) {
      // The tool anchors it, so that a very short note is not refused as junk.
      const { recurrenceGroup, similar } = await person.call(record, {
        summary,
        evidence: evidence || undefined,
        tool: "eval",
      });
      const offered = recurrenceGroup.count > 1 ? [] : similar.map(({ recurrenceKey }) => recurrenceKey);
      placed.push({ group: recurrenceGroup.recurrenceKey, offered });
    }
    return placed;
  });

/** The store starts as the original tool would have left it: grouped by exact wording alone. */
export const regroupApply: Method = (notes) =>
  inNewStore(async (person) => {
    const vents = notes.map(({ summary, evidence }, index) => ventRecord({ id: `${index}`, summary, evidence }));
    await person.db.write((_, writer) => writer.append(person.db.store.logs.vents, vents));
    await person.call(regroup, { mode: "apply" });
    return person.db.read((ledger) => ledger.vents.map(({ group }) => ({ group: group?.key })));
  });

async function inNewStore<T>(work: (person: Person) => Promise<T>): Promise<T> {
  const storeDir = mkdtempSync(join(tmpdir(), "vent-eval-"));
  try {
    return await work(new Person(storeDir));
  } finally {
    rmSync(storeDir, { recursive: true, force: true });
  }
}
