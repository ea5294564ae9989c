import fc from "fast-check";
import { expect, test } from "vitest";
import { call } from "../../src/actions/execute.ts";
import { Listing, MAX_ROWS_SHOWN } from "../../src/inbox/listing.ts";
import { oldVent, testStore } from "../support/store.ts";

const GROUPS = 200;

/** Group `n` costs 10 + n minutes, and each finding's cost lies between two groups' or beyond them all. */
async function listingWith(costs) {
  const createdAt = new Date().toISOString();
  const vents = Array.from({ length: GROUPS }, (_, n) => oldVent(`bug:g${n}`, { createdAt, minutesLost: n }));
  const store = testStore().write("vents.jsonl", vents);
  const findings = costs.map((cost, n) => ({ id: `f${n}`, cost: cost + 0.5, example: {}, projects: [], seconds: 0 }));
  const person = { via: "cli", role: "person", cwd: store.cwd, env: {}, knownFindings: [] };
  const listing = new Listing((action, params) => call(action, params, person, store.db), { findings }, {});
  await listing.reload();
  const all = [...vents.map(({ recurrenceKey }, n) => ({ id: recurrenceKey, cost: 10 + n })), ...findings];
  return { listing, ids: all.sort((a, b) => b.cost - a.cost).map(({ id }) => id) };
}

test("whatever the moves, the rows on screen are those of one list of all groups and findings", async () => {
  const anyCost = fc.oneof(fc.integer({ min: 0, max: 250 }), fc.constantFrom(0, 150, 250));
  const move = fc.constantFrom(1, -1, MAX_ROWS_SHOWN, MAX_ROWS_SHOWN, -MAX_ROWS_SHOWN, 1000, -1000);
  const property = fc.asyncProperty(
    fc.array(anyCost, { maxLength: 100, size: "max" }),
    fc.array(move, { minLength: 15, maxLength: 15 }),
    async (costs, moves) => {
      const { listing, ids } = await listingWith(costs);
      let at = 0;
      for (const rows of moves) {
        await listing.select(listing.index + rows, MAX_ROWS_SHOWN);
        at = Math.max(0, Math.min(at + rows, ids.length - 1));
        expect([listing.index, listing.total]).toEqual([at, ids.length]);
        const first = Math.max(0, at - MAX_ROWS_SHOWN + 1);
        const near = ids.slice(first, at + MAX_ROWS_SHOWN);
        expect(near.map((_, offset) => listing.rowAt(first + offset)?.id)).toEqual(near);
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 25 });
});
