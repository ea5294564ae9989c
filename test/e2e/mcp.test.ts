import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/support/run.ts";
import { connect } from "../support/mcp.ts";
import { json, sandbox } from "../support/pi.ts";

const WEBHOOK = `default_channel = "all"
[[channels]]
name = "all"
description = "Everything"
sinks = ["chat"]
[[sinks]]
name = "chat"
type = "webhook"
url = "http://127.0.0.1/never-called"
`;

const grant = async (box) => ({ PI_AGENT_VENT_SECRET: (await box.cli("grant")).stdout.trim() });
const canList = async (server) => !(await server.call({ action: "list" })).isError;

test("a reporter records, amends and retracts its own vents, and learns nothing else", async () => {
  const box = await sandbox();
  const theirs = await json(
    box,
    "record",
    "The staging proxy drops long uploads, says Mallory",
    "key=bug:proxy",
    "tag=hush",
    "workaround=hush",
  );
  await box.cli("review", "set", "acknowledged", "bug:proxy", "hush");
  const server = await connect(box);
  expect((await server.schema()).action.enum).toEqual(["record", "preview", "amend", "retract"]);

  const preview = await server.call({ action: "preview", summary: "The staging proxy drops long uploads" });
  expect(JSON.stringify(preview)).not.toContain("bug:proxy");
  const recorded = await server.call({
    failed: "Uploads die. The proxy cuts them.",
    tried: "curl",
    minutes_lost: 9,
    recurrenceKey: "bug:proxy",
  });
  const { record, recurrenceGroup } = recorded.structuredContent;
  expect(record).toMatchObject({
    summary: "Uploads die.",
    evidence: "The proxy cuts them.",
    minutesLost: 9,
    context: { agent: "test-client" },
  });
  expect(recurrenceGroup).toEqual({ recurrenceKey: "bug:proxy", count: 2, reviewState: "acknowledged" });
  const amended = await server.call({ action: "amend", args: `${record.id} minutes=3` });
  expect(JSON.stringify([recorded, amended])).not.toMatch(/Mallory|hush/);

  for (const action of ["list", "summary", "top", "path", "export", "scan"])
    expect((await server.call({ action })).isError).toBe(true);
  expect((await server.call({ action: "retract", args: theirs.record.id })).isError).toBe(true);
  expect((await server.call({ action: "retract", args: record.id })).isError).toBeFalsy();
});

test("a grant is stored hashed and works once, also when servers race for it", async () => {
  const box = await sandbox();
  const env = await grant(box);
  expect(env.PI_AGENT_VENT_SECRET).toMatch(/^[0-9a-f]{48}$/);
  expect(readdirSync(join(box.storeDir, "grants")).join()).not.toContain(env.PI_AGENT_VENT_SECRET);
  const servers = await Promise.all([connect(box, env), connect(box, env), connect(box, env)]);
  expect((await Promise.all(servers.map(canList))).filter(Boolean)).toHaveLength(1);
  expect(await canList(await connect(box, env))).toBe(false);
});

test("a grant does not work after ten minutes", async () => {
  const box = await sandbox();
  const env = await grant(box);
  const folder = join(box.storeDir, "grants");
  const [name] = readdirSync(folder);
  const [hash, expiry] = name.split(".");
  renameSync(join(folder, name), join(folder, `${hash}.${expiry - 10 * 60_000}`));
  expect(await canList(await connect(box, env))).toBe(false);
});

test("declares channel only when there are several", async () => {
  const box = await sandbox();
  expect(await (await connect(box)).schema()).not.toHaveProperty("channel");
  const channel = (name) => `[[channels]]\nname = "${name}"\ndescription = "For ${name}"\nsinks = ["log"]\n`;
  writeFileSync(join(box.home, "c.toml"), channel("feedback") + channel("infra"));
  const { channel: declared } = await (await connect(box, { PI_AGENT_VENT_CONFIG: join(box.home, "c.toml") })).schema();
  expect(declared).toMatchObject({
    enum: ["feedback", "infra"],
    description: expect.stringContaining("infra: For infra"),
  });
});

