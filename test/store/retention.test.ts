import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { rewrite } from "../../src/store/rewrite.ts";
import { expected, oldVent, originalStore, testStore } from "../support/store.ts";

async function reviewed(vents = [oldVent("bug:a"), oldVent("bug:b"), oldVent("bug:a")]) {
  const store = testStore().write("vents.jsonl", vents);
  await store.say("review set dismissed bug:a");
  return store;
}

test("an archive backs up only its own vents and amendments, and keeps every other byte", async () => {
  const store = await reviewed();
  const [a1, b, a2] = store
    .text()
    .split(/(?<=\n)/)
    .map((text) => Buffer.from(text));
  const junk = Buffer.from([0xff, 0xfe, 0x7b, 0x0a]);
  const latin1 = Buffer.from('{"recurrenceKey":"bug:a","summary":"caf\xe9"}\n', "latin1");
  const before = Buffer.concat([a1, junk, b, latin1, a2]);
  writeFileSync(store.path(), before);
  await store.say(`amend ${JSON.parse(a1).id} minutes=5`);
  const archived = await store.archive("bug:a");
  expect(readFileSync(store.path())).toEqual(Buffer.concat([junk, b]));
  expect(readFileSync(archived.backupPath, "utf8")).not.toContain("bug:b");
  expect(statSync(archived.backupPath).mode & 0o777).toBe(0o600);
  expect((await store.say("search problem")).results).toHaveLength(1);

  rmSync(store.path("amend-events.jsonl"));
  await store.restore(archived);
  expect(readFileSync(store.path())).toEqual(before);
  expect((await store.group("bug:a")).minutesLost).toBe(5);
});

test("a retracted vent can be archived, and stays retracted when restored", async () => {
  const store = testStore();
  const { record } = await store.say("record This should not be on disk key=bug:oops");
  await store.say(`retract ${record.id}`);
  const archived = await store.archive("bug:oops");
  expect(store.text()).toBe("");
  await store.restore(archived);
  expect([store.lines().length, await store.keys()]).toEqual([1, []]);
});

test("a new group, a wrong token and a stale token are refused without giving the right one", async () => {
  const store = await reviewed();
  const tokenOf = async (key) => (await store.say(`retention preview ${key}`)).retention.confirmationToken;
  await expect(store.say(`retention archive bug:b ${await tokenOf("bug:b")}`)).rejects.toThrow("still new");
  const stale = await tokenOf("bug:a");
  await store.say("record Something else went wrong");
  const { message } = await store.say(`retention archive bug:a ${stale}`).catch((error) => error);
  expect(message).toMatch(/token is wrong/);
  expect(message).not.toContain(await tokenOf("bug:a"));
  expect(readdirSync(store.dir).sort()).toEqual([".gitignore", "review-events.jsonl", "vents.jsonl"]);
});

test("a stale restore prints the command that merges, which puts the vents back in their places, once", async () => {
  const store = await reviewed();
  const before = store.text();
  const archived = await store.archive("bug:a");
  await store.say("record Something else went wrong");
  const { message } = await store.restore(archived).catch((error) => error);
  const [, again] = /\n\/agent_vent (.* mode=merge)$/.exec(message);
  expect((await store.say(again)).retention.restoredRecordCount).toBe(2);
  expect((await store.say(again)).retention.restoredRecordCount).toBe(0);
  expect([store.text().startsWith(before), store.lines().length]).toEqual([true, 4]);
});

test("the original's backup merges too, and history finds it after the store has moved", async () => {
  const store = originalStore();
  await store.say("record Something else went wrong");
  const [{ restoreCommand }] = (await store.say("retention history")).retention.items;
  await store.say(`${restoreCommand.replace("/agent_vent ", "")} mode=merge`);
  expect((await store.group(expected.validRestore.key)).sampleIds).toEqual(expected.validRestore.recordIds);
  expect(store.lines()).toHaveLength(39);
});

test("a backup that is outside backups/, linked or altered is refused", async () => {
  const store = await reviewed();
  const archived = await store.archive("bug:a");
  const [outside, link] = [join(store.home, basename(archived.backupPath)), store.path("backups/link.json")];
  cpSync(archived.backupPath, outside);
  symlinkSync(outside, link);
  await expect(store.restore({ ...archived, backupPath: outside })).rejects.toThrow("not a backup inside");
  await expect(store.restore({ ...archived, backupPath: link })).rejects.toThrow("symlink");
  await expect(store.restore({ ...archived, restoreConfirmationToken: "restore:0" })).rejects.toThrow(
    "not this backup's token",
  );
  writeFileSync(archived.backupPath, readFileSync(outside, "utf8").replace("Problem", "Altered"));
  await expect(store.restore(archived)).rejects.toThrow("do not match their hash");
});

test("the receipt of a large group stays readable and remembers every id", async () => {
  const store = await reviewed(Array.from({ length: 3000 }, () => oldVent("bug:a", { id: crypto.randomUUID() })));
  await store.archive("bug:a");
  expect(await store.say("retention history")).toMatchObject({
    skippedLines: 0,
    retention: { items: [{ archivedRecordCount: 3000 }] },
  });
  expect(store.db.store.archivedIds().size).toBe(3000);
});

describe("when two processes both believe they hold the lock", () => {
  test.each([
    ["an append", (store) => store.db.store.logs.vents.append([oldVent("bug:late")])],
    [
      "another rewrite",
      (store) =>
        rewrite(store.db.store.logs.vents, (replace) => replace([Buffer.from(JSON.stringify(oldVent("bug:late")))])),
    ],
  ])("%s makes a rewrite fail rather than lose a vent", async (_, interfere) => {
    const store = await reviewed();
    // As if the other process slipped in between the rewrite's last look and its rename.
    const blind = { path: store.path(), refresh: async () => {}, isCurrent: () => true };
    const rewriting = rewrite(blind, async (replace) => {
      await interfere(store.other());
      await replace([Buffer.from("")]);
    });
    await expect(rewriting).rejects.toThrow("Nothing was moved");
    expect(await store.keys()).toContain("bug:late");
  });
});

describe("after an archive was killed", () => {
  async function killed() {
    const store = await reviewed();
    const before = store.text();
    const { retentionEvent } = await store.archive("bug:a");
    rmSync(store.path("retention-events.jsonl"));
    store.write(`.receipt.${retentionEvent.id}.json`, JSON.stringify(retentionEvent));
    return {
      store,
      before,
      state: async () => [
        (await store.other().say("retention history")).retention.totalEvents,
        readdirSync(store.path("backups")).length,
      ],
    };
  }

  test("past its rename, the next call writes the receipt", async () => {
    const { state } = await killed();
    expect([await state(), await state()]).toEqual([
      [1, 1],
      [1, 1],
    ]);
  });

  test("before its rename, the next call drops the backup", async () => {
    const { store, before, state } = await killed();
    store.write("vents.jsonl", before);
    expect(await state()).toEqual([0, 0]);
  });
});

test.each([
  ["a dead holder's lock", (path) => mkdirSync(path), -10],
  ["the original's lock file", (path) => writeFileSync(path, "123\n"), -10],
  ["a lock from a clock that runs ahead", (path) => mkdirSync(path), 3600],
])("a writer gets past %s", async (_, make, seconds) => {
  const store = await reviewed();
  make(store.path("vents.jsonl.lock"));
  utimesSync(store.path("vents.jsonl.lock"), Date.now() / 1000 + seconds, Date.now() / 1000 + seconds);
  await store.say("record Written despite the lock");
  expect(readdirSync(store.dir)).not.toContain("vents.jsonl.lock");
});
