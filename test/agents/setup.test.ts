import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { setUpClients } from "../../src/agents/setup/setup.ts";
import { madeUpSecrets } from "../support/secrets.ts";
import { tempDir } from "../support/temp.ts";

const server = { command: "/opt/my node/node", args: ["/opt/$(vent)/cli.cjs", "mcp"] };
const REPORT_SKILL = "skills/agent-vent-report/SKILL.md";

/** A new home whose PATH holds stand-ins for the given commands and nothing else. */
function machine(...commands) {
  const home = tempDir();
  const env = { HOME: home, PATH: tempDir() };
  const standIn = join(import.meta.dirname, "stand-in.cjs");
  for (const name of commands) {
    const script = `#!/bin/sh\nexec "${process.execPath}" "${standIn}" ${name} "$@"\n`;
    fs.writeFileSync(join(env.PATH, name), script, { mode: 0o755 });
  }
  const at = (path) => join(home, path);
  const read = (path) => fs.readFileSync(at(path), "utf8");
  const write = (path, text) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text);
  };
  const setUp = (options = {}) => setUpClients({ remove: false, server, env, ...options });
  const outcomes = async (options) => (await setUp(options)).map(({ outcome }) => outcome);
  return { env, at, read, write, setUp, outcomes };
}

test.each(["claude", "codex", "cursor"])(
  "%s is set up and undone, and repeating either changes nothing",
  async (client) => {
    const { at, read, outcomes } = machine("claude", "codex");
    expect(await outcomes({ client })).toEqual(["added", "added", "added"]);
    expect(read(`.${client}/${REPORT_SKILL}`)).toMatch(/^---\nname: agent-vent-report\ndescription: .+\n---\n/);
    expect(await outcomes({ client })).toEqual(["unchanged", "unchanged", "unchanged"]);
    expect(await outcomes({ client, remove: true })).toEqual(["removed", "removed", "removed"]);
    expect(fs.readdirSync(at(`.${client}/skills`))).toEqual([]);
    expect(await outcomes({ client, remove: true })).toEqual(["unchanged", "unchanged", "unchanged"]);
  },
);

test("installed clients are called without a shell, and the rest are skipped", async () => {
  const { at, read, setUp } = machine("claude", "codex");
  const changes = await setUp();
  const start = ["agent-vent", "--", server.command, ...server.args];
  expect(JSON.parse(read("claude.calls"))).toEqual(["mcp", "add", "--scope", "user", ...start]);
  expect(JSON.parse(read("codex.calls"))).toEqual(["mcp", "add", ...start]);
  expect(changes.at(-1)).toEqual({
    client: "cursor",
    what: "MCP server",
    outcome: "skipped",
    reason: "Not installed.",
  });
  expect(fs.existsSync(at(".cursor"))).toBe(false);
});

test.each([
  ["claude", ".claude.json", '{"mcpServers": {"agent-vent": {"command": "old", "env": {"MINE": "kept"}}}}'],
  ["codex", ".codex/config.toml", '[mcp_servers.agent-vent]\ncommand = "old"\nenv = { MINE = "kept" }'],
  ["cursor", ".cursor/mcp.json", '{"mcpServers": {"agent-vent": {"command": "old", "env": {"MINE": "kept"}}}}'],
])("%s follows a server that moved, keeping the user's variables", async (client, file, before) => {
  const { read, write, outcomes } = machine("claude", "codex");
  write(file, before);
  expect((await outcomes({ client }))[0]).toBe("updated");
  expect(read(file)).toContain(server.command);
  expect(read(file)).toMatch(/MINE\W+kept/);
});

test("the clients' own folder variables are honoured", async () => {
  const { env, outcomes } = machine("claude", "codex");
  Object.assign(env, { CLAUDE_CONFIG_DIR: tempDir(), CODEX_HOME: tempDir() });
  await outcomes();
  expect(fs.existsSync(join(env.CLAUDE_CONFIG_DIR, REPORT_SKILL))).toBe(true);
  expect(fs.existsSync(join(env.CODEX_HOME, REPORT_SKILL))).toBe(true);
  expect(await outcomes()).not.toContain("added");
});

