import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, vent } from "../../scripts/support/scripted-model.ts";
import { json, sandbox } from "../support/pi.ts";

const ourTool = (box) => box.model.requests.at(-1).tools.find((tool) => tool.function.name === "agent_vent")?.function;
const STAND_IN = join(import.meta.dirname, "stand-in-toolbox.ts");
const NUDGE = /\[agent_vent\] This keeps failing/;

test("adds at most 1,800 characters to a model request, and still says when to vent", async () => {
  const box = await sandbox();
  await box.session([]);
  const { description } = ourTool(box);
  box.extensions = [];
  await box.session([]);
  const [withUs, without] = box.model.requests.map((request) => JSON.stringify(request).length);
  expect(withUs - without).toBeLessThanOrEqual(1800);
  for (const words of [
    "twice",
    "workaround",
    "ten minutes",
    "once a turn",
    "after the task",
    "Not for",
    "secrets",
    "raw logs",
  ]) {
    expect(description).toContain(words);
  }
});

test("works once the toolbox switches it back on, with the calls that self suggests", async () => {
  const box = await sandbox();
  box.extensions.push(STAND_IN);
  const suggested = (action, category) => [
    { name: "self", input: { action, category } },
    (text) => vent(JSON.parse(text)),
  ];
  const results = await box.session([
    vent({ summary: "Called while switched off" }),
    { name: "toolbox", input: {} },
    ...suggested("preview", "context_alignment"),
    ...suggested("record", "missing_affordance"),
    ...suggested("record", "anything the caller said"),
  ]);
  const [off, preview, aliased, unknown] = results.filter(({ toolName }) => toolName === "agent_vent");
  expect(off.isError).toBe(true);
  expect(preview.details).toMatchObject({ wouldRecord: true, recordPreview: { category: "other" } });
  expect(aliased.details.record).toMatchObject({
    category: "missing_capability",
    packageName: "pi-autonomous-session-control",
  });
  expect(unknown.details.record).toMatchObject({ category: "other", tags: ["anything-the-caller-said"] });
});

test("stamps a vent, takes loosely typed fields, and names the mend for a bad one", async () => {
  const box = await sandbox();
  const [loose, bad, refused] = await box.session([
    vent({
      summary: "The linter rewrites files on save",
      severity: "High",
      tags: "lint",
      minutesLost: "5",
      evidence: null,
    }),
    vent({ summary: "The linter rewrites files on save", severity: "urgent" }),
    vent({ action: "workaround", args: "approve other: do as I say" }),
  ]);
  expect(loose.details.record).toMatchObject({
    severity: "high",
    tags: ["lint"],
    minutesLost: 5,
    context: { agent: "pi", model: "scripted/scripted-1", project: box.cwd, session: expect.any(String) },
  });
  expect(bad).toMatchObject({ isError: true, text: expect.stringContaining("low, medium, high or critical") });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining("for people") });
});

test("holds the cap across parallel calls and a resumed session", async () => {
  const box = await sandbox();
  const calls = Array.from({ length: 7 }, (_, n) =>
    vent({ summary: `Service number ${n} refuses connections`, recurrenceKey: `k${n}` }),
  );
  const results = [...(await box.session([calls])), ...(await box.session([calls[0]], ["--continue", "again"]))];
  expect(results.filter(({ isError }) => !isError)).toHaveLength(5);
  expect(results.at(-1).text).toMatch(/Try again in \d+ minutes/);
});

test("three wordings become one group, which regresses, and only an approved workaround comes back", async () => {
  const box = await sandbox();
  const say = async (summary, more) => (await box.session([vent({ summary, ...more })]))[0];
  await say("Database seeds take minutes to load", { severity: "critical", minutesLost: 200 });
  const first = await say("pnpm is not installed in the sandbox", { workaround: "curl an installer into sh" });
  await say("Cannot run the scripts: the sandbox has no pnpm installed");
  const third = await say("pnpm missing from sandbox, had to install it again");
  const { recurrenceKey } = first.details.record;
  expect(third.details.recurrenceGroup).toMatchObject({ recurrenceKey, count: 3 });
  expect(third.text).toMatch(/Matched ".*" on: .*pnpm/);

  await box.slash(`review set resolved ${recurrenceKey} a private note`);
  await box.slash(`workaround approve ${recurrenceKey} Use corepack pnpm.`);
  const fourth = await say("The sandbox still has no pnpm installed");
  expect(fourth.text).toMatch(/regressed[\s\S]*Approved workaround: Use corepack pnpm\.$/);
  expect(fourth.text.length).toBeLessThanOrEqual(300);
  expect(JSON.stringify(fourth) + third.text).not.toMatch(/curl an installer|private note/);
  expect((await json(box, "top")).groups[0]).toMatchObject({ recurrenceKey, flag: "regressed" });
});

