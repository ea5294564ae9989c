import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  assertOnlyLoopback,
  CLAUDE_OFFLINE,
  claude,
  codex,
  drive,
  trustCodexHooks,
} from "../../scripts/support/clients.ts";
import { jsonl } from "../../scripts/support/logs.ts";
import { CLI, mustRun } from "../../scripts/support/run.ts";
import { BRIEFING, counts, HINT, NUDGE, WORKAROUND } from "../advice/support.ts";
import { tempDir } from "../support/temp.ts";

const TRUSTING = "--dangerously-bypass-hook-trust";
const TOOLS = ["bash", "sh", "cat", "env", "git", "rm", "mkdir", "uname"];

/** A new home in which `setup` has run. Its PATH holds the pinned client, Node and a few tools, and nothing else. */
async function machine(client, settings = {}) {
  assertOnlyLoopback();
  const home = tempDir();
  const [bin, cwd] = ["bin", "shop"].map((name) => join(home, name));
  for (const folder of [bin, cwd]) mkdirSync(folder);
  symlinkSync(client.program, join(bin, client.name));
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of TOOLS) symlinkSync([`/usr/bin/${name}`, `/bin/${name}`].find(existsSync), join(bin, name));
  for (const [name, text] of Object.entries(settings)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  // The store is not in its usual place, so a server or hook that misses our variables is caught.
  const env = {
    HOME: home,
    PATH: bin,
    SHELL: join(bin, "bash"),
    PI_AGENT_VENT_DIR: join(home, "vents"),
    ...CLAUDE_OFFLINE,
  };
  const cli = (...words) => mustRun(process.execPath, [CLI, ...words], { cwd, env });
  const json = async (...words) => JSON.parse(await cli("--json", ...words));
  await cli("setup", client.name);
  const options = client === codex ? [TRUSTING] : [];
  const run = (steps, words = [...options, "go"]) => drive(client, steps, { cwd, env, words });
  const approve = async () => {
    await run([{ shell: "zorbc -v" }, { vent: { summary: "zorbc is not installed here" } }]);
    await cli("workaround", "approve", "zorbc", WORKAROUND);
  };
  return { home, cwd, env, cli, json, run, approve };
}

describe.each([
  {
    client: claude,
    agent: "claude-code",
    settings: { ".claude/settings.json": '{\n\t"permissions": {"allow": ["Bash(ls)"]},\n\t"hooks": {}\n}' },
    sessionOf: (stdout) => /"subtype":"init".*?"session_id":"([^"]+)"/.exec(stdout)[1],
    resume: ["go", "--continue"],
    instructions: "CLAUDE.md",
  },
  {
    client: codex,
    agent: "codex",
    settings: { ".codex/config.toml": '# Mine\nmodel_reasoning_effort = "low"\n' },
    sessionOf: (stdout) => /"thread_id":"([^"]+)"/.exec(stdout)[1],
    resume: [TRUSTING, "resume", "--last", "go"],
    instructions: "AGENTS.md",
  },
])("$agent", ({ client, agent, settings, sessionOf, resume, instructions }) => {
  test("is nudged, records with no prompt and the right stamps, and leaves a log that scan reads", async () => {
    const { cwd, json, run } = await machine(client);
    const fail = { shell: "zorbc -v" };
    const vent = { vent: { summary: "zorbc is not installed here", workaround: "Pipe an installer into sh" } };
    const { requests, stdout } = await run([{ shell: "echo fine" }, fail, fail, fail, vent]);
    expect(requests[0]).not.toContain("[agent_vent]");
    expect(requests.at(-1)).toContain("at most once a turn");
    expect(counts(requests, NUDGE)).toEqual([0, 0, 0, 0, 1, 1]);
    expect(requests.at(-1)).toContain("Recorded");
    expect(requests.at(-1)).not.toContain("schemaVersion");

    const [record] = (await json("list")).records;
    expect(record).toMatchObject({
      signatures: ["zorbc: command not found"],
      context: { agent, cwd, session: sessionOf(stdout), model: JSON.parse(requests[0]).model },
    });
    const again = await run([{ vent: { summary: "The seed data takes minutes to load" } }], resume);
    expect(sessionOf(again.stdout)).toBe(record.context.session);
    expect((await json("list")).records.map(({ context }) => context.session)).toEqual(
      Array(2).fill(record.context.session),
    );

    expect((await run([])).requests[0]).not.toContain("Pipe an installer");
    const { findings } = await json("scan");
    expect(findings).toMatchObject([{ signature: "zorbc: command not found", count: 3, agents: [agent] }]);
  });

  test("has the briefing in its first request, and the hint once after the failure", async () => {
    const { run, approve } = await machine(client);
    await approve();
    const { requests } = await run([{ shell: "echo fine" }, { shell: "zorbc -v" }, { shell: "zorbc -v" }]);
    expect(counts(requests, BRIEFING)).toEqual([1, 1, 1, 1]);
    expect(counts(requests, HINT)).toEqual([0, 0, 1, 1]);

    const resumed = await run([{ shell: "zorbc -v" }], resume);
    expect([BRIEFING, HINT].map((text) => counts(resumed.requests, text).at(-1))).toEqual([1, 1]);
  });

  test("is hinted after a failure that exits 0", async () => {
    const { run, approve } = await machine(client);
    await approve();
    expect(counts((await run([{ shell: "zorbc -v 2>&1 | cat" }])).requests, HINT)).toEqual([0, 1]);
  });

  test("reads a published workaround in its own file, and is not briefed on it too", async () => {
    const { cwd, cli, run, approve } = await machine(client);
    await approve();
    writeFileSync(join(cwd, instructions), "# Shop\n");
    await cli("workaround", "publish", "apply");
    expect(counts((await run([])).requests, /Use \.\/tools\/zorbc\./g)).toEqual([1]);
  });

  test("has its earlier settings back after setup remove", async () => {
    const { home, cli, run } = await machine(client, settings);
    await cli("setup", client.name, "remove");
    for (const [name, text] of Object.entries(settings)) expect(readFileSync(join(home, name), "utf8")).toBe(text);
    expect((await run([])).requests[0]).not.toMatch(/agent_vent/);
  });
});

