// What an agent's hooks tell us. A hook process reads this on every tool call, so it imports nothing.
import type { Call } from "./log-format.ts";

/** The MCP tool that answers hooks. It is not listed, so no model sees it. */
export const HOOK_TOOL = "hook";

/** The fields that the agents' payloads share. Through MCP, a missing one may arrive as "". */
export interface HookPayload {
  hook_event_name?: string;
  session_id?: string;
  /** The sub-agent, if one made the call. */
  agent_id?: string;
  transcript_path?: string | null;
  cwd?: string;
  model?: string;
  source?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
}

export interface HookResult extends Call {
  id?: string;
  output: string;
  /** Undefined where the agent does not say. */
  isError: boolean | undefined;
}

export type HookEvent =
  /** The model is about to be asked. A new context holds nothing that it was told before. */
  | { kind: "start"; isNewContext: boolean }
  /** The context is about to be compacted, and this hook cannot add to it. */
  | { kind: "compaction" }
  /** `reachesModel` is false where the agent drops what a hook adds. */
  | { kind: "results"; results: HookResult[]; reachesModel?: boolean }
  /** Our own tool is about to be called. The server finds the session by `callKey`. */
  | { kind: "vent"; callKey: string };

/** Undefined for an event that does not concern us. It may throw on a payload of another shape. */
export type HookReader = (payload: never) => HookEvent | undefined;

export function startEvent({ source }: HookPayload): HookEvent {
  return { kind: "start", isNewContext: source !== "resume" };
}
