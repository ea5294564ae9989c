import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bareRepository, branchesOf, branchText, everyObject, git, machine, syncAll, team } from "../support/team.ts";
import { fixture } from "../support/temp.ts";

const PNPM = ["pnpm is not installed in the sandbox", "The sandbox has no pnpm installed"];

const filesOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );

test("vents and decisions reach teammates with their author, and repeats become one group", async () => {
  const { url, ada, bo, cy } = await team();
  const { recurrenceKey } = await ada.record(PNPM[0]);
  await bo.record(PNPM[1]);
  expect(await ada.sync()).toMatchObject({ sent: { vents: 1 }, received: { vents: 0 } });
  expect(await bo.sync()).toMatchObject({ sent: { vents: 1 }, received: { vents: 1 }, authors: ["Ada"], joined: 1 });
  await cy.sync();
  expect(await cy.group(recurrenceKey)).toMatchObject({ count: 2, people: 2, sessions: 2, projects: ["shop"] });

  await cy.say(`resolve ${recurrenceKey} note="Added to the image"`);
  await cy.sync();
  expect((await ada.sync()).closed).toMatchObject([{ recurrenceKey, state: "resolved" }]);
  expect(ada.lines("review-events.jsonl")).toMatchObject([{ note: "Added to the image", context: { author: "Cy" } }]);
  await bo.record(PNPM[0]);
  await syncAll(bo, ada);
  expect(await ada.groups()).toMatchObject([{ state: "regressed" }]);

  const commits = branchesOf(url).map((branch) => git(url, ["rev-list", "--count", branch]).trim());
  expect(commits).toEqual(["1", "1", "1"]);
});

test("a sync with nothing new changes neither the remote nor the store, even with the cache gone", async () => {
  const { url, ada, bo } = await team();
  await ada.record(PNPM[0]);
  await bo.record(PNPM[1]);
  await syncAll(ada, bo);
  const state = () => [everyObject(url), bo.text(), bo.text("curation-events.jsonl")];
  const before = state();
  const nothing = { sent: { vents: 0, decisions: 0 }, received: { vents: 0, decisions: 0 } };
  expect(await bo.sync()).toMatchObject(nothing);
  rmSync(bo.path("vent-cache"), { recursive: true });
  expect(await bo.sync()).toMatchObject(nothing);
  expect(state()).toEqual(before);
});

test("a decision on a repeat that was made before the sync stays in force", async () => {
  const { ada, bo } = await team();
  await ada.record(PNPM[0]);
  await bo.say(`ack ${(await bo.record(PNPM[1])).recurrenceKey}`);
  await syncAll(ada, bo);
  expect(await ada.groups()).toMatchObject([{ state: "acknowledged", ids: { length: 2 } }]);
});

test("an approved workaround arrives as a proposal, which no agent is told", async () => {
  const { ada, bo } = await team();
  const { recurrenceKey } = await ada.record(PNPM[0]);
  await ada.say(`workaround approve ${recurrenceKey} Use npx pnpm scope=all`);
  await syncAll(ada, bo);
  expect((await bo.say("workaround list")).workarounds).toEqual([]);
  expect((await bo.say(`show ${recurrenceKey}`)).reviewDetail.proposals).toMatchObject([{ text: "Use npx pnpm" }]);
});

test("one person's two machines count as one person", async () => {
  const url = bareRepository();
  const [laptop, desktop] = [await machine("Ada", url), await machine("Ada", url)];
  for (const each of [laptop, desktop]) await each.record(PNPM[0]);
  await syncAll(laptop, desktop);
  expect(await laptop.group("pnpm")).toMatchObject({ count: 2, people: 1 });
});

test("a copy of a store shares its branch, and neither loses a vent", async () => {
  const { ada, bo } = await team();
  const copy = await machine("Ada");
  cpSync(ada.dir, copy.dir, { recursive: true });
  await ada.record(PNPM[0]);
  await copy.record("The proxy drops large uploads");
  await syncAll(ada, copy, bo);
  expect(await bo.groups()).toHaveLength(2);
});

test("a decision is sent although its group was archived since", async () => {
  const { ada, bo } = await team();
  const { recurrenceKey } = await ada.record(PNPM[0]);
  await syncAll(ada, bo);
  await ada.say(`dismiss ${recurrenceKey}`);
  await ada.archive(recurrenceKey);
  await syncAll(ada, bo);
  expect([await ada.groups(), await bo.groups()]).toMatchObject([[], [{ state: "dismissed" }]]);
});

