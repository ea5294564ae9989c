import { type HookEvent, type HookPayload, startEvent } from "../hook-format.ts";
import { type LogText, textOf } from "../log-format.ts";
import { geminiFormat } from "./log.ts";

interface Payload extends HookPayload {
  trigger?: string;
  tool_response?: { llmContent?: LogText; error?: { message?: string } };
}

export function readGeminiHook(payload: Payload): HookEvent | undefined {
  switch (payload.hook_event_name) {
    // A resumed session is rebuilt from its log, without what hooks added at its start.
    case "SessionStart":
      return startEvent({});
    case "BeforeAgent":
      return { kind: "start", isNewContext: false };
    // With the trigger "auto" it comes before every turn, whether or not anything is then compressed.
    case "PreCompress":
      return payload.trigger === "manual" ? { kind: "compaction" } : undefined;
    case "BeforeTool":
      return payload.tool_name?.endsWith("agent_vent")
        ? { kind: "vent", callKey: callKeyOf(payload.tool_input) }
        : undefined;
    case "AfterTool":
      return resultEvent(payload);
    default:
      return undefined;
  }
}

/** A call has no id that both the hook and the server see, so its arguments stand for one. */
export function callKeyOf(input: unknown): string {
  return JSON.stringify(Object.entries(input ?? {}).sort());
}

function resultEvent({
  tool_name: tool = "",
  tool_input: input,
  tool_response: response,
}: Payload): HookEvent | undefined {
  if (response?.error) {
    const output = response.error.message ?? textOf(response.llmContent);
    return { kind: "results", results: [{ tool, input, output, isError: true }], reachesModel: false };
  }
  if (tool !== "run_shell_command") return undefined;
  const output = textOf(response?.llmContent);
  const isError = Boolean(geminiFormat.unwrap(output)?.exitCode);
  return { kind: "results", results: [{ tool, input, output, isError }] };
}