test("Claude Code is briefed and hinted anew after compaction, and its sub-agents are too", async () => {
  const { run, approve } = await machine(claude);
  await approve();
  await run([{ shell: "zorbc -v" }]);
  await run([], ["/compact", "--continue"]);
  const task = {
    description: "Look",
    prompt: "Look around",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  const fail = { shell: "zorbc -v" };
  const { requests } = await run([fail, { tool: "Agent", input: task }, fail], ["go", "--continue"]);
  // The third and fourth requests are the sub-agent's.
  expect(counts(requests, BRIEFING)).toEqual([1, 1, 1, 1, 1]);
  expect(counts(requests, HINT)).toEqual([0, 1, 0, 1, 1]);
});

test("after /clear, Claude Code is briefed anew, and the same server stamps the new session", async () => {
  const { cwd, env, json, approve } = await machine(claude);
  await approve();
  const input = jsonl(["go", "/clear", "go"].map((content) => ({ type: "user", message: { role: "user", content } })));
  const vents = ["The seed data takes minutes to load", "The proxy drops long requests"];
  const steps = vents.flatMap((summary) => [{ vent: { summary } }, undefined]);
  const { requests, stdout } = await drive(claude, steps, {
    cwd,
    env,
    words: ["--input-format", "stream-json"],
    input,
  });
  expect(counts(requests, BRIEFING)).toEqual([1, 1, 1, 1]);
  const { records } = await json("list");
  const stamped = vents.map((summary) => records.find((record) => record.summary === summary).context.session);
  const sessions = new Set([...stdout.matchAll(/"subtype":"init".*?"session_id":"([^"]+)"/g)].map(([, id]) => id));
  expect(stamped).toEqual([...sessions]);
});

test("Codex is briefed anew after compaction", async () => {
  const { run, approve } = await machine(codex);
  await approve();
  const { requests } = await run([{ shell: "echo fine" }], [TRUSTING, "-c", "model_auto_compact_token_limit=1", "go"]);
  expect(requests.at(-1)).not.toContain("echo fine");
  expect(counts(requests, BRIEFING).at(-1)).toBe(1);
});

test("until the user trusts our hooks, Codex still records, and setup and doctor say what is left to do", async () => {
  const { cli, json, run } = await machine(codex);
  const { requests } = await run([{ vent: { summary: "The seed data takes minutes to load" } }], ["go"]);
  expect(requests.at(-1)).toMatch(/at most once a turn.*Leave out secrets\..*Recorded/);
  expect(await cli("setup", "codex")).toContain("once you trust it");
  expect((await json("doctor")).agents).toMatchObject([{ agent: "codex", state: "hooks off" }]);
});

test("once the user trusts our hooks, Codex is briefed and hinted, and running setup again keeps that trust", async () => {
  const { cwd, env, cli, json, run, approve } = await machine(codex);
  await approve();
  const told = async () => {
    const { requests } = await run([{ shell: "zorbc -v" }], ["go"]);
    return [BRIEFING, HINT].map((text) => counts(requests, text).at(-1));
  };
  expect(await told()).toEqual([0, 0]);
  await trustCodexHooks(cwd, env);
  expect(await cli("setup", "codex")).not.toMatch(/added|updated|trust/);
  expect((await json("doctor")).agents).toMatchObject([{ agent: "codex", state: "wired" }]);
  expect(await told()).toEqual([1, 1]);
});

test("in Codex's sandbox, the CLI points to the tool", async () => {
  const { run } = await machine(codex);
  const record = { shell: `node "${CLI}" record "The proxy drops long requests"` };
  const { requests } = await run([record], ["--sandbox", "read-only", "go"]);
  expect(requests.at(-1)).toContain("Call the agent_vent tool instead");
});