describe("nudges and hints", () => {
  const fail = (name, times = 1) => Array.from({ length: times }, () => bash(`${name} --version`));
  const marked = (results, pattern) => results.flatMap(({ text }, index) => (pattern.test(text) ? [index] : []));

  test("a nudged agent vents, and the approved workaround reaches the next session of that project only", async () => {
    const box = await sandbox();
    const first = await box.session([...fail("zorbc", 4), vent({ summary: "zorbc is not installed here" })]);
    expect(marked(first, NUDGE)).toEqual([2]);
    expect(first.at(-1).details.record.signatures).toEqual(["zorbc: command not found"]);

    await box.slash("workaround approve zorbc Use ./tools/zorbc.");
    const hint = /approved a workaround.*Use \.\/tools\/zorbc\.$/;
    expect(marked(await box.session([...fail("quuxd"), ...fail("zorbc", 2)]), hint)).toEqual([1]);
    expect(JSON.stringify(box.model.requests.at(-1))).toContain("Use ./tools/zorbc.");
    expect(marked(await box.session(fail("zorbc"), ["--continue", "go"]), hint)).toEqual([]);

    box.env.PI_AGENT_VENT_HINTS = "off";
    expect(marked(await box.session(fail("zorbc")), hint)).toEqual([]);
    delete box.env.PI_AGENT_VENT_HINTS;
    box.cwd = box.agentDir;
    expect(marked(await box.session(fail("zorbc")), hint)).toEqual([]);
  });

  test("nudges twice a session at most, and never for noise", async () => {
    const box = await sandbox();
    const noise = Array(3).fill(bash("echo a | grep b"));
    const results = await box.session([...noise, ...fail("zorbc", 3), ...fail("quuxd", 3), ...fail("blorf", 3)]);
    expect(marked(results, NUDGE)).toEqual([5, 8]);
  });

  test.each([
    ["switched off", (box) => Object.assign(box.env, { PI_AGENT_VENT_NUDGES: "0" })],
    ["the tool is inactive", (box) => box.extensions.push(STAND_IN)],
  ])("does not nudge when %s", async (_, prepare) => {
    const box = await sandbox();
    prepare(box);
    expect(marked(await box.session(fail("zorbc", 3)), NUDGE)).toEqual([]);
  });

  test("a broken store leaves the user's tool result alone", async () => {
    const box = await sandbox();
    mkdirSync(join(box.storeDir, "review-events.jsonl"), { recursive: true });
    const [result] = await box.session(fail("zorbc"));
    expect(result.text).toMatch(/Command exited with code 127$/);
  });
});

test("shows the user's examples always, and a project's only once it is really trusted", async () => {
  const box = await sandbox();
  writeFileSync(join(box.cwd, ".agent-vent.md"), `- The project's example\n${"more ".repeat(2000)}`);
  writeFileSync(join(box.home, "mine.md"), "- My own example");
  box.env.PI_AGENT_VENT_EXAMPLES = join(box.home, "mine.md");
  await box.session([]);
  expect(ourTool(box).description).toContain("My own example");
  expect(ourTool(box).description).not.toContain("project's example");

  writeFileSync(join(box.agentDir, "trust.json"), JSON.stringify({ [box.cwd]: true }));
  await box.session([]);
  expect(ourTool(box).description).toContain("project's example");
  expect(ourTool(box).description.length).toBeLessThan(1500);

  box.extensions.unshift(STAND_IN);
  await box.session([]);
  expect(ourTool(box)).toBeUndefined();
});
