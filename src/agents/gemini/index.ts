import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { callKeyOf, readGeminiHook } from "./hooks.ts";
import { geminiFormat } from "./log.ts";

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  aliases: /^gemini/,
  markers: ["GEMINI_CLI"],
  instructionPaths: ["GEMINI.md", ".gemini/skills"],
  instructions: (read) => read("GEMINI.md"),
  readHook: readGeminiHook,
  mcp: { callKey: (_, input) => callKeyOf(input) },
  setup: { name: "gemini", client: async (env) => (await import("./setup.ts")).geminiClient(folderOf(env), env) },
  logs: { folders: (env) => [join(folderOf(env), "tmp")], format: geminiFormat },
};

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(env.GEMINI_CLI_HOME || homeOf(env), ".gemini");
}
