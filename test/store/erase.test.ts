import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CLI, run } from "../../scripts/support/run.ts";
import { eraseVents } from "../../src/ledger/erasure.ts";
import { CacheFile } from "../../src/store/cache.ts";
import { Outbox } from "../../src/store/outbox.ts";
import { VentError } from "../../src/support/errors.ts";
import { EVENT } from "../channels/support.ts";
import { expected, oldEvent, oldVent, originalStore, testStore } from "../support/store.ts";
import { contentsOf, fixture } from "../support/temp.ts";

/** A password that no rule can tell from a word. */
const SECRET = "zanzibar";
const LEAK = `psql refuses ${SECRET} on the staging database`;

/** The files of the store that hold `text`, in their name or content. */
function holders(store, text = SECRET) {
  const holds = (entry) => entry.join("\n").toLowerCase().includes(text.toLowerCase());
  return Object.entries(contentsOf(store.dir))
    .filter(holds)
    .map(([name]) => name);
}

async function leaked(store = testStore(), more = "") {
  const { record } = await store.say(`record ${LEAK} ${more}`);
  return { store, id: record.id, key: record.recurrenceKey };
}

test("it shows what would go, changes nothing without apply, and is refused to agents", async () => {
  const { store, id, key } = await leaked();
  await store.say(`dismiss ${key}`);
  const before = contentsOf(store.dir);
  const { shown } = await store.say(`erase ${id.slice(0, 8)}`);
  expect(shown).toContain(`This would erase 1 vent and 1 related event, for good.\n• ${LEAK}`);
  expect(shown).toContain(`/agent_vent erase ${id.slice(0, 8)} apply`);
  await expect(store.tool({ action: "erase", id, mode: "apply" })).rejects.toThrow("for people");
  for (const part of [id.slice(0, 4), key.slice(0, -1)]) {
    await expect(store.say(`erase ${part} apply`)).rejects.toThrow("No vent or group has the id");
  }
  expect(contentsOf(store.dir)).toEqual(before);
});

test.each([
  ["as it is", async () => {}],
  ["retracted", (store, id) => store.say(`retract ${id} it held ${SECRET}`)],
  ["amended", (store, id) => store.say(`amend ${id} summary="psql refuses the password on staging"`)],
  ["moved to another key", (store, id) => store.say(`amend ${id} key=bug:psql`)],
  ["renamed", (store, _, key) => store.say(`curate rename ${key} bug:${SECRET}-login`)],
])("a vent that is %s, decided on and archived leaves only its id", async (_, change) => {
  const { store, id, key } = await leaked(testStore(), `evidence="PGPASS is ${SECRET}" tag=${SECRET}`);
  await store.say("record The linter ignores its own config file");
  await store.say(`workaround approve ${key} Type ${SECRET} twice`);
  await store.say(`title ${key} Trouble with ${SECRET}`);
  await store.say(`dismiss ${key} note="${SECRET} is old"`);
  await change(store, id, key);
  const current = await store.db.read((ledger) => ledger.curation.resolve(ledger.ventById(id).key));
  await store.say(`dismiss ${current}`).catch(() => {});
  await store.restore(await store.archive(current));
  await store.archive(current);

  const erased = await store.say(`erase ${id} apply`);
  expect(erased).toMatchObject({ applied: true, ventIds: [id], archivedCount: 1 });
  expect(JSON.stringify(erased)).not.toContain(SECRET);
  expect([holders(store), holders(store, "psql"), holders(store, id)]).toEqual([[], [], ["erase-events.jsonl"]]);
  expect(await store.keys()).toEqual(["other:the-linter-ignores-its-own-config-file"]);
  expect((await store.say("doctor")).faults).toEqual([]);
  await expect(store.say(`erase ${id}`)).rejects.toThrow("erased already");
});

