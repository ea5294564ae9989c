import { existsSync } from "node:fs";
import { join } from "node:path";
import { VentError } from "../../support/errors.ts";
import {
  type Client,
  isTable,
  readIfPresent,
  SERVER_NAME,
  type Server,
  type SetupOutcome,
  save,
  starts,
} from "../setup/client.ts";

type Servers = Record<string, unknown>;

/** Cursor has no command that adds a server, so its `mcp.json` is edited. */
export function cursorClient(home: string): Client {
  const dir = join(home, ".cursor");
  const configFile = join(dir, "mcp.json");
  return {
    name: "cursor",
    installed: existsSync(dir),
    configFile,
    skillsDir: join(dir, "skills"),
    register: (server) => editServers(configFile, (servers) => add(servers, server)),
    unregister: () => editServers(configFile, remove),
  };
}

function add(servers: Servers, server: Server): SetupOutcome {
  const entry = servers[SERVER_NAME];
  if (starts(entry, server)) return "unchanged";
  servers[SERVER_NAME] = { ...(isTable(entry) ? entry : {}), ...server };
  return entry === undefined ? "added" : "updated";
}

function remove(servers: Servers): SetupOutcome {
  if (!(SERVER_NAME in servers)) return "unchanged";
  delete servers[SERVER_NAME];
  return "removed";
}

async function editServers(path: string, edit: (servers: Servers) => SetupOutcome): Promise<SetupOutcome> {
  const text = (await readIfPresent(path))?.trim() || "{}";
  const config = parse(text);
  const mcpServers = isTable(config) ? (config.mcpServers ?? {}) : undefined;
  if (!isTable(config) || !isTable(mcpServers)) throw leftAlone('is not of the form {"mcpServers": {…}}');

  const outcome = edit(mcpServers);
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  if (outcome !== "unchanged") await save(path, `${JSON.stringify({ ...config, mcpServers }, null, indent)}\n`);
  return outcome;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which often holds other servers' keys.
    throw leftAlone("is not plain JSON (look for a comment or a trailing comma)");
  }
}

function leftAlone(fault: string): VentError {
  return new VentError("config", `The file ${fault}, so it was left alone. Mend it and run setup again.`);
}
