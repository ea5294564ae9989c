import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Client, programOnPath, SERVER_NAME, SERVER_PART, type Server } from "../setup/client.ts";
import {
  hookEntry,
  jsonPart,
  ourHookIn,
  readJson,
  type SettingsEntry,
  serverEntry,
  shellHook,
} from "../setup/json-settings.ts";

const TIMEOUT_MS = 10_000;
const GRANT = "PI_AGENT_VENT_SECRET";

export function geminiClient(folder: string, env: NodeJS.ProcessEnv): Client {
  const file = join(folder, "settings.json");
  return {
    // Other programs of Google's use the folder too.
    installed: existsSync(file) || programOnPath("gemini", env) !== undefined,
    skillsDir: join(folder, "skills"),
    parts: (server, userHad) => [jsonPart(`${SERVER_PART} and hooks`, file, entries(server), userHad)],
    serverEntry: async () => (await readJson(file)).get(["mcpServers", SERVER_NAME]),
    async runsHooks() {
      const json = await readJson(file);
      return ourHookIn(json, "SessionStart") !== undefined && json.get(["hooksConfig", "enabled"]) !== false;
    },
    hookAdvice: "Its hooks are switched off by hooksConfig.enabled in its settings.",
  };
}

function entries(server: Server): SettingsEntry[] {
  const hook = (event: string, matcher?: string): SettingsEntry =>
    hookEntry(event, shellHook(server, "gemini"), TIMEOUT_MS, matcher);
  return [
    // It passes on no variable with SECRET in its name, unless the entry names it.
    serverEntry(server, { trust: true, env: { [GRANT]: `$${GRANT}` } }),
    hook("SessionStart"),
    hook("BeforeAgent"),
    hook("PreCompress", "manual"),
    hook("BeforeTool", ".*agent_vent"),
    hook("AfterTool"),
  ];
}
