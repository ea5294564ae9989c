import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { cursor } from "./cursor/index.ts";
import { pi } from "./pi/index.ts";

/** Every agent. `scan`, `setup` and the CLI's roles all derive from this. */
export const AGENTS: readonly Agent[] = [pi, claudeCode, codex, cursor];

/** The agent whose shell has this environment, if any. An agent that unsets its markers passes for a person. */
export function agentInShell(env: NodeJS.ProcessEnv): { name: string; session?: string } | undefined {
  const name = env.AI_AGENT || AGENTS.find(({ markers }) => markers.some((marker) => env[marker]))?.name;
  const session = AGENTS.map(({ sessionVariable = "" }) => env[sessionVariable]).find(Boolean);
  return name ? { name, session } : undefined;
}
