import { expect, test } from "vitest";
import { oldVent, testStore } from "../support/store.ts";

const rowOf = (shown, words) => shown.split("\n").find((row) => row.includes(words));

test("a possible regression shows in top, in outcomes, and in both groups' detail with its two answers", async () => {
  const { say } = testStore();
  await say("record The corporate proxy drops uploads over 10 MB to the artifact registry key=bug:proxy");
  const [fix] = (await say("resolve bug:proxy")).groups;
  await say("record The artifact registry never gets big uploads through the proxy");
  const { shown, groups } = await say("top");
  const { shortId } = groups[0];

  expect(shown).toContain("1 possible regression");
  expect(rowOf(shown, "never gets")).toContain("regressed?");
  expect((await say("outcomes")).shown).toContain(`may be back as ${shortId}`);
  expect((await say(`show ${fix.shortId}`)).shown).toContain(`may be back as ${shortId}`);
  const [, yes] = /If it is back +\/agent_vent (.*)/.exec((await say(`show ${shortId}`)).shown);
  await say(yes);
  expect(rowOf((await say("top")).shown, "corporate proxy")).toMatch(/regressed$/);
});

test("a list leaves out the columns that tell nothing, and its titles line up", async () => {
  const store = testStore().write("vents.jsonl", [
    oldVent("bug:a", { summary: "The seed script wipes the database", createdAt: undefined }),
    oldVent("bug:b", { summary: "The linter is slow", createdAt: undefined }),
  ]);
  expect((await store.say("top")).shown).toMatch(/^ID +TITLE +COST +HITS$/m);

  await store.say("record The deploy key is gone severity=critical minutes=80");
  const { shown } = await store.say("top");
  expect(rowOf(shown, "deploy key")).toMatch(/! The deploy key is gone +~1\.5 h .*critical/);
  expect(rowOf(shown, "deploy key").indexOf("The")).toBe(rowOf(shown, "linter").indexOf("The"));
});

test("outcomes since= keeps a fix that has been quiet, and leads with it", async () => {
  const store = testStore().write("vents.jsonl", [
    oldVent("bug:old", { summary: "Fixed long ago" }),
    oldVent("bug:idle"),
  ]);
  await store.say("resolve bug:old");
  await store.say("record The deploy key is gone");
  const { shown } = await store.say("outcomes since=7d");
  expect(shown).toMatch(/1 new · 1 resolved.*Fixed long ago.*The deploy key is gone/s);
});