describe("a group that has other vents", () => {
  async function shared() {
    const { store, id, key } = await leaked(testStore(), `workaround="Export PGPASSWORD as ${SECRET} first"`);
    await store.say(`record The staging database locks me out key=${key}`);
    await store.say("record No login works for the reports key=bug:login");
    await store.say(`curate merge bug:login ${key}`);
    await store.say(`ack ${key} note="Ops will look"`);
    return { store, id, key };
  }

  test("keeps them, its state and its workaround under a key that says nothing", async () => {
    const { store, id, key } = await shared();
    await store.say(`workaround approve ${key} Use the read replica`);
    const { remainingGroup } = await store.say(`erase ${id} apply`);
    expect(holders(store)).toEqual([]);
    expect(await store.group(remainingGroup.id)).toMatchObject({ count: 2, reviewState: "acknowledged" });
    expect((await store.say(`show ${remainingGroup.id}`)).shown).toMatch(/Use the read replica.*Ops will look/s);
  });

  test("loses a workaround and a title that were copied from the vent", async () => {
    const { store, id, key } = await shared();
    await store.say(`workaround approve ${key} An earlier way round`);
    await store.say(`workaround approve ${key} from=${id}`);
    await store.say(`title ${key} psql refuses ${SECRET}`);
    expect(await store.say(`erase ${id} apply`)).toMatchObject({ workaroundCount: 1 });
    expect(holders(store)).toEqual([]);
    expect(await store.db.read(({ decisions }) => decisions.approvals.size)).toBe(0);
  });

  test("can still be restored from its backup, whose name changes", async () => {
    const { store, id, key } = await shared();
    await store.archive(key);
    await store.say(`erase ${id} apply`);
    expect(holders(store)).toEqual([]);
    const [{ restoreCommand, archivedRecordCount }] = (await store.say("retention history")).retention.items;
    await store.say(restoreCommand.replace("/agent_vent ", ""));
    expect(await store.group("bug:login")).toMatchObject({ count: archivedRecordCount, reviewState: "acknowledged" });
    expect(archivedRecordCount).toBe(2);
  });

  test("is as it was or fully erased, wherever the erasing process is killed", async () => {
    const { store: template, id, key } = await shared();
    await template.restore(await template.archive(key));
    const killer = join(template.home, "kill.cjs");
    writeFileSync(
      killer,
      `const fs = require("node:fs"), rename = fs.renameSync;
      let left = Number(process.env.RENAMES);
      fs.renameSync = (...paths) => (left-- ? rename(...paths) : process.kill(process.pid, "SIGKILL"));`,
    );
    const erasedAfter = [];
    for (let renames = 0, code = null; code === null; renames++) {
      const store = testStore();
      cpSync(template.dir, store.dir, { recursive: true });
      const env = { HOME: store.home, PI_AGENT_VENT_DIR: store.dir, RENAMES: `${renames}` };
      ({ code } = await run(process.execPath, ["-r", killer, CLI, "erase", id, "apply"], { env }));
      // The lock of the dead process would take seconds to expire.
      rmSync(store.path("vents.jsonl.lock"), { recursive: true, force: true });
      const { count, reviewState } = await store.group("bug:login");
      expect([count, reviewState]).toEqual([holders(store).length === 0 ? 2 : 3, "acknowledged"]);
      erasedAfter.push(count === 2);
    }
    // The first rename notes the plan; the others are of four logs, the backup's name and the backup.
    expect(erasedAfter).toEqual([false, ...Array(7).fill(true)]);
  });

  test("goes whole when the group is named, even after its backup was deleted", async () => {
    const { store, key } = await shared();
    rmSync((await store.archive(key)).backupPath);
    expect((await store.say(`erase ${key} apply`)).ventIds).toHaveLength(3);
    expect([holders(store), holders(store, "login")]).toEqual([[], []]);
  });

  test("keeps a key that its vents were given", async () => {
    const { store, id } = await leaked(testStore(), "key=bug:psql");
    await store.say("record The staging database locks me out key=bug:psql");
    await store.say(`erase ${id} apply`);
    expect([holders(store), await store.keys()]).toEqual([[], ["bug:psql"]]);
  });
});

