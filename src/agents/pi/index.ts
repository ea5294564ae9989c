import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expandHome } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { piFormat } from "./log.ts";

export const pi: Agent = {
  name: "pi",
  title: "Pi",
  aliases: /^pi$/,
  markers: ["PI_SESSION_ID", "PI_CODING_AGENT"],
  sessionVariable: "PI_SESSION_ID",
  stampsIn: (env) => ({
    sessionFile: env.PI_SESSION_FILE && basename(env.PI_SESSION_FILE),
    model: [env.PI_PROVIDER, env.PI_MODEL].filter(Boolean).join("/") || undefined,
  }),
  hasSlashCommand: true,
  instructionPaths: [".pi/skills"],
  logs: {
    folders(env) {
      const moved = env.PI_CODING_AGENT_SESSION_DIR || sessionDirSetting(piFolder(env));
      return [join(piFolder(env), "sessions"), ...(moved ? [expandHome(moved, env)] : [])];
    },
    format: piFormat,
  },
};

export function piFolder(env: NodeJS.ProcessEnv): string {
  return expandHome(env.PI_CODING_AGENT_DIR || "~/.pi/agent", env);
}

function sessionDirSetting(agentDir: string): string | undefined {
  try {
    const { sessionDir } = JSON.parse(new TextDecoder().decode(readFileSync(join(agentDir, "settings.json"))));
    return typeof sessionDir === "string" ? sessionDir : undefined;
  } catch {
    // Missing or broken settings are Pi's to report.
    return undefined;
  }
}
