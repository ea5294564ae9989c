import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { codexFormat } from "./log.ts";

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  aliases: /^codex/,
  markers: ["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"],
  sessionVariable: "CODEX_THREAD_ID",
  logs: {
    folders: (env) => ["sessions", "archived_sessions"].map((name) => join(folderOf(env), name)),
    format: codexFormat,
  },
  async client(env) {
    const { parse } = await import("smol-toml");
    return (await import("../setup/mcp-command.ts")).drivenByCommand({
      name: "codex",
      configFile: join(folderOf(env), "config.toml"),
      skillsDir: join(folderOf(env), "skills"),
      env,
      scope: [],
      serversIn: (config) => parse(config).mcp_servers,
    });
  },
};

function folderOf(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex");
}
