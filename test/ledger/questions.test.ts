import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { openQuestions } from "../../src/ledger/regrouping.ts";
import { testStore } from "../support/store.ts";

const questionsOf = (store) => store.db.read(openQuestions);

test("a doubtful pair is asked about until it is answered no", async () => {
  const store = testStore();
  await store.tool({ summary: "Port 3000 is in use" });
  await store.tool({ summary: "Port 8080 is in use" });
  const [{ kind, source, target }] = await questionsOf(store);
  expect([kind, source.title, target.title]).toEqual(["duplicate", "Port 8080 is in use", "Port 3000 is in use"]);
  await store.say(`curate apart ${source.shortId} ${target.shortId}`);
  expect(await questionsOf(store.other())).toEqual([]);
  expect(await store.keys()).toHaveLength(2);
});

describe("a problem that was fixed", () => {
  const FIRST = "The seed script hangs on the orders table";
  const REWORDED = "Seed script is stuck waiting for a lock on the orders table";
  const COPY = "The seed script hangs again on the orders table";

  async function fixed({ isArchived }) {
    const store = testStore();
    await store.tool({ summary: FIRST, recurrenceKey: "bug:first" });
    await store.say("resolve bug:first");
    if (isArchived) await store.archive("bug:first");
    await setTimeout(2);
    return store;
  }

  describe.each([{ isArchived: false }, { isArchived: true }])("(%j)", (how) => {
    test("regresses on all but the same words", async () => {
      const { recurrenceGroup } = await (await fixed(how)).tool({ summary: COPY });
      expect(recurrenceGroup).toMatchObject({ recurrenceKey: "bug:first", flag: "regressed" });
    });

    test("is offered for a rewording, and the agent can confirm it", async () => {
      const store = await fixed(how);
      const { shown, recurrenceGroup } = await store.tool({ summary: REWORDED });
      expect(recurrenceGroup.reviewState).toBe("new");
      expect(shown).toContain(`"${FIRST}" (resolved, so a possible regression)`);
      const confirmed = await store.tool(JSON.parse(/\{.*\}/.exec(shown)[0]));
      expect(confirmed.recurrenceGroup).toMatchObject({ recurrenceKey: "bug:first", flag: "regressed" });
      expect(await questionsOf(store)).toEqual([]);
    });

    test.each(["merge", "apart"])("is shown to a person as a possible regression until: curate %s", async (answer) => {
      const store = await fixed(how);
      const { record } = await store.tool({ summary: REWORDED });
      const [{ kind, source, target }, ...others] = await questionsOf(store.other());
      expect([kind, target.title, others]).toEqual(["regression", FIRST, []]);
      expect((await store.group(record.id)).possibleRegressionOf).toEqual([target.shortId]);
      expect((await store.say("regroup apply")).shown).toContain("Possible regressions");

      await store.say(`curate ${answer} ${source.shortId} ${target.shortId}`);
      const { flag, possibleRegressionOf } = await store.group(record.id);
      expect([flag, possibleRegressionOf]).toEqual([answer === "merge" ? "regressed" : undefined, undefined]);
      expect(await questionsOf(store)).toEqual([]);
    });

    test("is not offered in another project", async () => {
      const store = await fixed(how);
      expect((await store.tool({ summary: COPY }, { cwd: store.home })).similar).toEqual([]);
    });
  });

  test.each([
    ["deleted", (store) => rmSync(store.path("backups"), { recursive: true })],
    ["erased", (store) => store.other().say("erase bug:first apply")],
  ])("is forgotten by a running process once its backup is %s", async (_, remove) => {
    const store = await fixed({ isArchived: true });
    expect((await store.say(`preview ${REWORDED}`)).similar).toHaveLength(1);
    await remove(store);
    expect((await store.tool({ summary: REWORDED })).similar).toEqual([]);
  });

  test("keeps its fix in the merge that review similar suggests", async () => {
    const store = await fixed({ isArchived: false });
    await store.tool({ summary: REWORDED });
    await store.say(/curate merge .*/.exec((await store.say("review similar bug:first")).shown)[0]);
    expect((await store.group("bug:first")).flag).toBe("regressed");
  });

  test("or that has a workaround, is joined by a rewording only while it has neither", async () => {
    const store = testStore();
    await store.tool({ summary: FIRST, recurrenceKey: "bug:first" });
    expect((await store.say(`preview ${REWORDED}`)).wouldJoin).toBe("bug:first");
    await store.say("workaround approve bug:first Stop the dev server first");
    const reworded = await store.tool({ summary: REWORDED });
    expect([reworded.recurrenceGroup.approvedWorkaround, reworded.similar.length]).toEqual([undefined, 1]);
    expect((await store.tool({ summary: COPY })).recurrenceGroup.approvedWorkaround).toBe("Stop the dev server first");
  });
});