test("a note on why another group is a different problem goes with the group", async () => {
  const { store, id, key } = await leaked();
  await store.say("record The linter ignores its own config file key=bug:lint");
  await store.say(`curate apart bug:lint ${key} It has no ${SECRET}`);
  await store.say(`erase ${id} apply`);
  expect([holders(store), await store.keys()]).toEqual([[], ["bug:lint"]]);
});

test.each([
  ["was erased whole", false],
  ["keeps a vent", true],
])("no import brings back what was decided on a group that %s", async (_, keepsVent) => {
  const { store: theirs, id, key } = await leaked(testStore(), `workaround="Type ${SECRET} twice"`);
  if (keepsVent) await theirs.say(`record The database locks me out key=${key}`);
  else await theirs.say(`title ${key} Trouble with ${SECRET}`);
  await theirs.say(`workaround approve ${key} from=${id}`);
  const exported = join(theirs.home, "export.json");
  await theirs.say(`export json out=${exported}`);
  const store = testStore();
  await store.say(`import ${theirs.dir}`);
  await store.say(`erase ${id} apply`);
  await theirs.say(`ack ${key} note="${keepsVent ? "Seen" : SECRET}"`);
  for (const path of [theirs.dir, exported]) await store.say(`import ${path}`);
  expect(holders(store)).toEqual([]);
  if (keepsVent) expect((await store.say("top")).groups).toMatchObject([{ reviewNote: "Seen" }]);
});

test("other lines keep their bytes, and a torn copy of the vent goes", async () => {
  const { store, id } = await leaked();
  const torn = store.text().slice(0, -150);
  const others = Buffer.from(`{torn\n${JSON.stringify(oldVent("bug:a", { summary: "caf\xe9" }))}\r\n\n`, "latin1");
  appendFileSync(store.path(), Buffer.concat([others, Buffer.from(torn)]));
  await store.say(`erase ${id} apply`);
  expect(readFileSync(store.path())).toEqual(others);
});

test("of lines that lost their line end, only the erased vent's goes", async () => {
  const { store, id } = await leaked();
  const other = JSON.stringify(oldVent("bug:a"));
  appendFileSync(store.path(), store.text().trim() + other);
  await store.say(`erase ${id} apply`);
  expect(store.text()).toBe(`${other}\n`);
});

test.each([0, 1])("of two vents that claim one id, only number %i goes", async (index) => {
  const twins = [oldVent("bug:a", { id: "same-id" }), oldVent("bug:b", { id: "same-id" })];
  const store = testStore().write("vents.jsonl", twins);
  const ids = async () => store.db.read(({ vents }) => vents.map(({ fields }) => fields.id));
  const before = await ids();
  await store.say(`erase ${before[index]} apply`);
  expect([await ids(), await store.keys()]).toEqual([[before[1 - index]], [twins[1 - index].recurrenceKey]]);
});

test("the original's backups hold vents that they did not archive, and lose them too", async () => {
  const store = originalStore();
  const [{ id, summary }] = store.lines();
  expect(holders(store, id)).toHaveLength(3);
  await store.say(`erase ${id} apply`);
  expect([holders(store, id), holders(store, summary)]).toEqual([["erase-events.jsonl"], []]);
  const [{ restoreCommand }] = (await store.say("retention history")).retention.items;
  await store.say(`${restoreCommand.replace("/agent_vent ", "")} mode=merge`);
  expect((await store.group(expected.validRestore.key)).sampleIds).toEqual(expected.validRestore.recordIds);
});

