import { closeSync, fstatSync } from "node:fs";
import { openForReading, readAt } from "../../support/files.ts";
import { type HookEvent, type HookPayload, startEvent } from "../hook-format.ts";

/** Holds a call's line unless its output is huge. */
const TAIL_BYTES = 256 * 1024;

export function readCodexHook(payload: HookPayload & { tool_response?: unknown }): HookEvent | undefined {
  const { hook_event_name: name, tool_name: tool, tool_input: input, tool_use_id: id, tool_response: text } = payload;
  if (name === "SessionStart" || name === "SubagentStart") return startEvent(payload);
  if (name !== "PostToolUse" || tool !== "Bash" || typeof text !== "string") return undefined;
  const exitCode = exitCodeOf(payload);
  const output = exitCode ? `Exit code: ${exitCode}\nOutput:\n${text}` : text;
  const isError = exitCode === undefined ? undefined : exitCode !== 0;
  return { kind: "results", results: [{ id, tool, input, output, isError }] };
}

/** The exit code is only in Codex's log, not in the payload. A command that the sandbox denied may have none. */
function exitCodeOf({ transcript_path: path, tool_use_id: id }: HookPayload): number | undefined {
  const tail = tailOf(path ?? "");
  const start = tail.lastIndexOf(`"id":"${id}"`);
  if (start < 0) return undefined;
  const end = tail.indexOf("\n", start);
  const code = /"exit_code":(-?\d+)/.exec(tail.toString("latin1", start, end < 0 ? undefined : end))?.[1];
  return code === undefined ? undefined : Number(code);
}

function tailOf(path: string): Buffer {
  let fd: number | undefined;
  try {
    fd = openForReading(path);
    const { size } = fstatSync(fd);
    return readAt(fd, Math.max(0, size - TAIL_BYTES), Math.min(size, TAIL_BYTES));
  } catch {
    // A session may keep no log.
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
