import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Client, SERVER_NAME, SERVER_PART } from "../setup/client.ts";
import { jsonPart, readJson, serverEntry } from "../setup/json-settings.ts";

export function cursorClient(folder: string): Client {
  const file = join(folder, "mcp.json");
  return {
    installed: existsSync(folder),
    skillsDir: join(folder, "skills"),
    parts: (server, userHad) => [jsonPart(SERVER_PART, file, [serverEntry(server)], userHad)],
    serverEntry: async () => (await readJson(file)).get(["mcpServers", SERVER_NAME]),
  };
}
