import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { claudeCodeFormat } from "./log.ts";

export const claudeCode: Agent = {
  name: "claude-code",
  title: "Claude Code",
  aliases: /^claude(?:$|[-_ ]code)/,
  markers: ["CLAUDECODE"],
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  logs: { folders: (env) => [join(folderOf(env), "projects")], format: claudeCodeFormat },
  client: async (env) =>
    (await import("../setup/mcp-command.ts")).drivenByCommand({
      name: "claude",
      configFile: join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json"),
      skillsDir: join(folderOf(env), "skills"),
      env,
      scope: ["--scope", "user"],
      serversIn: (config) => JSON.parse(config).mcpServers,
    }),
};

function folderOf(env: NodeJS.ProcessEnv): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude");
}
