import { expect, test } from "vitest";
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
