// Codex has no error flag. A failure shows in how an output begins, or in an `item_completed` event.
// In code mode the model runs a script that calls the real tools, and the output is whatever that script printed.
import {
  type CallEvent,
  embeddedJson,
  type LogEvent,
  type LogFormat,
  type LogText,
  QUOTE,
  type ResultEvent,
  resultKey,
  textMark,
  textOf,
} from "../log-format.ts";

interface Entry {
  type?: string;
  timestamp: string;
  payload?: Payload;
}

interface Payload {
  type?: string;
  id?: string;
  session_id?: string;
  source?: { subagent?: { thread_spawn?: { parent_thread_id?: string } } };
  cwd?: string;
  git?: { repository_url?: string };
  call_id: string;
  name: string;
  namespace?: string;
  arguments?: string;
  input?: string;
  output?: LogText;
  item?: Item;
}

interface Item {
  type: string;
  id: string;
  status: string;
  duration?: { secs: number };
  command?: string[];
  cwd?: string;
  exit_code?: number;
  aggregated_output?: string;
  server?: string;
  tool?: string;
  arguments?: unknown;
  result?: { content?: LogText };
  error?: { message?: string };
}

/** A command's result as JSON: printed by a script, or from the first versions, which nest the exit code. */
interface JsonOutput {
  output?: string;
  exit_code?: number;
  wall_time_seconds?: number;
  metadata?: { exit_code?: number; duration_seconds?: number };
}

type Outcome = Pick<ResultEvent, "output" | "isError" | "seconds">;

/** The lines before a command's output, such as "Wall time: …", "Process exited with code 1" and "Output:". */
const COMMAND_HEADER =
  /^(?:Command: [\s\S]{0,4000}?\n(?=Chunk ID))?(?:(?:Chunk ID|Wall time): .*\n)*(?:(?:Exit code:|Process exited with code) (-?\d+)|Process running.*)\n?(?:[A-Z][\w ]+: .*\n)*(?:Output:\n?)?/;
/** How the output begins when Codex did not carry out a call. */
const REFUSED =
  /^(?:apply_patch verification failed|(?:exec command|patch) rejected|aborted(?: by user|$)|failed (?:in sandbox|to parse function arguments)|execution error|unsupported call|\w+ failed(?::| for) )/;
/** `exec_command failed: CreateProcess { message: "…" }`, with the error's name and its quoted message. */
const NOT_STARTED = /^\w+ failed(?::| for `[\s\S]*?`:) (\w+)(?: \{ message: |\()("(?:[^"\\]|\\.)*")/;
const SCRIPT_HEADER = /^Script (?:completed|failed|running).*\n(?:Wall time.*\n)?(?:Output:\n?)?/;
const SCRIPT_ERROR = "Script error:\n";
/** `cmd: "ls"` in a script, with any of JavaScript's three quotes. */
const COMMAND_IN_SCRIPT = /\b(?:cmd|command)"?\s*:\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)'|`([^`]*)`)/g;
/** In a raw line, the output of a command that succeeded or is still running. */
const PLAIN_SUCCESS = /^.*"output": ?"(?:Exit code: 0|Chunk ID[^"]{0,80}(?:exited with code 0|running with))/;
const PEEK_BYTES = 160;
const RESULT_TYPE_END = "_call_output";
/** A line's own type is within this many bytes of its start. */
const TYPE_WITHIN_BYTES = 400;

