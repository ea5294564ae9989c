import fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { parse as parseShell } from "shell-quote";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { checkWiring } from "../../src/agents/setup/check.ts";
import { setUpClients } from "../../src/agents/setup/setup.ts";
import { madeUpSecrets } from "../support/secrets.ts";
import { tempDir } from "../support/temp.ts";

const server = { command: "/opt/my node/node", args: ["/opt/$(vent)/cli.cjs", "mcp"] };
const REPORT_SKILL = "skills/agent-vent-report/SKILL.md";

/** A new home whose PATH holds the given commands and nothing else. Only claude is ever run, and it is a stand-in. */
function machine(...commands) {
  const home = tempDir();
  const env = { HOME: home, PATH: tempDir() };
  const standIn = join(import.meta.dirname, "stand-in.cjs");
  for (const name of commands) {
    const script = `#!/bin/sh\n${name === "claude" ? `exec "${process.execPath}" "${standIn}" "$@"` : "exit 1"}\n`;
    fs.writeFileSync(join(env.PATH, name), script, { mode: 0o755 });
  }
  const at = (path) => join(home, path);
  const read = (path) => fs.readFileSync(at(path), "utf8");
  const write = (path, text) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text);
  };
  const userHad = new Set();
  const report = (options = {}) => setUpClients({ remove: false, server, env, userHad, ...options });
  const setUp = async (options) => (await report(options)).changes;
  const outcomes = async (options) => (await setUp(options)).map(({ outcome }) => outcome);
  return { env, at, read, write, report, setUp, outcomes };
}

test.each([
  ["claude", 4],
  ["codex", 4],
  ["gemini", 3],
  ["cursor", 3],
])("%s is set up and undone, and repeating either changes nothing", async (client, parts) => {
  const { at, read, outcomes } = machine("claude", "codex");
  expect(await outcomes({ client })).toEqual(Array(parts).fill("added"));
  expect(read(`.${client}/${REPORT_SKILL}`)).toMatch(/^---\nname: agent-vent-report\ndescription: .+\n---\n/);
  expect(await outcomes({ client })).toEqual(Array(parts).fill("unchanged"));
  expect(await outcomes({ client, remove: true })).toEqual(Array(parts).fill("removed"));
  expect(fs.readdirSync(at(`.${client}`), { recursive: true })).toEqual(["skills"]);
  expect(await outcomes({ client, remove: true })).toEqual(Array(parts).fill("unchanged"));
});

