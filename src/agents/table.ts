import { detectAgent } from "std-env";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import { ohMyPi } from "./oh-my-pi/index.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";

/** Every agent. `scan`, `setup`, hooks and the CLI's roles all derive from this. */
export const AGENTS: readonly Agent[] = [pi, ohMyPi, claudeCode, codex, gemini, copilot, cursor, opencode];

/** std-env takes these for signs of an agent, but a person has them too, as in an editor's terminal. */
const ALSO_IN_PEOPLES_SHELLS = ["PATH", "EDITOR", "TERM_PROGRAM", "REPL_ID", "GOOSE_PROVIDER", "JUNIE_DATA"];
const VERSION = /[_@/ ]v?\d.*$/;

export interface AgentShell {
  name: string;
  /** Absent for an agent that has no module. */
  agent?: Agent;
  /** The variable that it was recognised by. */
  marker?: string;
  session?: string;
  sessionFile?: string;
  model?: string;
}

/** The one name under which an agent is stamped, whatever it calls itself and in whichever version. */
export function agentName(given: string): string {
  const name = given.toLowerCase().replace(VERSION, "");
  return AGENTS.find(({ aliases }) => aliases.test(name))?.name ?? name;
}

export function agentNamed(name: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** The agent whose shell has this environment, if any. An agent that unsets its markers is taken for a person. */
export function agentInShell(env: NodeJS.ProcessEnv): AgentShell | undefined {
  const marker = ["AI_AGENT", ...AGENTS.flatMap(({ markers }) => markers)].find((variable) => env[variable]);
  const given = env.AI_AGENT || AGENTS.find(({ markers }) => markers.includes(marker ?? ""))?.name || otherAgent();
  if (!given) return undefined;
  const name = agentName(given);
  const agent = agentNamed(name);
  const session = [agent, ...AGENTS].map((each) => env[each?.sessionVariable ?? ""]).find(Boolean);
  return { name, agent, marker, session, ...agent?.stampsIn?.(env) };
}

/** std-env reads only this process's environment and stops at the first sign, so the unreliable ones are hidden from it. */
function otherAgent(): string | undefined {
  const hidden = ALSO_IN_PEOPLES_SHELLS.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : []));
  for (const name of ALSO_IN_PEOPLES_SHELLS) delete process.env[name];
  const { name } = detectAgent();
  Object.assign(process.env, Object.fromEntries(hidden));
  return name;
}
