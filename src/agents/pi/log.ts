import { flagAt, type LogEvent, type LogFormat, type LogText, textMark, textOf } from "../log-format.ts";

interface Entry {
  type?: string;
  id?: string;
  cwd?: string;
  timestamp: string;
  message?: Assistant | ToolResult;
}

interface Assistant {
  role: "assistant";
  content: { type: string; id: string; name: string; arguments: unknown }[];
}

interface ToolResult {
  role: "toolResult";
  toolCallId: string;
  toolName: string;
  content: LogText;
  isError?: boolean;
  durationMs?: number;
  nestedCalls?: { calls: NestedCall[] };
}

/** A call made by a script. It has no lines of its own, and the script may have succeeded. */
interface NestedCall {
  id?: string;
  name: string;
  arguments?: unknown;
  status: string;
  error?: string;
  durationMs?: number;
}

const EXIT_CODE = /Command exited with code (-?\d+)$/;
const SHELL_RESULT = /"toolName": ?"(?:bash|powershell)"/;
const PEEK_BYTES = 400;

export const piFormat: LogFormat<Entry> = {
  marks: [
    {
      // The end of `"isError"`. A shell's output stands before that flag, and is searched even if it is false.
      bytes: 'Error"',
      look({ chunk, start }, at) {
        const isError = flagAt(chunk, at);
        if (isError !== false) return isError === true;
        const isShell = SHELL_RESULT.test(chunk.toString("latin1", start, Math.min(at, start + PEEK_BYTES)));
        return isShell ? [start, at] : false;
      },
    },
    // The end of `"nestedCalls"`.
    { bytes: 'Calls"', look: ({ chunk }, at) => flagAt(chunk, at) === true },
    textMark("No file", /^s found/),
  ],
  callMark: 'Call"',

  sessionOf({ type, id, cwd, message }) {
    if (type === "session") return { id, cwd };
    return type === "message" && message?.role ? {} : undefined;
  },

  eventsOf({ id: entryId, timestamp, message }) {
    const at = Date.parse(timestamp);
    if (message?.role === "assistant") {
      return message.content
        .filter((block) => block.type === "toolCall")
        .map((block) => ({ kind: "call", id: block.id, at, tool: block.name, input: block.arguments }));
    }
    if (message?.role !== "toolResult") return [];

    const result = (
      id: string,
      call: Omit<NestedCall, "status" | "error">,
      text: LogText,
      isError: boolean,
    ): LogEvent => ({
      kind: "result",
      id,
      key: `${entryId} ${at} ${id}`,
      at,
      output: textOf(text),
      isError,
      call: { tool: String(call.name), input: call.arguments },
      seconds: call.durationMs && call.durationMs / 1000,
    });
    const { toolCallId: id, toolName: name, durationMs } = message;
    const nested = (message.nestedCalls?.calls ?? []).flatMap((call, index) =>
      call.status === "error" ? [result(`${id}/${index}`, call, call.error, true)] : [],
    );
    return [...nested, result(id, { name, durationMs }, message.content, Boolean(message.isError))];
  },

  unwrap(printed) {
    const trailer = EXIT_CODE.exec(printed.slice(-40));
    return trailer ? { text: printed.slice(0, -trailer[0].length), exitCode: Number(trailer[1]) } : undefined;
  },
};
