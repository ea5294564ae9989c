import type { HookReader } from "./hook-format.ts";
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
  /** Files and folders of its own in a project that tell it what to do, besides the AGENTS.md that all share. */
  instructionPaths?: readonly string[];
  /** The text of the instruction file that it loads, given a reader of the files in a project's root. */
  instructions?(read: (name: string) => string | undefined): string | undefined;
  readHook?: HookReader;
  mcp?: {
    /** If a result has both text and structured data, it shows its model only the data. */
    prefersData?: boolean;
    /** It shows its model only the start of the server's instructions, so a briefing there would go unread. */
    cutsInstructions?: boolean;
    /** The `_meta` of our tool in its list. */
    toolMeta?: McpMeta;
    /** What a call's `_meta` says of its session. */
    stampsIn?(meta: McpMeta): { session?: string; subAgent?: string; model?: string };
    /** The key that the hook before this call also saw, and stored the session's details under. */
    callKey?(meta: McpMeta, input: unknown): string;
  };
  /** How `setup` wires us into it. `name` is the word that chooses it there. */
  setup?: { name: string; client(env: NodeJS.ProcessEnv): Promise<Client> };
}

export type McpMeta = Record<string, unknown>;