describe("what stays on the machine", () => {
  test("another project's words, also where its groups were merged with this one's", async () => {
    const { url, ada } = await team();
    await ada.record("Lint is slow on save key=bug:lint");
    await ada.record("The proxy drops large uploads key=bug:proxy");
    await ada.inBank("record The bankword ledger will not build key=bug:bankword");
    await ada.inBank("record Lint is slow for bankword key=bug:lint");
    await ada.inBank("record The bankword vault is locked key=bug:vault");
    await ada.say("curate rename bug:vault bug:bankword-vault");
    await ada.say("curate merge bug:proxy bug:bankword-vault");
    await ada.say("ack bug:bankword-vault bug:lint note=bankword");
    await ada.say("workaround approve bug:lint Lint bankword alone");
    await ada.say("title bug:lint Slow in bankword");
    await ada.say("workaround approve bug:bankword Rebuild bankword scope=all");
    expect((await ada.sync()).sent).toMatchObject({ vents: 2, decisions: 1 });
    expect(everyObject(url)).not.toMatch(/bank/);
  });

  test("the home folder, also in a key, which still names one group everywhere", async () => {
    const { url, ada, bo } = await team();
    await ada.record(`Cannot write ${ada.home}/.npm evidence="EACCES ${ada.home}/.npm"`);
    await syncAll(ada, bo);
    expect(everyObject(url).toLowerCase()).not.toContain(ada.home.split("/").at(-1).toLowerCase());
    expect(bo.lines()).toMatchObject([{ summary: "Cannot write ~/.npm", evidence: "EACCES ~/.npm" }]);
    await bo.say(`dismiss ${bo.lines()[0].recurrenceKey}`);
    await syncAll(bo, ada);
    expect(await ada.groups()).toMatchObject([{ state: "dismissed" }]);
  });

  test("a secret that an old store holds, a retracted vent, and evidence that was amended away", async () => {
    const { url, ada } = await team();
    const context = { cwd: ada.cwd };
    const summary = "Login fails with password=hunter2hunter2";
    ada.write("vents.jsonl", [{ id: "old", recurrenceKey: "bug:login", summary, context }]);
    await ada.say(`retract ${(await ada.record("The proxy drops regretted uploads")).id}`);
    await ada.say(`amend ${(await ada.record(`${PNPM[0]} evidence=regretted`)).id} evidence=kept`);
    expect((await ada.sync()).sent.vents).toBe(2);
    expect(everyObject(url)).not.toMatch(/hunter2|regretted/);
  });

  test("the text of logs: a finding travels as its counts", async () => {
    const { url, ada, bo } = await team();
    const { findings } = await ada.say(`scan ${fixture("pi-sessions")}`);
    await ada.say(`ack ${findings[0].id}`);
    const [promoted] = ada.lines();
    ada.write("vents.jsonl", [{ ...promoted, context: { cwd: ada.cwd } }]);
    await syncAll(ada, bo);
    expect(bo.lines()).toMatchObject([{ signatures: [findings[0].signature], sightings: promoted.sightings }]);
    for (const quoted of [promoted.reproduction, promoted.actual]) {
      expect(everyObject(url)).not.toContain(JSON.stringify(quoted).slice(1, -1));
    }
  });
});

describe("erase", () => {
  test.each(["ada", "bo"])("by %s reaches the branches and every store, for good", async (eraser) => {
    const machines = await team();
    const { url, ada, bo, cy } = machines;
    const { id, recurrenceKey } = await ada.record("Deploy fails with the zebra passphrase");
    await syncAll(ada, bo, cy);
    await cy.say(`ack ${recurrenceKey} note="zebra again"`);
    await machines[eraser].say(`erase ${id} apply`);
    await cy.sync();
    expect((await machines[eraser].sync()).yetToErase).toEqual(eraser === "bo" ? ["Ada"] : []);
    await syncAll(cy, bo, ada);
    expect(branchText(url)).not.toContain("zebra");
    for (const each of [ada, bo, cy]) expect(JSON.stringify(filesOf(each.dir))).not.toContain("zebra");
  });
});

test("machines agree when one erases a vent while another records the same problem", async () => {
  const { ada, bo, cy } = await team();
  const { id, recurrenceKey } = await ada.record(PNPM[0]);
  await ada.say(`ack ${recurrenceKey}`);
  await syncAll(ada, bo);
  await ada.say(`erase ${id} apply`);
  const kept = await bo.record(PNPM[0]);
  await syncAll(ada, bo, cy);
  const groups = await ada.groups();
  expect(groups).toMatchObject([{ state: "new", ids: [kept.id] }]);
  expect([await bo.groups(), await cy.groups()]).toEqual([groups, groups]);
});

test("a decision overrules the one that its author saw, although that machine's clock is ahead", async () => {
  const { ada, bo, cy } = await team();
  const { recurrenceKey } = await ada.record(PNPM[0]);
  const [event] = (await ada.say(`dismiss ${recurrenceKey}`)).reviewEvents;
  ada.write("review-events.jsonl", [{ ...event, createdAt: new Date(Date.now() + 3_600_000).toISOString() }]);
  await syncAll(ada, bo);
  await bo.say(`ack ${recurrenceKey}`);
  await syncAll(bo, ada, cy);
  for (const each of [ada, bo, cy]) expect(await each.groups()).toMatchObject([{ state: "acknowledged" }]);
});

