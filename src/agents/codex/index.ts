import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { readCodexHook } from "./hooks.ts";
import { codexFormat } from "./log.ts";

/** Codex reads only this much of a project's instructions. */
const INSTRUCTIONS_BYTES = 32 * 1024;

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
  instructionPaths: ["AGENTS.override.md", ".codex/skills"],
  instructions: (read) =>
    Buffer.from(read("AGENTS.override.md") ?? read("AGENTS.md") ?? "").toString("utf8", 0, INSTRUCTIONS_BYTES),
  readHook: readCodexHook,
  mcp: {
    prefersData: true,
    cutsInstructions: true,
    stampsIn(meta) {
      const { threadId, sessionId = threadId } = meta as { threadId?: string; sessionId?: string };
      const { model } = (meta["x-codex-turn-metadata"] ?? {}) as { model?: string };
      return { session: sessionId, subAgent: threadId === sessionId ? undefined : threadId, model };
    },
  },
  setup: { name: "codex", client: async (env) => (await import("./setup.ts")).codexClient(folderOf(env), env) },
};

function folderOf(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex");
}
