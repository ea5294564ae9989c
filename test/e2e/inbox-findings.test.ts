import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { jsonl, piLog } from "../../scripts/support/logs.ts";
import { CLI, mustRun } from "../../scripts/support/run.ts";
import { Terminal } from "../../scripts/support/terminal.ts";
import { json, sandbox } from "../support/pi.ts";

beforeEach(({ skip }) => skip(!which.sync("tmux", { nothrow: true }), "It needs tmux."));

const WRONG_CONFIG = [
  { command: "cat .golangci.yml", exit: 1, output: "cat: .golangci.yml: No such file or directory" },
  { command: "cat .golangci.yaml", output: "linters:" },
];
const NO_PNPM = [{ command: "pnpm install", exit: 127, output: "bash: pnpm: command not found" }];

/** An empty store, a project whose AGENTS.md names a file that does not exist, and logs in Pi's usual folder. */
async function withLogs(folder = ".pi/agent/sessions/shop") {
  const box = await sandbox();
  await mustRun("git", ["init", "-q"], { cwd: box.cwd, env: box.env });
  writeFileSync(join(box.cwd, ".golangci.yaml"), "linters:\n");
  writeFileSync(join(box.cwd, "AGENTS.md"), "# Shop\n\nRead `.golangci.yml` before you lint.\n");
  const logs = join(box.home, folder);
  mkdirSync(logs, { recursive: true });
  const addLog = (id, steps) => {
    const start = new Date(Date.now() - 3_600_000).toISOString();
    writeFileSync(join(logs, `${id}.jsonl`), jsonl(piLog({ id, cwd: box.cwd, start, steps })));
  };
  for (const index of [1, 2, 3, 4]) addLog(`s${index}`, index > 2 ? WRONG_CONFIG : [...WRONG_CONFIG, ...NO_PNPM]);
  return { box, logs, addLog };
}

const OPENERS = {
  async Pi(box, words) {
    const terminal = await Terminal.open(box, 80, 24);
    await terminal.submit(`/agent_vent inbox ${words}`.trim());
    return terminal;
  },
  "a shell": (box, words) =>
    Terminal.running(box, 80, 60, ["sh", "-c", `node "${CLI}" inbox ${words}; echo "exit $?"; cat`]),
};

async function open(where, box, words = "") {
  const terminal = await OPENERS[where](box, words);
  onTestFinished(() => terminal.close());
  const step = async (keys, wanted) => {
    await terminal.press(...keys.split(" "));
    return terminal.waitFor(wanted);
  };
  return { terminal, step };
}

const scanned = (wanted) => new RegExp(`^(?!.*Scanning).*${wanted}`, "s");
const groupsIn = async (box) => (await json(box, "review", "all")).reviewQueue.items;

describe.each(Object.keys(OPENERS))("in %s", (where) => {
  test("two keys lead from an empty store and a folder of logs to an approved workaround", async () => {
    const { box } = await withLogs();
    const { terminal, step } = await open(where, box);
    await terminal.waitFor(scanned("1 of 2 open.*\\.golangci\\.yml does not exist.*AGENTS\\.md:3"));
    expect(await groupsIn(box)).toEqual([]);

    await step("w", "Agents will be told");
    await step("Enter", "Approved the workaround");
    const { briefing } = await json(box, "workaround", "list");
    expect(briefing).toContain(".golangci.yaml");
  });

  test("one key gives a prompt to fix the blamed line, and records nothing", async () => {
    const { box, logs } = await withLogs("elsewhere");
    const { terminal, step } = await open(where, box, logs);
    await terminal.waitFor(scanned("AGENTS\\.md:3"));
    const screen = await step("e", "what the line then says");
    expect(screen).not.toContain("Vent inbox");
    expect(box.model.requests).toEqual([]);
    expect(await groupsIn(box)).toEqual([]);
  });
});

