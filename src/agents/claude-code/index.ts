import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { readClaudeCodeHook } from "./hooks.ts";
import { claudeCodeFormat } from "./log.ts";

export const claudeCode: Agent = {
  name: "claude-code",
  title: "Claude Code",
  aliases: /^claude(?:$|[-_ ]code)/,
  markers: ["CLAUDECODE"],
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  logs: { folders: (env) => [join(folderOf(env), "projects")], format: claudeCodeFormat },
  instructionPaths: [
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    ".claude/rules",
    ".claude/skills",
    ".claude/commands",
    ".claude/agents",
  ],
  instructions(read) {
    const own = read("CLAUDE.md") ?? read(".claude/CLAUDE.md");
    // It reads AGENTS.md only if there is no CLAUDE.md, or if that imports it.
    const readsShared = own === undefined || /(?:^|\s)@(?:\.\.?\/)?AGENTS\.md\b/.test(own);
    const shared = readsShared ? read("AGENTS.md") : undefined;
    return `${own ?? ""}\n${shared ?? ""}`;
  },
  readHook: readClaudeCodeHook,
  mcp: {
    prefersData: true,
    toolMeta: { "anthropic/alwaysLoad": true },
    callKey: (meta) => `${meta["claudecode/toolUseId"]}`,
  },
  setup: { name: "claude", client: async (env) => (await import("./setup.ts")).claudeCodeClient(folderOf(env), env) },
};

function folderOf(env: NodeJS.ProcessEnv): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude");
}