test("decisions that the original stored under a mangled key follow their group", async () => {
  const recurrenceKey = `bug:task-queue-refuses-${SECRET}`;
  const vents = [oldVent(recurrenceKey, { summary: `Task queue refuses ${SECRET}` }), oldVent(recurrenceKey)];
  const dismissal = oldEvent({ recurrenceKey: "bug:task-[REDACTED]", state: "dismissed", note: "Known" });
  const store = testStore().write("vents.jsonl", vents).write("review-events.jsonl", [dismissal]);
  const { remainingGroup } = await store.say(`erase ${vents[0].id} apply`);
  expect([holders(store), (await store.group(remainingGroup.id)).reviewState]).toEqual([[], "dismissed"]);
  store.write("vents.jsonl", [oldVent(recurrenceKey)]).write("review-events.jsonl", [dismissal]);
  await store.say(`erase ${recurrenceKey} apply`);
  expect(store.text("review-events.jsonl")).toBe("");
});

test.each(["v1-store", "v0.1.0-store"])("erasing every group of %s leaves no key and no text", async (name) => {
  const store = testStore();
  cpSync(fixture(name), store.dir, { recursive: true });
  const receipts = () => store.lines("retention-events.jsonl");
  const firstKey = () => store.db.read(({ vents }) => vents[0]?.key ?? receipts()[0]?.recurrenceKey);
  for (let key = await firstKey(); key; key = await firstKey()) await store.say(`erase ${key} apply`);
  const { "erase-events.jsonl": _, ".gitignore": __, ...rest } = contentsOf(store.dir);
  expect(Object.values(rest).join("")).toBe("");
});

test("it empties the cache, drops unsent copies, and names the sinks that got one", async () => {
  const { store, id, key } = await leaked();
  const outbox = new Outbox(store.dir);
  const queue = { recordedAt: Date.now(), sink: "pager", configId: "store" };
  await outbox.add({ ...queue, ventId: id }, { ...EVENT, message: LEAK });
  await outbox.add({ ...queue, ventId: "another" }, { ...EVENT, group: key });
  outbox.noteSent(id, "slack");
  await new CacheFile(store.dir, "logs.jsonl").append([{ command: `psql ${SECRET}` }]);
  store.write(".vents.jsonl.0a1b.tmp", store.text());
  mkdirSync(store.path("cache"));
  store.write("cache/users-own.json", "{}");

  const { shown } = await store.say(`erase ${id} apply`);
  expect(shown).toMatch(/^Erased 1 vent and 1 unsent copy\.\nAlready sent to slack\./);
  expect(holders(store)).toEqual([]);
  expect(outbox.list().map((copy) => outbox.read(copy).content.message)).toEqual([EVENT.message]);
  expect(readdirSync(store.path("cache"))).toEqual(["users-own.json"]);
});

test("a vent that 0.1.0 sent on a channel is said to be there, and that sink's file does not bring it back", async () => {
  const config = '[[sinks]]\nname = "log"\ntype = "markdown"\n';
  const { store, id } = await leaked(testStore().write("config.toml", config), 'evidence="It hangs"');
  rmSync(store.path("outbox"), { recursive: true });
  expect((await store.say(`erase ${id} apply`)).shown).toContain("The sinks of the channel feedback may have a copy.");
  expect(await store.say("import VENT.md")).toMatchObject({ imported: 0, skipped: 1 });
  expect(holders(store)).toEqual([]);
});

test("in a project that is synced, it says how the erasure reaches teammates", async () => {
  const { store, id } = await leaked();
  const remote = join(store.home, "remote.git");
  await run("git", ["init", "-q", "--bare", remote]);
  await store.say(`sync add ${remote}`, { env: { HOME: store.home, PATH: process.env.PATH } });
  expect((await store.say(`erase ${id} apply`)).shown).toMatch(/For teammates, in shop +\/agent_vent sync$/);
});

test("a damaged backup that holds the vent is named, and fails the command", async () => {
  const { store, id, key } = await leaked();
  await store.say(`dismiss ${key}`);
  const archived = await store.archive(key);
  await store.restore(archived);
  writeFileSync(archived.backupPath, readFileSync(archived.backupPath, "utf8").slice(0, -20));
  expect((await store.say(`erase ${id} apply`)).damagedBackups).toEqual([archived.backupPath]);
});