test("Pi's own MCP client records through the server", async () => {
  const box = await sandbox();
  box.extensions = [];
  const vent = {
    command: process.execPath,
    args: [CLI, "mcp"],
    env: { PI_AGENT_VENT_DIR: box.storeDir },
    exposure: "direct",
  };
  writeFileSync(join(box.agentDir, "mcp.json"), JSON.stringify({ mcpServers: { vent } }));
  const [result] = await box.session([
    { name: "mcp__vent__agent_vent", input: { summary: "The proxy drops long uploads" } },
  ]);
  expect(result).toMatchObject({ isError: false, text: expect.stringContaining("Recorded") });
  expect((await json(box, "list")).records[0].context.source).toBe("agent_vent_mcp");
});

test("a client without hooks is told when to vent, and given the briefing, as the server's instructions", async () => {
  const box = await sandbox();
  const plain = (await connect(box)).client.getInstructions();
  expect(plain).toContain("at most once a turn");
  expect(plain.length).toBeLessThanOrEqual(250);
  await box.cli("record", "The seed script takes minutes", "key=bug:seeds");
  await box.cli("workaround", "approve", "bug:seeds", "Pass --small.");
  expect((await connect(box)).client.getInstructions().slice(plain.length)).toMatch(/approved .*\n- Pass --small\.$/);
  expect((await connect(box, { PI_AGENT_VENT_PROJECT: box.agentDir })).client.getInstructions()).toBe(plain);
});

test("the tool is within 1,800 characters, its annotations are true, and another name is a protocol error", async () => {
  const box = await sandbox();
  const reporter = await connect(box);
  const reviewer = await (await connect(box, await grant(box))).tool();
  expect(JSON.stringify(reviewer).length).toBeLessThanOrEqual(1800);
  expect(reviewer.annotations).toEqual({ readOnlyHint: false, destructiveHint: true, openWorldHint: false });
  expect((await reporter.tool()).annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
  for (const name of ["vent", "hook"]) {
    await expect(reporter.client.callTool({ name, arguments: {} })).rejects.toMatchObject({ code: -32602 });
  }

  writeFileSync(join(box.home, "c.toml"), WEBHOOK);
  const sending = await connect(box, { PI_AGENT_VENT_CONFIG: join(box.home, "c.toml") });
  expect((await sending.tool()).annotations.openWorldHint).toBe(true);
});

test("a client that starts the server outside the project can name it", async () => {
  const box = await sandbox();
  const outside = { ...box, cwd: box.home };
  const server = await connect(outside);
  expect(await server.schema()).toHaveProperty("cwd");
  const summary = "The proxy drops long uploads";
  const projectOf = async (call) => (await call).structuredContent.record.context.project;
  expect(await projectOf(server.call({ summary, cwd: box.cwd }))).toBe(box.cwd);
  expect(await server.call({ summary, cwd: "shop-api" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("absolute path") }],
  });
  const pinned = await connect(outside, { PI_AGENT_VENT_PROJECT: "~/shop-api" });
  expect(await pinned.schema()).not.toHaveProperty("cwd");
  expect(await projectOf(pinned.call({ summary }))).toBe(box.cwd);
});

test.each([
  ["claude-code", ".claude.json", (cwd) => JSON.stringify({ projects: { [cwd]: { hasTrustDialogAccepted: true } } })],
  ["codex-mcp-client", ".codex/config.toml", (cwd) => `[projects."${cwd}"]\ntrust_level = "trusted"\n`],
])("%s is shown a project's examples only once the user has trusted it there", async (name, file, trusting) => {
  const box = await sandbox();
  writeFileSync(join(box.cwd, ".agent-vent.md"), "- The project's example");
  const description = async () => (await (await connect(box, {}, name)).tool()).description;
  expect(await description()).not.toContain("project's example");
  mkdirSync(join(box.home, ".codex"));
  writeFileSync(join(box.home, file), trusting(box.cwd));
  expect(await description()).toContain("project's example");
});

test("setup lets through to Codex's server the variables that hold a webhook's headers", async () => {
  const box = await sandbox();
  const header = (name, env) => `[[sinks.headers]]\nname = "${name}"\nenv = "${env}"\n`;
  writeFileSync(join(box.home, "c.toml"), WEBHOOK + header("a", "CHAT_TOKEN") + header("b", "put-here-by-mistake"));
  box.env.PI_AGENT_VENT_CONFIG = join(box.home, "c.toml");
  expect((await box.cli("setup", "codex")).stdout).toMatch(/^added +codex +MCP server +~\/\.codex\/config\.toml$/m);
  const settings = readFileSync(join(box.home, ".codex/config.toml"), "utf8");
  expect(settings).toContain('"CHAT_TOKEN"');
  expect(settings).not.toContain("by-mistake");
});
