import { expect, test } from "vitest";
import { readFailure } from "../../src/findings/signature.ts";
import { testStore } from "../support/store.ts";
import { folder, missing, sessions, times, unread } from "./support.ts";

const DAY = 864e5;

async function scannedStore(files) {
  const store = testStore();
  const logs = folder(files);
  return { store, logs, findings: (await store.say(`scan ${logs}`)).findings };
}

test("a scan records nothing", async () => {
  const { store, findings } = await scannedStore(sessions(times(2, [missing("pnpm")])));
  expect(findings).toHaveLength(1);
  expect(store.lines("vents.jsonl")).toEqual([]);
});

test.each([
  ["ack", "acknowledged"],
  ["dismiss", "dismissed"],
  ["resolve", "resolved"],
])("%s works on a finding's id, and the finding then knows its group", async (verb, state) => {
  const { store, logs, findings } = await scannedStore(sessions(times(2, [missing("pnpm")])));
  await store.say(`${verb} ${findings[0].id}`);
  const [{ recurrenceKey }] = store.lines("vents.jsonl");
  expect((await store.say(`scan ${logs}`)).findings).toMatchObject([{ id: findings[0].id, state, recurrenceKey }]);
});

test("a finding whose group was archived can be decided on again", async () => {
  const { store, findings } = await scannedStore(sessions(times(2, [missing("pnpm")])));
  await store.say(`dismiss ${findings[0].id}`);
  await store.archive(store.lines("vents.jsonl")[0].recurrenceKey);
  await store.say(`ack ${findings[0].id}`);
  expect((await store.say(`scan show ${findings[0].id}`)).finding.state).toBe("acknowledged");
});

test("an agent cannot make a group of a finding", async () => {
  const { store, findings } = await scannedStore(sessions(times(2, [missing("pnpm")])));
  await expect(store.say(`dismiss ${findings[0].id}`, { role: "agent" })).rejects.toThrow(/person/);
  expect(store.lines("vents.jsonl")).toEqual([]);
});

test("a workaround about one missing file is signed for that file only", async () => {
  const { store, findings } = await scannedStore(sessions(times(3, [unread("/srv/app/docs/api.md")])));
  await store.say(`workaround approve ${findings[0].id} from=${findings[0].id}`);
  const approved = store.lines("vents.jsonl").flatMap(({ signatures }) => signatures);
  const matches = (path) =>
    readFailure({ ...unread(path), isError: true, cwd: "/srv/app" }).signatures.some((each) => approved.includes(each));
  expect(["docs/api.md", "docs/other.md", "api.md"].map(matches)).toEqual([true, false, false]);
});

test("a resolved finding that fails in new sessions has regressed, and leads the list", async () => {
  const { store, logs, findings } = await scannedStore({
    ...sessions(times(2, [missing("pnpm")])),
    ...sessions(times(9, [missing("jq")]), { name: "jq" }),
  });
  await store.say(`resolve ${findings[1].id}`);
  folder(sessions([[missing("pnpm")]], { name: "later", from: Date.now() + 1000 }), logs);
  const { findings: after, shown } = await store.say(`scan ${logs}`);
  expect(after[0]).toMatchObject({ id: findings[1].id, flag: "regressed" });
  expect(shown).toContain("regressed");
});

test("a promoted finding keeps each project's own dates, counts and example", async () => {
  const from = Date.now() - 42 * DAY;
  const { store, findings } = await scannedStore({
    ...sessions(times(3, [missing("pnpm")]), { cwd: "/srv/shop", name: "shop", from }),
    ...sessions([[{ ...missing("pnpm"), command: "pnpm build" }]], {
      cwd: "/srv/blog",
      name: "blog",
      from: from + 40 * DAY,
    }),
  });
  await store.say("record The linter is slow on every save", { role: "agent" });
  await store.say(`scan promote ${findings[0].id}`);
  await store.say(`scan promote ${findings[0].id}`);
  const daysAgo = (time) => Math.round((Date.now() - Date.parse(time)) / DAY);
  const promoted = store.lines("vents.jsonl").slice(1);
  expect(
    promoted.map((vent) => [
      vent.reproduction,
      vent.sightings.times,
      daysAgo(vent.sightings.firstSeen),
      daysAgo(vent.createdAt),
    ]),
  ).toEqual([
    ["pnpm test", 3, 42, 40],
    ["pnpm build", 1, 2, 2],
  ]);
  expect((await store.say("top by=count")).shown).toMatch(/pnpm[\s\S]*linter/);
});

test("project= and since= narrow a scan, and its ids work with no paths afterwards", async () => {
  const { store, logs } = await scannedStore({
    ...sessions(times(3, [missing("pnpm")]), { cwd: "/srv/shop", name: "shop" }),
    ...sessions(times(2, [missing("jq")]), { cwd: "/srv/blog", name: "blog" }),
  });
  const { findings } = await store.say(`scan ${logs} project=shop since=2026-03-02`);
  expect(findings).toMatchObject([{ title: "The command `pnpm` is not found", sessions: 2 }]);
  expect((await store.say(`scan show ${findings[0].id}`)).finding).toMatchObject({ sessions: 2 });
});