export const codexFormat: LogFormat<Entry> = {
  marks: [
    {
      bytes: "_output",
      look({ chunk, start, end }, at) {
        const endsString = chunk[at] === QUOTE && at - start <= TYPE_WITHIN_BYTES;
        if (!endsString || chunk.toString("latin1", at - RESULT_TYPE_END.length, at) !== RESULT_TYPE_END) return false;
        return PLAIN_SUCCESS.test(chunk.toString("latin1", at, at + PEEK_BYTES)) ? [at, end] : true;
      },
    },
    textMark('"failed', /^"/),
  ],
  callMark: '_call"',

  sessionOf({ type, payload }) {
    if (type !== "session_meta") return type === "response_item" ? {} : undefined;
    const id = payload?.session_id ?? payload?.source?.subagent?.thread_spawn?.parent_thread_id ?? payload?.id;
    return { id, cwd: payload?.cwd, remoteUrl: payload?.git?.repository_url };
  },

  eventsOf({ type, timestamp, payload }) {
    const at = Date.parse(timestamp);
    if (payload?.type === "item_completed" && payload.item?.status === "failed") return failedItem(payload.item, at);
    if (type !== "response_item" || !payload) return [];
    if (payload.type === "function_call" || payload.type === "custom_tool_call") return [callIn(payload, at)];
    if (!payload.type?.endsWith(RESULT_TYPE_END)) return [];
    const id = payload.call_id;
    return partsOf(payload.output).map((part, index) => ({
      kind: "result",
      id,
      key: resultKey(id, at) + "+".repeat(index),
      at,
      ...outcomeOf(part),
    }));
  },

  unwrap(printed) {
    const [, errorName, quoted] = NOT_STARTED.exec(printed) ?? [];
    if (quoted) {
      const text = String(embeddedJson(quoted));
      if (!/Rejected/.test(errorName + text)) return { text, exitCode: 1 };
      const reason = /rejected: ([^"\\]+)/.exec(text)?.[1] ?? text;
      return { text: `Blocked by Codex: ${reason}`, exitCode: undefined };
    }
    const header = COMMAND_HEADER.exec(printed);
    return header ? { text: printed.slice(header[0].length), exitCode: Number(header[1] ?? 0) } : undefined;
  },
};

function callIn({ call_id: id, name, namespace, input, arguments: json = "" }: Payload, at: number): CallEvent {
  const call = { kind: "call", id, at } as const;
  if (name === "exec" && input !== undefined) return { ...call, ...callInScript(input) };
  const fields = input ?? embeddedJson(json);
  const collects =
    name === "write_stdin" ? `session ID ${(fields as { session_id?: number })?.session_id}\\n` : undefined;
  return { ...call, tool: namespace ? `${namespace}__${name}` : name, input: fields, collects };
}

/** Joins a script's commands into one call. A script with none counts as a call of the first tool that it uses. */
function callInScript(script: string): Pick<CallEvent, "tool" | "input"> {
  const commands = [...script.matchAll(COMMAND_IN_SCRIPT)].map(([, json, single, template]) =>
    json ? embeddedJson(json) : (single ?? template),
  );
  if (commands.length > 0) return { tool: "exec_command", input: { cmd: commands.join("\n") } };
  return { tool: /\btools\.(\w+)/.exec(script)?.[1] ?? "exec", input: script.replaceAll("\\n", "\n") };
}

function failedItem(item: Item, at: number): LogEvent[] {
  const { id, duration } = item;
  const result = {
    kind: "result",
    id,
    key: resultKey(id, at),
    at,
    isError: true,
    seconds: duration?.secs,
    mayBeRepeated: true,
  } as const;
  if (item.type === "CommandExecution") {
    const call = { tool: "exec_command", input: { command: item.command } };
    const cwd = item.cwd && decodeURI(item.cwd).replace(/^file:\/\/(?:\/(?=\w:))?/, "");
    return [{ ...result, call, cwd, output: withHeader(item.exit_code ?? 1, item.aggregated_output) }];
  }
  if (item.type !== "McpToolCall") return [];
  const call = { tool: `mcp__${item.server}__${item.tool}`, input: item.arguments ?? {} };
  return [{ ...result, call, output: item.error?.message ?? textOf(item.result?.content) }];
}

/** A script's output has a part for each thing that it printed. */
function partsOf(output: LogText): string[] {
  const parts = Array.isArray(output) ? output.map(({ text = "" }) => text) : [textOf(output)];
  if (!SCRIPT_HEADER.test(parts[0] ?? "")) return [parts.join("\n")];
  const printed = parts.map((part) => part.replace(SCRIPT_HEADER, "")).filter(Boolean);
  return printed.length > 0 ? printed : [""];
}

function outcomeOf(part: string): Outcome {
  if (part.startsWith(SCRIPT_ERROR)) return { ...outcomeOf(part.slice(SCRIPT_ERROR.length)), isError: true };
  if (REFUSED.test(part)) return { output: part, isError: true };
  const header = COMMAND_HEADER.exec(part);
  if (header) {
    const seconds = Number(/^Wall time: ([\d.]+)/m.exec(header[0])?.[1]);
    return { output: part, isError: Number(header[1] ?? 0) !== 0, seconds };
  }
  const json = (part.startsWith("{") ? embeddedJson(part) : {}) as JsonOutput;
  const exitCode = json.exit_code ?? json.metadata?.exit_code;
  if (typeof exitCode !== "number" || typeof json.output !== "string") return { output: part, isError: undefined };
  const seconds = json.wall_time_seconds ?? json.metadata?.duration_seconds;
  return { output: withHeader(exitCode, json.output), isError: exitCode !== 0, seconds };
}

function withHeader(exitCode: number, output = ""): string {
  return `Exit code: ${exitCode}\nOutput:\n${output}`;
}
