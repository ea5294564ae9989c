import type { LogFormat } from "./log-format.ts";
import type { Client } from "./setup/client.ts";

/** All that we know of one coding agent. */
export interface Agent {
  /** As vents and findings spell it. */
  name: string;
  /** As people spell it. */
  title: string;
  /** Variables that it sets in every shell it starts. */
  markers: readonly string[];
  /** The variable in such a shell that holds the session's id. */
  sessionVariable?: string;
  logs?: {
    /** Where it keeps its session logs. The folders need not exist. */
    folders(env: NodeJS.ProcessEnv): string[];
    format: LogFormat;
  };
  /** How `setup` wires us into it. */
  client?(env: NodeJS.ProcessEnv): Promise<Client>;
}
