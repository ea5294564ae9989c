import { readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/support/run.ts";
import { json, sandbox } from "../support/pi.ts";

async function connect(box, env = {}) {
  const client = new Client({ name: "test-client", version: "1" });
  const server = {
    command: process.execPath,
    args: [CLI, "mcp"],
    cwd: box.cwd,
    env: { ...box.env, ...env },
    stderr: "ignore",
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  return {
    call: (input) => client.callTool({ name: "agent_vent", arguments: input }),
    schema: async () => (await client.listTools()).tools[0].inputSchema.properties,
  };
}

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
