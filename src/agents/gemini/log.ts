// Gemini CLI writes a message again each time that its calls progress, and calls a failed command a success.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type LogEvent, type LogFormat, resultKey } from "../log-format.ts";

interface Entry {
  sessionId?: string;
  projectHash?: string;
  timestamp: string;
  toolCalls?: {
    id: string;
    name: string;
    args: unknown;
    status: string;
    timestamp?: string;
    result?: { functionResponse?: { response?: { output?: string; error?: string } } }[];
  }[];
}

const ENVELOPE = /<\/?untrusted_context>|<hook_context>[\s\S]*<\/hook_context>/g;
/** "Output: …", perhaps "Exit Code: 1", and last "Process Group PGID: …". */
const COMMAND_RESULT =
  /^(?:Command: [\s\S]*?\nDirectory: .*\n)?Output: ([\s\S]*?)(?:\nError: \(none\))?(?:\nExit Code: (-?\d+))?(?:\n(?:Signal|Background PIDs): .*)*\nProcess Group PGID: .*$/;
const TIMED_OUT = /^Command was automatically cancelled because it exceeded the timeout/;

export const geminiFormat: LogFormat<Entry> = {
  marks: [{ bytes: 'Calls"', look: () => true }],
  callMark: 'Calls"',

  sessionOf({ sessionId, projectHash }, path) {
    if (!sessionId || !projectHash) return undefined;
    const rootFile = join(path, "../../.project_root");
    return { id: sessionId, cwd: existsSync(rootFile) ? readFileSync(rootFile, "utf8").trim() : undefined };
  },

  eventsOf: ({ timestamp, toolCalls = [] }) =>
    toolCalls.flatMap(({ id, name: tool, args: input, status, result, timestamp: ended = timestamp }): LogEvent[] => {
      const response = result?.[0]?.functionResponse?.response;
      if (!response) return [];
      const at = Date.parse(timestamp);
      const output = response.error ?? response.output ?? "";
      const isError = status !== "success" || Boolean(geminiFormat.unwrap(output)?.exitCode);
      const seconds = (Date.parse(ended) - at) / 1000;
      return [
        { kind: "call", id, at, tool, input },
        { kind: "result", id, key: resultKey(id, at), at, output, isError, seconds, call: { tool, input } },
      ];
    }),

  unwrap(printed) {
    const text = printed.replace(ENVELOPE, "").trim();
    if (TIMED_OUT.test(text)) return { text: "Command timed out", exitCode: 124 };
    const [, output, exitCode = 0] = COMMAND_RESULT.exec(text) ?? [];
    return output === undefined ? undefined : { text: output.replace(/^\(empty\)$/, ""), exitCode: Number(exitCode) };
  },
};