test("teammates who import the same log, or a VENT.md of each other's vents, have each vent once", async () => {
  const { ada, bo, cy } = await team();
  ada.write("config.toml", '[[sinks]]\nname = "log"\ntype = "markdown"\n');
  await ada.record("The proxy drops large uploads");
  await bo.say(`import ${join(ada.cwd, "VENT.md")} project=.`);
  for (const each of [ada, bo]) await each.say(`import ${fixture("imports/resolved-markdown")} project=.`);
  await syncAll(ada, bo, cy);
  for (const each of [ada, bo, cy]) {
    expect((await each.groups()).map(({ state, ids }) => `${ids.length} ${state}`)).toEqual([
      "1 new",
      "1 resolved",
      "1 resolved",
    ]);
  }
});

describe("a sync that fails", () => {
  test.each([
    ["is gone", (url) => renameSync(url, `${url}.away`), "git ls-remote failed"],
    [
      "refuses the push",
      (url) => {
        writeFileSync(join(url, "hooks/pre-receive"), "#!/bin/sh\necho read-only >&2\nexit 1\n");
        chmodSync(join(url, "hooks/pre-receive"), 0o755);
      },
      /git push failed.*read-only/,
    ],
  ])("because the remote %s changes nothing", async (_, breakRemote, message) => {
    const { url, ada, bo } = await team();
    await ada.record(PNPM[0]);
    await ada.sync();
    await bo.record(PNPM[1]);
    const before = filesOf(bo.dir);
    breakRemote(url);
    await expect(bo.sync()).rejects.toThrow(message);
    expect(filesOf(bo.dir)).toEqual(before);
  });
});

describe("the user's repository", () => {
  test("is not touched, even from a git hook, and its config is not read", async () => {
    const { url, ada } = await team();
    await ada.record(PNPM[0]);
    git(ada.cwd, ["config", `url.${url}.elsewhere.insteadOf`, url]);
    const before = filesOf(ada.cwd);
    const env = { HOME: ada.home, PATH: process.env.PATH, GIT_DIR: join(ada.cwd, ".git"), GIT_WORK_TREE: ada.cwd };
    await ada.say("sync", { env: { ...env, GIT_OBJECT_DIRECTORY: join(ada.cwd, ".git/objects") } });
    expect(filesOf(ada.cwd)).toEqual(before);
    expect(branchText(url)).toContain(PNPM[0]);
  });
});

describe("sync add and sync remove", () => {
  test("add says what would leave, and sends nothing", async () => {
    const [url, ada] = [bareRepository(), await machine("Ada")];
    await ada.record(PNPM[0]);
    await ada.inBank(`record ${PNPM[1]}`);
    expect((await ada.say(`sync add ${url}`)).shown).toMatch(/1 vent and 0 decisions.*Author +Ada/s);
    expect(branchesOf(url)).toEqual([]);
    await expect(ada.inBank("sync")).rejects.toThrow("bank syncs with no remote");
  });

  test("two projects can share a remote, and stay apart", async () => {
    const { url, ada, bo } = await team();
    await ada.inBank(`sync add ${url}`);
    await ada.inBank(`record ${PNPM[0]}`);
    await ada.inBank("sync");
    expect(await bo.sync()).toMatchObject({ received: { vents: 0 }, otherMachines: 0 });
  });

  test("after remove nothing is sent, and a later add uses the same branch", async () => {
    const { url, ada } = await team();
    const { branch } = await ada.sync();
    await expect(ada.say(`sync add ${bareRepository()}`)).rejects.toThrow("sync remove");
    await ada.say("sync remove");
    await expect(ada.sync()).rejects.toThrow("syncs with no remote");
    expect(await ada.say(`sync add ${url} author=A.`)).toMatchObject({ branch, author: "A." });
  });

  test("they are for people", async () => {
    const { url, ada } = await team();
    for (const line of ["sync", `sync add ${url}`, "sync remove"]) {
      await expect(ada.say(line, { role: "agent" })).rejects.toThrow("for people");
    }
  });

  test("a URL that was put into the settings by hand is checked too", async () => {
    const { ada } = await team();
    const settings = JSON.parse(ada.text("sync.json"));
    settings.remotes[0].url = `ext::touch ${join(ada.home, "ran")}`;
    ada.write("sync.json", JSON.stringify(settings));
    await expect(ada.sync()).rejects.toThrow("not a remote's URL");
    expect(existsSync(join(ada.home, "ran"))).toBe(false);
  });
});
