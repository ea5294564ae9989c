import { flagAt, type LogEvent, type LogFormat, type LogText, resultKey, textMark, textOf } from "../log-format.ts";

interface Entry {
  type?: string;
  sessionId?: string;
  cwd?: string;
  timestamp: string;
  message?: { content?: string | ContentBlock[] };
  /** In a `progress` line, a sub-agent's own entry. */
  data?: { message?: Entry };
  /** A background command's end is told as a queued text, an attachment or a user's message. */
  content?: string;
  attachment?: { prompt?: string };
}

type ContentBlock =
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: LogText; is_error?: boolean };

const EXIT_CODE = /^(?:Error: )?Exit code (-?\d+)\n?/;
const MOVED_TO_BACKGROUND = /^Command did not complete within .{1,20} timeout/;
/** The `<task-notification>` that tells of a failed background command, with its task, call and exit code. */
const BACKGROUND_FAILURE =
  /^<task-notification>\s*<task-id>(?<task>[^<]+)<\/task-id>\s*(?:<tool-use-id>(?<id>[^<]+))?[\s\S]{0,600}?<status>failed<\/status>\s*<summary>Background command .* exit code (?<code>\d+)/;

export const claudeCodeFormat: LogFormat<Entry> = {
  marks: [
    // Only the shell tool says `"is_error": false`, and its output stands before that.
    {
      bytes: '_error"',
      look({ chunk, start }, at) {
        const isError = flagAt(chunk, at);
        return isError === false ? [start, at] : isError === true;
      },
    },
    textMark("No file", /^s found/),
    textMark("<status", /^>failed</),
  ],
  callMark: '_use"',

  sessionOf({ type, sessionId, cwd }) {
    if (type && sessionId) return { id: sessionId, cwd };
    return type === "summary" || type === "file-history-snapshot" ? {} : undefined;
  },

  eventsOf(entry) {
    const { message, timestamp = entry.timestamp } = entry.data?.message ?? entry;
    const at = Date.parse(timestamp);
    const content = message?.content ?? entry.content ?? entry.attachment?.prompt;
    if (!Array.isArray(content)) return backgroundFailure(String(content), at);
    return content
      .filter(({ type }) => type === "tool_use" || type === "tool_result")
      .map((block): LogEvent => {
        if (block.type === "tool_use") return { kind: "call", id: block.id, at, tool: block.name, input: block.input };
        const id = block.tool_use_id;
        const output = textOf(block.content);
        const call = output.startsWith("Exit code ") ? { tool: "Bash", input: undefined } : undefined;
        const isError = Boolean(block.is_error);
        return { kind: "result", id, key: resultKey(id, at), at, output, isError, call, cwd: entry.cwd };
      });
  },

  unwrap(printed) {
    if (MOVED_TO_BACKGROUND.test(printed)) return { text: "Command timed out", exitCode: 124 };
    const header = EXIT_CODE.exec(printed);
    return header ? { text: printed.slice(header[0].length), exitCode: Number(header[1]) } : undefined;
  },
};

/** The notice holds no output, only the exit code. Older versions do not even name the call. */
function backgroundFailure(notice: string, at: number): LogEvent[] {
  const { task, id = task, code } = BACKGROUND_FAILURE.exec(notice)?.groups ?? {};
  if (!id) return [];
  const call = { tool: "Bash", input: undefined };
  const output = `Exit code ${code}\nBackground command exited with code ${code}`;
  return [{ kind: "result", id, key: `background ${task}`, at, output, isError: true, call }];
}