test("groups and findings share one list, and several of them take one decision", async () => {
  const { box } = await withLogs();
  await box.cli("record", "The staging database is down every morning", "minutes=20");
  const { terminal, step } = await open("a shell", box);
  await terminal.waitFor(scanned("1 of 3 open.*golangci[^\\n]*\\n[^\\n]*staging database[^\\n]*\\n[^\\n]*pnpm"));

  await step("Space Space", "2 selected");
  await step("d", /1 of 1 open.*Dismissed 2 groups/s);
  expect((await groupsIn(box)).map(({ reviewState }) => reviewState)).toEqual(["dismissed", "dismissed"]);
  await step("u", "of 3 open");

  await step("End t C-u", "Title ·");
  await terminal.type(`Install pnpm in the image ${"x".repeat(90)}`);
  await step("Enter", /A title has 1 to 100 characters.*Install pnpm in the image/s);
  await step("C-w", /^(?!.*xxx)/s);
  await step("Enter", "Titled: Install pnpm in the image");
  expect(await groupsIn(box)).toContainEqual(expect.objectContaining({ title: "Install pnpm in the image" }));
  await step("/ i m a g e Enter", /1 of 1 found for "image".*Install pnpm/s);
  await step("q", "exit 0");
});

test("yes merges a pair and shows that a fix failed; no keeps a pair apart", async () => {
  const box = await sandbox();
  const record = (key, summary) => box.cli("record", summary, `key=bug:${key}`);
  await record("proxy", "The corporate proxy drops uploads over 10 MB to the artifact registry");
  await record("seed", "The seed script deadlocks on the orders table in Postgres");
  await box.cli("resolve", "bug:proxy");
  const store = join(box.storeDir, "vents.jsonl");
  const arrived = (key, summary) => ({
    schemaVersion: 1,
    id: key,
    createdAt: new Date().toISOString(),
    recurrenceKey: `bug:${key}`,
    summary,
    context: { cwd: box.cwd },
  });
  const later = [
    arrived("upload", "Uploads over 10 MB to the artifact registry are dropped by the corporate proxy"),
    arrived("deadlock", "Postgres deadlocks on the orders table when the seed script runs"),
  ];
  writeFileSync(store, jsonl(later), { flag: "a" });

  const { terminal, step } = await open("a shell", box);
  await terminal.waitFor("1 of 3 open");
  await step("c", /2 pairs to compare.*resolved problem, back again/s);
  await step("y", /1 pair to compare.*Are these one problem/s);
  await step("u", "2 pairs to compare");
  await step("y n", "No groups are left");
  await step("Escape", "1 regressed");
  await step("c", "No groups are left");
  expect((await groupsIn(box)).map(({ recurrenceKey, count, flag }) => [recurrenceKey, count, flag]).sort()).toEqual([
    ["bug:deadlock", 1, undefined],
    ["bug:proxy", 2, "regressed"],
    ["bug:seed", 1, undefined],
  ]);
});

test("editing a workaround that covers every project does not narrow it, nor does the undo", async () => {
  const box = await sandbox();
  await box.cli("record", "The staging database is down every morning", "key=bug:staging");
  await box.cli("workaround", "approve", "bug:staging", "Wait until nine", "scope=all");
  const { terminal, step } = await open("a shell", box);
  await terminal.waitFor("1 of 1 open");
  box.cwd = box.home;
  await step("w . Enter", "Approved the workaround");
  expect((await json(box, "workaround", "list")).briefing).toContain("Wait until nine.");
  await step("u", "Undone");
  expect((await json(box, "workaround", "list")).briefing).toMatch(/Wait until nine$/m);
});

test("with no terminal it prints top, and a folder that does not exist is named before it opens", async () => {
  const box = await sandbox();
  await box.cli("record", "The staging database is down every morning");
  expect(await box.cli("inbox")).toEqual(await box.cli("top"));
  const { terminal } = await open("a shell", box, "no-such-logs");
  await terminal.waitFor(/Cannot scan .*no-such-logs.*exit 1/s);
});