test("a client that is named but missing fails, and gets no skills", async () => {
  const { at, setUp } = machine();
  expect(await setUp({ client: "codex" })).toMatchObject([
    { outcome: "failed", reason: expect.stringContaining("no codex command") },
  ]);
  expect(fs.readdirSync(at("."))).toEqual([]);
});

test("a failing command is quoted without its secrets, and the other clients go ahead", async () => {
  const { env, write, setUp } = machine("claude");
  write(".cursor/mcp.json", "");
  env.COMPLAINT = `cannot use ${madeUpSecrets()[0].text}`;
  const changes = await setUp();
  expect(changes[0]).toMatchObject({ outcome: "failed", reason: "claude mcp add failed: cannot use sk-[REDACTED]" });
  expect(changes.at(-1)).toMatchObject({ client: "cursor", outcome: "added" });
});

test("removal clears the skills of a client that has been uninstalled", async () => {
  const { env, at, setUp } = machine("claude");
  await setUp();
  fs.rmSync(join(env.PATH, "claude"));
  await setUp({ remove: true });
  expect(fs.readdirSync(at(".claude/skills"))).toEqual([]);
});

test("Cursor's other settings, indentation, file mode and link survive", async () => {
  const { at, read, write, setUp } = machine();
  const mine = `${JSON.stringify({ theme: "dark", mcpServers: { other: { command: "x" } } }, null, "\t")}\n`;
  write("dotfiles/mcp.json", `\ufeff${mine.replaceAll("\n", "\r\n")}`);
  fs.chmodSync(at("dotfiles/mcp.json"), 0o640);
  fs.mkdirSync(at(".cursor"));
  fs.symlinkSync(at("dotfiles/mcp.json"), at(".cursor/mcp.json"));

  await setUp();
  expect(JSON.parse(read("dotfiles/mcp.json")).mcpServers).toEqual({ other: { command: "x" }, "agent-vent": server });
  await setUp({ remove: true });
  expect(read("dotfiles/mcp.json")).toBe(mine);
  expect(fs.lstatSync(at(".cursor/mcp.json")).isSymbolicLink()).toBe(true);
  expect(fs.statSync(at("dotfiles/mcp.json")).mode & 0o777).toBe(0o640);
});

test.each([
  ["not plain JSON", Buffer.from('{ // mine\n"mcpServers": {} }')],
  ["not of the form", Buffer.from('{"mcpServers": []}')],
  ["not UTF-8", Buffer.from('{"name": "café"}', "latin1")],
])("a Cursor file that is %s is left alone", async (fault, bytes) => {
  const { at, write, setUp } = machine();
  write(".cursor/mcp.json", bytes);
  const changes = await setUp({ client: "cursor" });
  expect(changes).toMatchObject([{ outcome: "failed", reason: expect.stringContaining(fault) }]);
  expect(fs.readFileSync(at(".cursor/mcp.json"))).toEqual(bytes);
});

test("a link to nothing is not replaced", async () => {
  const { at, outcomes } = machine();
  fs.mkdirSync(at(".cursor"));
  fs.symlinkSync(at("gone.json"), at(".cursor/mcp.json"));
  expect(await outcomes({ client: "cursor" })).toEqual(["failed"]);
  expect(fs.readlinkSync(at(".cursor/mcp.json"))).toBe(at("gone.json"));
});

test("our own skill is brought up to date; someone else's is neither overwritten nor deleted", async () => {
  const { read, write, outcomes } = machine();
  const file = `.cursor/${REPORT_SKILL}`;
  await outcomes({ client: "cursor" });
  write(file, `${read(file)}An older line.\n`);
  expect(await outcomes({ client: "cursor" })).toEqual(["unchanged", "updated", "unchanged"]);

  write(file, "My own skill");
  expect(await outcomes({ client: "cursor" })).toEqual(["unchanged", "skipped", "unchanged"]);
  expect(await outcomes({ client: "cursor", remove: true })).toEqual(["removed", "skipped", "removed"]);
  expect(read(file)).toBe("My own skill");
});
