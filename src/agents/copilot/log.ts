import { type LogFormat, resultKey, textMark } from "../log-format.ts";

interface Entry {
  type?: string;
  timestamp: string;
  data?: {
    sessionId?: string;
    context?: { cwd?: string };
    toolCallId: string;
    toolName: string;
    arguments?: unknown;
    success?: boolean;
    result?: { content?: string };
    error?: { message?: string };
  };
}

/** A failed command is a successful call that ends in this. */
const EXIT_CODE = /<(?:exited|shellId: \S+ completed) with exit code (-?\d+)>\s*$/;

export const copilotFormat: LogFormat<Entry> = {
  marks: [textMark("_comple", /^te"/)],
  callMark: '_start"',

  sessionOf: ({ type, data }) =>
    type === "session.start" ? { id: data?.sessionId, cwd: data?.context?.cwd } : undefined,

  eventsOf({ type, timestamp, data }) {
    if (!data) return [];
    const id = data.toolCallId;
    const at = Date.parse(timestamp);
    if (type === "tool.execution_start") return [{ kind: "call", id, at, tool: data.toolName, input: data.arguments }];
    if (type !== "tool.execution_complete") return [];
    const output = data.error?.message ?? data.result?.content ?? "";
    const isError = data.success === false || Boolean(copilotFormat.unwrap(output)?.exitCode);
    return [{ kind: "result", id, key: resultKey(id, at), at, output, isError }];
  },

  unwrap(printed) {
    const trailer = EXIT_CODE.exec(printed.slice(-80));
    return trailer ? { text: printed.slice(0, -trailer[0].length), exitCode: Number(trailer[1]) } : undefined;
  },
};