test("no shell acts on our paths, and clients that are not installed are skipped", async () => {
  const { at, read, setUp } = machine("claude", "codex");
  const changes = await setUp();
  const start = ["agent-vent", "--", server.command, ...server.args];
  expect(JSON.parse(read("claude.calls"))).toEqual(["mcp", "add", "--scope", "user", ...start]);
  const [{ command }] = JSON.parse(read(".codex/hooks.json")).hooks.SessionStart[0].hooks;
  expect(parseShell(command)).toEqual([server.command, server.args[0], "hook", "codex"]);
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
  expect(await setUp({ client: "claude" })).toMatchObject([
    { outcome: "failed", reason: expect.stringContaining("no claude command") },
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
  const settings = JSON.stringify({ theme: "dark", mcpServers: { other: { command: "x" } } }, null, "\t");
  const mine = `\ufeff${settings}\n`.replaceAll("\n", "\r\n");
  write("dotfiles/mcp.json", mine);
  fs.chmodSync(at("dotfiles/mcp.json"), 0o640);
  fs.mkdirSync(at(".cursor"));
  fs.symlinkSync(at("dotfiles/mcp.json"), at(".cursor/mcp.json"));

  await setUp();
  expect(JSON.parse(read("dotfiles/mcp.json").slice(1)).mcpServers).toEqual({
    other: { command: "x" },
    "agent-vent": server,
  });
  await setUp({ remove: true });
  expect(read("dotfiles/mcp.json")).toBe(mine);
  expect(fs.lstatSync(at(".cursor/mcp.json")).isSymbolicLink()).toBe(true);
  expect(fs.statSync(at("dotfiles/mcp.json")).mode & 0o777).toBe(0o640);
});

test.each([
  ["not valid JSON (line 2)", Buffer.from('{ // mine\n"mcpServers" {} }')],
  ["needs an object at mcpServers", Buffer.from('{"mcpServers": []}')],
  ["not UTF-8", Buffer.from('{"name": "café"}', "latin1")],
])("a Cursor file is left alone: %s", async (fault, bytes) => {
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

test("removal gives back the very bytes of any settings file", async () => {
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "lint" }] };
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const groups = fc.subarray([theirs, { hooks: [] }]);
  const settings = some({
    model: fc.constant("opus"),
    permissions: some({ allow: fc.subarray(["Bash(ls)", "mcp__agent-vent__agent_vent", "Read"]) }),
    hooks: some({ SessionStart: groups, Stop: groups }),
  });
  const layout = fc.tuple(fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"), fc.boolean());
  const { read, write, setUp } = machine();
  await fc.assert(
    fc.asyncProperty(settings, layout, async (value, [indent, newline, isClosed]) => {
      const text = `${JSON.stringify(value, null, indent)}${isClosed ? "\n" : ""}`.replaceAll("\n", newline);
      write(".claude/settings.json", text);
      write(".claude.json", JSON.stringify({ mcpServers: { "agent-vent": server } }));
      await setUp({ client: "claude" });
      const { permissions, hooks } = JSON.parse(read(".claude/settings.json"));
      expect(permissions.allow.filter((rule) => rule.includes("agent_vent"))).toHaveLength(1);
      expect(hooks.SessionStart.slice(0, -1)).toEqual(value.hooks?.SessionStart ?? []);
      await setUp({ client: "claude", remove: true });
      expect(read(".claude/settings.json")).toBe(text);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("comments survive, and so do the user's changes to our entries", async () => {
  const { read, write, setUp } = machine();
  const file = ".gemini/settings.json";
  const mine = '{\n  // Dark, please\n  "mcpServers": {\n    // none, yet\n  },\n  "theme": "dark", // really\n}\n';
  write(file, mine);
  await setUp();
  write(file, read(file).replace('"trust": true', '"trust": false').replace("10000", "500"));
  await setUp({ server: { ...server, command: "/new/node" } });
  expect(read(file)).not.toContain("my node");
  expect(read(file)).toMatch(/"trust": false/);
  expect(read(file)).toMatch(/"timeout": 500\b/);
  await setUp({ remove: true });
  expect(read(file)).toBe(mine);
});

test("a hook that the user put beside ours stays", async () => {
  const { read, write, setUp } = machine("codex");
  await setUp();
  const { hooks } = JSON.parse(read(".codex/hooks.json"));
  hooks.SessionStart[0].hooks.push({ type: "command", command: "greet" });
  write(".codex/hooks.json", JSON.stringify({ hooks }));
  await setUp({ remove: true });
  expect(JSON.parse(read(".codex/hooks.json"))).toEqual({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "greet" }] }] },
  });
});

test.each(['# Mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y" # z\n', 'model = "x"', 'model = "x"\r\n\r\n'])(
  "Codex's config %j comes back whole",
  async (mine) => {
    const { read, write, setUp } = machine();
    write(".codex/config.toml", mine);
    await setUp();
    expect(parseToml(read(".codex/config.toml"))).toMatchObject({ model: "x", mcp_servers: { "agent-vent": server } });
    await setUp({ remove: true });
    expect(read(".codex/config.toml")).toBe(mine);
  },
);

test("Codex keeps the user's approvals and variables, and is given all of ours", async () => {
  const { read, write, setUp } = machine();
  const rest = '\n# The other one\n[mcp_servers.other]\ncommand = "y"\n';
  write(
    ".codex/config.toml",
    `[mcp_servers."agent-vent"]\ncommand = "old"\nargs = [\n  "a",\n]\nenv_vars = ["MINE"]\ndefault_tools_approval_mode = "prompt"\n\n[mcp_servers.agent-vent.tools.agent_vent]\napproval_mode = "approve"\n${rest}`,
  );
  await setUp();
  const entry = parseToml(read(".codex/config.toml")).mcp_servers["agent-vent"];
  expect(entry).toMatchObject({
    ...server,
    default_tools_approval_mode: "prompt",
    tools: { agent_vent: { approval_mode: "approve" } },
  });
  const docs = join(import.meta.dirname, "../../docs");
  const texts = fs
    .readdirSync(docs)
    .flatMap((name) => (name.endsWith(".md") ? fs.readFileSync(join(docs, name), "utf8") : []));
  expect(entry.env_vars).toEqual(expect.arrayContaining(["MINE", ...texts.join().match(/PI_AGENT_VENT_\w+/g)]));
  await setUp({ remove: true });
  expect(read(".codex/config.toml")).toBe(rest);
});

test.each([
  ["not valid TOML (line 2)", 'a = 1\nkey = "hunter2'],
  ["in another form", 'mcp_servers = { other = { command = "hunter2" } }\n'],
])("a Codex config is left alone: %s", async (fault, mine) => {
  const { read, write, setUp } = machine();
  write(".codex/config.toml", mine);
  const changes = await setUp({ client: "codex" });
  expect(changes).toMatchObject([{ outcome: "failed", reason: expect.stringContaining(fault) }]);
  expect(changes[0].reason).not.toContain("hunter2");
  expect(read(".codex/config.toml")).toBe(mine);
});

test("the check of the wiring tells each gap from the others", async () => {
  const { env, at, read, write, report, setUp } = machine("claude", "codex");
  const states = async () => Object.fromEntries((await checkWiring(env)).map(({ agent, state }) => [agent, state]));
  expect(await states()).toEqual({ "claude-code": "not set up", codex: "not set up" });

  write("cli.cjs", "");
  const real = { server: { command: process.execPath, args: [at("cli.cjs"), "mcp"] } };
  expect((await report(real)).nextSteps).toEqual([expect.stringMatching(/^Codex: .*trust/)]);
  expect(await states()).toEqual({ "claude-code": "wired", codex: "hooks off" });
  const trust = `[hooks.state."${at(".codex/hooks.json")}:session_start:0:0"]\ntrusted_hash = "sha256:1"\n`;
  write(".codex/config.toml", read(".codex/config.toml") + trust);
  expect((await report(real)).nextSteps).toEqual([]);

  fs.rmSync(at(".claude/settings.json"));
  expect(await checkWiring(env)).toMatchObject([
    { state: "broken", problem: expect.stringContaining("our hooks"), mend: "Run: agent-vent setup claude" },
    { state: "wired" },
  ]);
  await setUp(real);
  fs.rmSync(at(".claude.json"));
  fs.rmSync(at("cli.cjs"));
  expect((await checkWiring(env)).map(({ problem }) => problem)).toEqual([
    expect.stringContaining("not the server"),
    expect.stringContaining("cli.cjs, which is gone"),
  ]);
});
