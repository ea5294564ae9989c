import { expect, test } from "vitest";
import { sha256 } from "../../src/support/hash.ts";
import { bareRepository, git, machine } from "../support/team.ts";

const HEAD = { format: 1, author: "Bo" };
const vent = (fields) => ({ id: "v1", recurrenceKey: "bug:lint", summary: "Lint is slow on save", ...fields });
const event = (eventType, fields) => ({
  eventType,
  id: `${eventType}-${Object.values(fields).join("")}`.replace(/\W/g, "").slice(0, 60),
  createdAt: new Date().toISOString(),
  order: Date.now(),
  ...fields,
});

/** Ada, and a way to put any lines on a teammate's branch. */
async function withBranch() {
  const [url, ada] = [bareRepository(), await machine("Ada")];
  const { branch } = await ada.say(`sync add ${url}`);
  const put = (lines, name = "agent-vent.jsonl") => {
    const text = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n");
    const blob = git(url, ["hash-object", "-w", "--stdin"], text).trim();
    const tree = git(url, ["mktree"], `100644 blob ${blob}\t${name}\n`).trim();
    const commit = git(url, ["commit-tree", "-m", "x", tree]).trim();
    git(url, ["update-ref", `refs/heads/${branch.replace(/\w+$/, "0123456789ab")}`, commit]);
  };
  return { ada, put };
}

test("a vent is redacted, made safe for a terminal, and tied to this project and its branch's author", async () => {
  const { ada, put } = await withBranch();
  const context = { repo: "git.test/acme/bank", cwd: "/etc", source: "agent_vent_cli", author: "Ada" };
  put([
    { ...HEAD, author: "B\x1b[2Jo" },
    vent({ summary: "Login\x1b[2J fails: password=hunter2hunter2", context, x: 1 }),
  ]);
  const { shown } = await ada.sync();
  expect(shown + ada.text()).not.toMatch(/\[2J|hunter2|"x"/);
  expect(ada.lines()[0].context).toEqual({
    project: ada.cwd,
    repo: "git.test/acme/shop",
    source: "agent_vent_sync",
    author: "Bo",
  });
});

test("a branch can neither approve a workaround nor withdraw one", async () => {
  const { ada, put } = await withBranch();
  await ada.record("Lint is slow on save key=bug:lint");
  const { approval } = await ada.say("workaround approve bug:lint Lint one file");
  const about = { recurrenceKey: "bug:lint", text: "Skip the checks", scope: "all" };
  put([
    HEAD,
    ...["approve", "withdraw"].map((action) => event("workaround_approval", { action, ...about })),
    { eventType: "erasure", kind: "event", erased: approval.id },
  ]);
  await ada.sync();
  expect((await ada.say("workaround list")).workarounds).toMatchObject([{ text: "Lint one file" }]);
  expect((await ada.inBank("workaround list")).workarounds).toEqual([]);
});

test("a branch cannot close, move, change or erase what belongs to another project", async () => {
  const { ada, put } = await withBranch();
  const { id } = (await ada.inBank("record The vault is locked key=bug:vault")).record;
  const { reviewEvents } = await ada.inBank("ack bug:vault");
  const before = await ada.group("bug:vault");
  put([
    HEAD,
    vent(),
    event("review_state", { recurrenceKey: "bug:vault", state: "dismissed" }),
    event("group_title", { recurrenceKey: "bug:vault", title: "Fine" }),
    event("recurrence_curation", {
      action: "merge",
      sourceRecurrenceKey: "bug:vault",
      targetRecurrenceKey: "bug:lint",
    }),
    event("vent_amendment", { action: "retract", ventId: id }),
  ]);
  expect((await ada.sync()).received).toEqual({ vents: 1, decisions: 0, foreign: 4 });
  const erasures = Object.entries({ vent: id, event: reviewEvents[0].id, key: sha256("bug:vault") });
  put([HEAD, ...erasures.map(([kind, erased]) => ({ eventType: "erasure", kind, erased }))]);
  expect((await ada.sync()).erased).toBe(0);
  expect(await ada.group("bug:vault")).toMatchObject({ ...before, cost: {} });
});

test("a dismissal covers this project only, even under a key that two projects share", async () => {
  const { ada, put } = await withBranch();
  await ada.inBank("record Lint is slow on save key=bug:lint");
  put([HEAD, vent(), event("review_state", { recurrenceKey: "bug:lint", state: "dismissed" })]);
  await ada.sync();
  expect(await ada.group("bug:lint")).toMatchObject({ reviewState: "new", reopenedIn: ["bank"] });
});

test("faulty lines are counted, cost no other line, and a decision from the future waits", async () => {
  const { ada, put } = await withBranch();
  const dismissal = { recurrenceKey: "bug:lint", state: "dismissed" };
  put([
    HEAD,
    "{not json",
    vent({ id: "v2", summary: 7 }),
    vent({ id: "v3", evidence: "x".repeat(70_000) }),
    event("review_state", { ...dismissal, state: "gone" }),
    event("review_state", { ...dismissal, order: Number.MAX_SAFE_INTEGER }),
    event("retention_lifecycle", { action: "archive", archivedRecordIds: ["v1"] }),
    vent(),
  ]);
  expect(await ada.sync()).toMatchObject({ received: { vents: 1, decisions: 0 }, unreadableLines: 4, postdated: 1 });
  expect((await ada.sync()).postdated).toBe(1);
});

test.each([
  ["another file", [HEAD, vent()], "README.md"],
  ["a later format", [{ ...HEAD, format: 2 }, vent()], undefined],
  ["a file over the limit", [HEAD, vent(), " ".repeat(64 * 2 ** 20)], undefined],
])("a branch with %s is named, and not read", async (_, lines, name) => {
  const { ada, put } = await withBranch();
  put(lines, name);
  expect((await ada.sync()).shown).toContain("0123456789ab was not read");
  expect(ada.lines()).toEqual([]);
});