test("a backup that is copied back does not restore an erased vent", async () => {
  const { store, id, key } = await leaked();
  await store.say(`dismiss ${key}`);
  const archived = await store.archive(key);
  const copy = readFileSync(archived.backupPath);
  await store.say(`erase ${id} apply`);
  writeFileSync(archived.backupPath, copy);
  await store.restore(archived, "mode=merge");
  expect(store.lines()).toEqual([]);
});

test("a teammate's erasure reaches only its own project's vents, and those yet to arrive", async () => {
  const inProject = (repo) => oldVent("bug:a", { context: { repo } });
  const [shop, bank] = [inProject("example.com/shop"), inProject("example.com/bank")];
  const store = testStore().write("vents.jsonl", [shop, bank]);
  await store.db.write((ledger) => eraseVents(ledger, [shop.id, bank.id, "not-here"], "example.com/shop"));
  expect(store.lines()).toEqual([bank]);
  expect(await store.db.read((ledger) => [...ledger.store.erasedIds()])).toEqual([shop.id, "not-here"]);
});

test("whatever was done before, the text goes and every other vent keeps its group and state", async () => {
  const SUMMARIES = ["psql refuses the login on the staging database", "The formatter rewrites files", "CI is flaky"];
  const pick = (items, n) => items[n % items.length];
  const STEPS = [
    (store, { n }) => store.say(`record ${pick(SUMMARIES, n)}`),
    (store, { n, key }) => store.say(`record ${pick(SUMMARIES, n)} key=${key}`),
    (store, { n, key }) => store.say(`${pick(["resolve", "dismiss", "ack"], n)} ${key}`),
    (store, { key, other }) => store.say(`curate merge ${key} ${other}`),
    (store, { key, n }) => store.say(`curate rename ${key} bug:k${n % 3}`),
    (store, { rawKey }) => store.say(`curate remove ${rawKey}`),
    (store, { id, other }) => store.say(`amend ${id} key=${other}`),
    (store, { id, n }) => store.say(`amend ${id} summary="${pick(SUMMARIES, n)}"`),
    (store, { id }) => store.say(`retract ${id}`),
    (store, { key, n }) => store.say(`workaround approve ${key} way ${n}`),
    async (store, { key, n }) => {
      await store.say(`dismiss ${key}`);
      const archived = await store.archive(key);
      if (n % 2) await store.restore(archived);
    },
  ];
  const others = (store, id) =>
    store.db.read(({ groups, decisions }) =>
      groups
        .map(({ key, vents, review }) => ({
          ids: vents.map(({ fields }) => fields.id).filter((other) => other !== id),
          review: review?.id,
          approvals: decisions.approvalsIn(key).map(({ text }) => text),
        }))
        .filter(({ ids }) => ids.length > 0)
        .sort((a, b) => a.ids[0].localeCompare(b.ids[0])),
    );
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(59)), { minLength: 5, maxLength: 25, size: "max" });
  await fc.assert(
    fc.asyncProperty(steps, async (chosen) => {
      const { store, id } = await leaked(testStore());
      for (const [act, n] of chosen) {
        const keys = [...(await store.keys()), "bug:none"];
        const line = pick(store.lines(), n) ?? {};
        const about = { n, id: line.id, rawKey: line.recurrenceKey, key: pick(keys, n), other: pick(keys, n >> 2) };
        await act(store, about).catch((error) => expect(error).toBeInstanceOf(VentError));
      }
      const before = await others(store, id);
      await store.say(`erase ${id} apply`);
      expect(holders(store)).toEqual([]);
      expect(await others(store, id)).toEqual(before);
      expect((await store.say("doctor")).faults).toEqual([]);
    }),
    { seed: 3, numRuns: 25 },
  );
});
