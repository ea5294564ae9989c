import { type Failure, keyOf, type LogFormat, type LogText, QUOTE, textOf } from "../log-format.ts";

interface Entry {
  type?: string;
  timestamp: string;
  payload?: {
    type?: string;
    id?: string;
    cwd?: string;
    call_id: string;
    name: string;
    arguments?: string;
    input?: string;
    output?: LogText;
  };
}

interface JsonOutput {
  output?: string;
  metadata?: { exit_code?: number; duration_seconds?: number };
}

// Codex has no error flag: a failure shows only in how the output begins, or in the metadata of a JSON output.
const FAILED =
  /^(?:(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) -?[1-9]|apply_patch verification failed|(?:exec command|patch) rejected|aborted(?: by user|$)|failed (?:in sandbox|to parse function arguments)|execution error|unsupported call|\w+ failed: )/;
const PLAIN_SUCCESS = /^.*"output": ?"(?:Exit code: 0|Chunk ID[^"]{0,80}exited with code 0)/;
const PEEK_BYTES = 160;

export const codexFormat: LogFormat<Entry> = {
  marks: ["_output"],
  mayFail: (bytes, at) => bytes[at] === QUOTE && !PLAIN_SUCCESS.test(bytes.toString("latin1", at, at + PEEK_BYTES)),
  callMark: '_call"',

  sessionOf({ type, payload }) {
    if (type === "session_meta") return { id: payload?.id, cwd: payload?.cwd };
    return type === "response_item" ? {} : undefined;
  },

  eventsOf({ type, timestamp, payload }) {
    if (type !== "response_item" || !payload) return [];
    const { call_id: id, name: tool } = payload;
    const at = Date.parse(timestamp);
    if (payload.type === "function_call" || payload.type === "custom_tool_call") {
      return [{ kind: "call", id, at, tool, input: payload.input ?? embedded(payload.arguments ?? "") }];
    }
    if (!payload.type?.endsWith("_call_output")) return [];
    const failure = failureIn(textOf(payload.output));
    return [{ kind: "result", id, at, failure: failure && { ...failure, key: keyOf(id, at) } }];
  },
};

function failureIn(output: string): Omit<Failure, "key"> | undefined {
  if (FAILED.test(output)) return { output, seconds: Number(/^Wall time: ([\d.]+)/m.exec(output)?.[1]) };
  if (!output.startsWith("{")) return undefined;
  const { output: text = "", metadata } = embedded(output) as JsonOutput;
  if (!metadata?.exit_code) return undefined;
  return { output: `Exit code: ${metadata.exit_code}\nOutput:\n${text}`, seconds: metadata.duration_seconds };
}

/** JSON inside a string. A model may write it wrongly, and then the text itself is all there is. */
function embedded(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
