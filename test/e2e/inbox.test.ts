import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { bash, vent } from "../../scripts/support/scripted-model.ts";
import { Terminal } from "../../scripts/support/terminal.ts";
import { json, sandbox } from "../support/pi.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;
if (!hasTmux) console.warn("tmux is not installed, so the tests of Pi's TUI are skipped.");
beforeEach(({ skip }) => skip(!hasTmux));

const VENTS = [
  ["bug:cache", "构建缓存在切换分支后失效 🔥👩‍💻 ".repeat(12), "minutes=90"],
  ["bug:pnpm", "pnpm is not installed in the sandbox", "minutes=60", "workaround=Use npx pnpm"],
  ["bug:lint", `The linter 🐌 is slow on ${"x".repeat(200)}`, "minutes=30"],
  ["bug:again", "The sandbox has no pnpm installed", "minutes=1"],
];

async function piWith(vents, columns = 100, args = []) {
  const box = await sandbox();
  for (const [key, ...words] of vents) await box.cli("record", ...words, `key=${key}`);
  const terminal = await Terminal.open(box, columns, 30, args);
  onTestFinished(() => terminal.close());
  const groups = async () =>
    Object.fromEntries((await json(box, "review", "all")).reviewQueue.items.map((item) => [item.recurrenceKey, item]));
  const step = async (keys, wanted) => {
    await terminal.press(...keys.split(" "));
    return terminal.waitFor(wanted);
  };
  const open = async () => {
    await terminal.submit("/agent_vent");
    return terminal.waitFor(/Vent inbox.*q quit/s);
  };
  return { box, terminal, groups, step, open };
}

describe.each([
  [60, "regular"],
  [60, "fullscreen"],
  [160, "regular"],
  [160, "fullscreen"],
])("at %i columns in %s mode", (columns, mode) => {
  test("resolves, merges, approves and undoes", async () => {
    const { terminal, groups, step, open } = await piWith(VENTS, columns, ["--tui-mode", mode]);
    expect(await open()).toMatch(/1 of 4 open.*构建缓存.*r resolve.*q quit/s);

    await step("r", "Resolved: 构建缓存");
    await step("w", "> Use npx pnpm");
    await terminal.type(" 好 🚀");
    await step("Enter", "Approved the workaround");
    await step("End m", /Merge into which group.*pnpm is not installed[^\n]*similar/s);
    await step("Enter", "Merged 1 group into: pnpm is not");
    expect(await groups()).toMatchObject({
      "bug:cache": { reviewState: "resolved" },
      "bug:pnpm": { count: 2, approvedWorkaround: "Use npx pnpm 好 🚀" },
    });

    await step("u u u", "Undone: Resolved: 构建缓存");
    const undone = Object.values(await groups()).map(({ reviewState, count, approvedWorkaround }) => [
      reviewState,
      count,
      approvedWorkaround,
    ]);
    expect(undone).toEqual(Array(4).fill(["new", 1, undefined]));
    await step("q", "scripted-1");
    await terminal.submit("/agent_vent review show bug:cache");
    await terminal.waitFor("/agent_vent dismiss");
  });

  test("an empty store says why, whatever key is pressed", async () => {
    const { terminal, step, open } = await piWith([], columns, ["--tui-mode", mode]);
    await open();
    await terminal.waitFor("No vents yet");
    await step("j r m w e t x f Space End u", "Nothing to undo");
  });
});

test("searches, filters, archives, and puts a fix prompt in the editor unsent", async () => {
  const { box, terminal, groups, step, open } = await piWith(VENTS);
  await open();
  await step("/ l i n t e r Enter", '1 of 1 found for "linter"');
  await step("d x Enter", "Archived: The linter");
  expect(await groups()).not.toHaveProperty("bug:lint");
  await step("u Escape", "of 3 open");
  await step("s Down Enter", "of 4 all");
  await step("p Down Enter", "project=shop-api");
  await step("f Up Enter", "Reproduce the problem first");
  expect(await terminal.screen()).not.toContain("Vent inbox");
  expect(box.model.requests).toEqual([]);
});

test("keys typed after q change nothing, and an agent's question is never hidden behind the inbox", async () => {
  const { box, terminal, groups, step, open } = await piWith(VENTS);
  await open();
  await terminal.type("aqdd");
  await terminal.waitFor("scripted-1");
  expect(
    Object.values(await groups())
      .map(({ reviewState }) => reviewState)
      .sort(),
  ).toEqual(["acknowledged", "new", "new", "new"]);

  const { confirmationToken } = (await json(box, "retention", "preview", "bug:cache")).retention;
  box.model.turns.push(
    bash("until [ -e go ]; do sleep 0.1; done"),
    vent({ action: "retention", args: `archive bug:cache ${confirmationToken}` }),
  );
  await terminal.press("C-u");
  await terminal.submit("go");
  await terminal.waitFor("until");
  await open();
  writeFileSync(join(box.cwd, "go"), "");
  await terminal.waitFor("The agent wants to archive");
  await step("Escape", "declined");
  expect(await groups()).toHaveProperty("bug:cache");
});

test("the footer speaks only while something waits, the tool draws compactly, and keys complete", async () => {
  const { box, terminal, step } = await piWith([]);
  expect(await terminal.screen()).not.toContain("/agent_vent:");
  box.model.turns.push(
    vent({ summary: "The seed script wipes the database", severity: "critical", recurrenceKey: "bug:seed-wipes" }),
  );
  await terminal.submit("go");
  await terminal.waitFor(
    /agent_vent The seed script wipes the database\s+Recorded.*\/agent_vent: 1 candidate incident/s,
  );

  await terminal.type("/agent_vent review set acknowledged see");
  await terminal.waitFor(/→ bug:seed-wipes/);
  await step("Tab", "acknowledged bug:seed-wipes");
  await step("Enter", /is now acknowledged(?!.*\/agent_vent: 1)/s);
});

test("a cap holds across /reload", async () => {
  const { box, terminal } = await piWith([]);
  const calls = Array.from({ length: 5 }, () => vent({ summary: "The proxy drops long uploads" }));
  box.model.turns.push(calls);
  await terminal.submit("go");
  await terminal.waitFor("Done.");
  await terminal.submit("/reload");
  await terminal.waitFor("Reloaded");
  box.model.turns.push(calls[0]);
  await terminal.submit("again");
  expect(await terminal.waitFor("Not recorded")).toContain("Try again in");
});
