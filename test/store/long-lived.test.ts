import fc from "fast-check";
import { expect, test } from "vitest";
import { VentError } from "../../src/support/errors.ts";
import { testStore } from "../support/store.ts";

const SUMMARIES = [
  "pnpm is not installed in the sandbox",
  "The sandbox has no pnpm installed",
  "The formatter rewrites files I did not touch",
  "Formatter rewrote untouched files again",
  "Checkout test is flaky on CI",
];
const QUESTIONS = [
  "review all",
  "top",
  "list 100",
  "facets",
  "outcomes",
  "search sandbox files",
  "regroup",
  `preview ${SUMMARIES[1]}`,
  "retention history",
];

const pick = (items, n) => items[n % items.length];
const STEPS = [
  (store, { n }) => store.say(`record ${pick(SUMMARIES, n)} severity=${pick(["low", "high"], n)}`),
  (store, { n }) => store.say(`record ${pick(SUMMARIES, n)} key=bug:k${n % 3} tag=t${n % 2} minutes=${n}`),
  (store, { n, key }) => store.say(`review set ${pick(["resolved", "dismissed", "acknowledged"], n)} ${key}`),
  (store, { key }) => store.say(`review undo ${key}`),
  (store, { key, other }) => store.say(`curate merge ${key} ${other}`),
  (store, { key, n }) => store.say(`curate rename ${key} bug:k${n % 5}`),
  (store, { rawKey }) => store.say(`curate remove ${rawKey}`),
  (store, { id, other }) => store.say(`amend ${id} key=${other}`),
  (store, { id, n }) => store.say(`amend ${id} summary="${pick(SUMMARIES, n)}" severity=critical`),
  (store, { id }) => store.say(`retract ${id}`),
  (store, { key, n }) => store.say(`workaround approve ${key} way ${n}`),
  (store) => store.say("regroup apply"),
  async (store, { key, backups }) => {
    await store.say(`review set dismissed ${key}`);
    backups.push(await store.archive(key));
  },
  (store, { backups, n }) => backups.length > 0 && store.restore(pick(backups, n), "mode=merge"),
];

async function answers(store) {
  const all = [];
  for (const line of [...QUESTIONS, ...(await store.keys()).map((key) => `review show ${key}`)]) {
    const { shown, recordPreview, ...details } = await store.say(line);
    all.push(JSON.stringify(details, (name, value) => (name === "generatedAt" ? undefined : value)));
  }
  return all;
}

test("a long-lived process answers as a fresh one does, whatever it or a second process has done", async () => {
  const step = fc.record({
    act: fc.constantFrom(...STEPS, STEPS[0], STEPS[1]),
    n: fc.nat(59),
    bySecond: fc.boolean(),
    thenAsk: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30, size: "max" }), async (steps) => {
      const first = testStore();
      const second = first.other();
      const backups = [];
      await first.say(`record ${SUMMARIES[0]}`);
      for (const { act, n, bySecond, thenAsk } of steps) {
        const keys = [...(await second.keys()), "bug:none"];
        const { id = "none", recurrenceKey: rawKey = "none" } = pick(first.lines(), n) ?? {};
        const chosen = { n, id, rawKey, backups, key: pick(keys, n), other: pick(keys, n >> 2) };
        await Promise.resolve(act(bySecond ? second : first, chosen)).catch((error) =>
          expect(error).toBeInstanceOf(VentError),
        );
        if (thenAsk) expect(await answers(first)).toEqual(await answers(first.other()));
      }
    }),
    { seed: 7, numRuns: 30 },
  );
});
