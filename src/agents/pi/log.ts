import { isNotFalse, type LogEvent, type LogFormat, type LogText, textOf } from "../log-format.ts";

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

export const piFormat: LogFormat<Entry> = {
  marks: ['Error"', 'Calls"'],
  mayFail: isNotFalse,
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

    const failed = (id: string, call: Omit<NestedCall, "status">): LogEvent => ({
      kind: "result",
      id,
      at,
      failure: {
        key: `${entryId} ${at} ${id}`,
        output: textOf(call.error),
        call: { tool: String(call.name), input: call.arguments },
        seconds: call.durationMs && call.durationMs / 1000,
      },
    });
    const { toolCallId: id, toolName: name, durationMs } = message;
    const nested = (message.nestedCalls?.calls ?? []).flatMap((call, index) =>
      call.status === "error" ? [failed(`${id}/${index}`, call)] : [],
    );
    const own: LogEvent = message.isError
      ? failed(id, { name, durationMs, error: textOf(message.content) })
      : { kind: "result", id, at };
    return [...nested, own];
  },
};
