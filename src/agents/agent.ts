import type { LogFormat } from "./log-format.ts";
import type { Client } from "./setup/client.ts";

/** All that we know of one coding agent. */
export interface Agent {
  /** As vents and findings spell it. */
  name: string;
  /** As people spell it. */
  title: string;
  /** Matches what it calls itself, in lower case: in `AI_AGENT`, or as an MCP client. */
  aliases: RegExp;
  /** Variables that it sets in the shells it starts, and that no person's shell has. */
  markers: readonly string[];
  /** The variable in such a shell that holds the session's id. */
  sessionVariable?: string;
  /** What else such a shell says about the session. */
  stampsIn?(env: NodeJS.ProcessEnv): { sessionFile?: string; model?: string };
  /** People who use it have `/agent_vent`. */
  hasSlashCommand?: boolean;
  logs?: {
    /** Where it keeps its session logs. The folders need not exist. */
    folders(env: NodeJS.ProcessEnv): string[];
    format: LogFormat;
  };
  /** How `setup` wires us into it. */
  client?(env: NodeJS.ProcessEnv): Promise<Client>;
}
