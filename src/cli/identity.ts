import { basename } from "node:path";
import type { Caller } from "../actions/action.ts";
import { projectOf } from "../recurrence/projects.ts";
import { sha256 } from "../support/hash.ts";

type Identity = Pick<Caller, "role" | "session" | "sessionFile" | "agent" | "model">;

/** Agents' shells give themselves away. This guards against accidents, not against an agent that unsets them. */
export function identityOf(env: NodeJS.ProcessEnv, cwd: string): Identity {
  const agent = env.AI_AGENT || (env.PI_SESSION_ID && "pi") || (env.CLAUDECODE && "claude-code");
  if (!agent) return { role: "person" };
  const named = env.PI_SESSION_ID || env.CLAUDE_CODE_SESSION_ID || env.CODEX_THREAD_ID;
  return {
    role: "agent",
    agent,
    // Caps need a session. Where the agent names none, its day in this project stands for one.
    session: named || `${new Date().toISOString().slice(0, 10)}-${sha256(`${agent}\n${projectOf(cwd)}`).slice(0, 8)}`,
    sessionFile: env.PI_SESSION_FILE && basename(env.PI_SESSION_FILE),
    model: [env.PI_PROVIDER, env.PI_MODEL].filter(Boolean).join("/") || undefined,
  };
}
