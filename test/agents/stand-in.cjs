// Plays `claude mcp …` or `codex mcp …`, by the name it is called under: keeps their files and gives their answers.
const fs = require("node:fs");
const path = require("node:path");
const toml = require("smol-toml");

const [name, ...args] = process.argv.slice(2);
const { HOME, CLAUDE_CONFIG_DIR, CODEX_HOME, COMPLAINT } = process.env;
const isClaude = name === "claude";
const [file, table, format] = isClaude
  ? [path.join(CLAUDE_CONFIG_DIR ?? HOME, ".claude.json"), "mcpServers", JSON]
  : [path.join(CODEX_HOME ?? path.join(HOME, ".codex"), "config.toml"), "mcp_servers", toml];

function stop(code, message) {
  console.error(message);
  process.exit(code);
}

fs.appendFileSync(path.join(HOME, `${name}.calls`), `${JSON.stringify(args)}\n`);
if (COMPLAINT) stop(1, COMPLAINT);

const config = fs.existsSync(file) ? format.parse(fs.readFileSync(file, "utf8")) : {};
config[table] ??= {};
const servers = config[table];
if (args[1] === "add") {
  if (isClaude && servers["agent-vent"]) stop(1, "MCP server agent-vent already exists in user config");
  const [command, ...rest] = args.slice(args.indexOf("--") + 1);
  const variables = args.filter((_, at) => args[at - 1] === "--env").map((pair) => pair.split("="));
  servers["agent-vent"] = { command, args: rest, env: Object.fromEntries(variables) };
} else {
  if (!servers["agent-vent"] && isClaude) stop(1, "No user-scoped MCP server found with name: agent-vent");
  if (!servers["agent-vent"]) stop(0, "No MCP server named 'agent-vent' found.");
  delete servers["agent-vent"];
}
fs.mkdirSync(path.dirname(file), { recursive: true });
fs.writeFileSync(file, format.stringify(config));
