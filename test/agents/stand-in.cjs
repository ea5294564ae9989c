// Plays `claude mcp …`: keeps its file and gives its answers.
const fs = require("node:fs");
const path = require("node:path");

const args = process.argv.slice(2);
const { HOME, CLAUDE_CONFIG_DIR, COMPLAINT } = process.env;
const file = path.join(CLAUDE_CONFIG_DIR ?? HOME, ".claude.json");

function stop(message) {
  console.error(message);
  process.exit(1);
}

fs.appendFileSync(path.join(HOME, "claude.calls"), `${JSON.stringify(args)}\n`);
if (COMPLAINT) stop(COMPLAINT);

const config = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
config.mcpServers ??= {};
const servers = config.mcpServers;
if (args[1] === "add") {
  if (servers["agent-vent"]) stop("MCP server agent-vent already exists in user config");
  const [command, ...rest] = args.slice(args.indexOf("--") + 1);
  const variables = args.filter((_, at) => args[at - 1] === "--env").map((pair) => pair.split("="));
  servers["agent-vent"] = { command, args: rest, env: Object.fromEntries(variables) };
} else {
  if (!servers["agent-vent"]) stop("No user-scoped MCP server found with name: agent-vent");
  delete servers["agent-vent"];
}
fs.writeFileSync(file, JSON.stringify(config));
