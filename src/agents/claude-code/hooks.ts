import { type HookEvent, type HookPayload, type HookResult, startEvent } from "../hook-format.ts";
import { type LogText, textOf } from "../log-format.ts";

interface Payload extends HookPayload {
  error?: string;
  is_interrupt?: boolean | string;
  tool_calls?: string | (HookPayload & { tool_response?: LogText })[];
}

/** These can fail without a flag: a command may exit with 0, and a search of a missing folder just finds nothing. */
const CAN_FAIL_QUIETLY = /^(?:Bash|PowerShell|Glob|Grep)$/;

export function readClaudeCodeHook(payload: Payload): HookEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
    case "SubagentStart":
      return startEvent(payload);
    case "PreToolUse":
      return payload.tool_name?.endsWith("agent_vent")
        ? { kind: "vent", callKey: `${payload.tool_use_id}` }
        : undefined;
    case "PostToolUseFailure":
      if (`${payload.is_interrupt}` === "true") return undefined;
      return { kind: "results", results: [resultOf(payload, payload.error ?? "", true)] };
    case "PostToolBatch":
      return { kind: "results", results: unflaggedResults(payload) };
    default:
      return undefined;
  }
}

/** PostToolUseFailure misses quiet failures, and a call that was never run, such as an Edit whose text is not found. */
function unflaggedResults({ tool_calls: calls = [] }: Payload): HookResult[] {
  return parsed(calls).flatMap((call) => {
    const output = textOf(call.tool_response);
    if (output.startsWith("<tool_use_error>")) return resultOf(call, output, true);
    // A command with an exit code has already come through PostToolUseFailure.
    const mayHaveFailed = CAN_FAIL_QUIETLY.test(call.tool_name ?? "") && !output.startsWith("Exit code ");
    return mayHaveFailed ? resultOf(call, output, false) : [];
  });
}

function resultOf(call: HookPayload, output: string, isError: boolean): HookResult {
  return { id: call.tool_use_id, tool: call.tool_name ?? "", input: parsed(call.tool_input), output, isError };
}

/** Through MCP, an object arrives as its JSON. */
function parsed<T>(value: T | string): T {
  return typeof value === "string" ? JSON.parse(value || "null") : value;
}
