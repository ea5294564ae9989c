import { isNotFalse, keyOf, type LogEvent, type LogFormat, type LogText, textOf } from "../log-format.ts";

interface Entry {
  type?: string;
  sessionId?: string;
  cwd?: string;
  timestamp: string;
  message?: { content?: string | Block[] };
  /** In a `progress` line, a sub-agent's own entry. */
  data?: { message?: Entry };
}

type Block =
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: LogText; is_error?: boolean };

export const claudeCodeFormat: LogFormat<Entry> = {
  marks: ['_error"'],
  mayFail: isNotFalse,
  callMark: '_use"',

  sessionOf({ type, sessionId, cwd }) {
    if (type && sessionId) return { id: sessionId, cwd };
    return type === "summary" || type === "file-history-snapshot" ? {} : undefined;
  },

  eventsOf(entry) {
    const { message, timestamp = entry.timestamp } = entry.data?.message ?? entry;
    if (!Array.isArray(message?.content)) return [];
    const at = Date.parse(timestamp);
    return message.content
      .filter(({ type }) => type === "tool_use" || type === "tool_result")
      .map((block): LogEvent => {
        if (block.type === "tool_use") return { kind: "call", id: block.id, at, tool: block.name, input: block.input };
        const id = block.tool_use_id;
        if (!block.is_error) return { kind: "result", id, at };
        const output = textOf(block.content);
        const call = output.startsWith("Exit code ") ? { tool: "Bash", input: undefined } : undefined;
        return { kind: "result", id, at, failure: { key: keyOf(id, at), output, call, cwd: entry.cwd } };
      });
  },
};
