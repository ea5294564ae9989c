// Writes session logs as each agent does. Shared by the tests, the examples and the benchmarks.

export interface Step {
  /** A shell command, unless `tool` and `input` say otherwise. */
  command?: string;
  tool?: string;
  input?: unknown;
  output?: string;
  /** Not 0 or missing for a failure. */
  exit?: number;
  seconds?: number;
  /** What the model wrote before the call. */
  said?: string;
}

interface Session {
  id: string;
  cwd?: string;
  start?: string;
  steps: Step[];
}

const THINKING_SECONDS = 3;
const ANY_UUID = "00000000-0000-4000-8000-000000000000";
const USAGE = {
  input_tokens: 8,
  cache_creation_input_tokens: 2700,
  cache_read_input_tokens: 9000,
  cache_creation: { ephemeral_5m_input_tokens: 2700, ephemeral_1h_input_tokens: 0 },
  output_tokens: 80,
  service_tier: "standard",
};

interface Timed extends Step {
  callId: string;
  calledAt: string;
  endedAt: string;
}

function timed({ id, start = "2026-03-01T10:00:00Z", steps }: Session): Timed[] {
  let now = Date.parse(start);
  const after = (seconds: number): string => {
    now += seconds * 1000;
    return new Date(now).toISOString();
  };
  return steps.map((step, index) => ({
    ...step,
    callId: `call_${id}_${String(index).padStart(12, "0")}`,
    calledAt: after(THINKING_SECONDS),
    endedAt: after(step.seconds ?? 1),
  }));
}

export function jsonl(entries: unknown[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

export function piLog(session: Session): object[] {
  const entry = (id: string, timestamp: string, message: object): object => ({
    type: "message",
    id,
    timestamp,
    message,
  });
  return [
    { type: "session", version: 3, id: session.id, cwd: session.cwd ?? "/srv/app" },
    ...timed(session).flatMap(({ command, tool = "bash", input = { command }, output = "", exit, ...step }, index) => [
      entry(`a${index}`, step.calledAt, {
        role: "assistant",
        content: [
          ...(step.said ? [{ type: "text", text: step.said }] : []),
          { type: "toolCall", id: step.callId, name: tool, arguments: input },
        ],
        provider: "local",
        model: "model-1",
        usage: { input: 1200, output: 80, cacheRead: 9000, cacheWrite: 0, cost: { input: 0.004, total: 0.005 } },
        stopReason: "toolUse",
      }),
      entry(`b${index}`, step.endedAt, {
        role: "toolResult",
        toolCallId: step.callId,
        toolName: tool,
        content: [{ type: "text", text: exit && command ? `${output}\n\nCommand exited with code ${exit}` : output }],
        isError: Boolean(exit),
      }),
    ]),
  ];
}

export function claudeLog(session: Session): object[] {
  const cwd = session.cwd ?? "/srv/app";
  const entry = (type: string, timestamp: string, fields: object): object => ({
    parentUuid: ANY_UUID,
    isSidechain: false,
    userType: "external",
    cwd,
    sessionId: session.id,
    version: "2.1.42",
    gitBranch: "main",
    type,
    ...fields,
    uuid: ANY_UUID,
    timestamp,
  });
  const reply = (block: object): object => ({
    message: {
      model: "model-1",
      id: ANY_UUID,
      type: "message",
      role: "assistant",
      content: [block],
      stop_reason: null,
      usage: USAGE,
    },
    requestId: ANY_UUID,
  });
  return [
    { type: "summary", summary: "Tidy the importer" },
    ...timed(session).flatMap(({ command, tool = "Bash", input = { command }, output = "", exit, ...step }) => {
      const failure = command ? `Exit code ${exit}\n${output}` : `<tool_use_error>${output}</tool_use_error>`;
      const content = exit ? failure : output;
      // Only the shell tool says that it did not fail.
      const flag = command || exit ? { is_error: Boolean(exit) } : {};
      const result = { type: "tool_result", content, ...flag, tool_use_id: step.callId };
      const hook = { type: "hook_progress", hookEvent: "PreToolUse", command: "scripts/guard.sh" };
      return [
        ...(step.said ? [entry("assistant", step.calledAt, reply({ type: "text", text: step.said }))] : []),
        entry("assistant", step.calledAt, reply({ type: "tool_use", id: step.callId, name: tool, input })),
        entry("progress", step.calledAt, { data: hook, toolUseID: step.callId }),
        entry("user", step.endedAt, { message: { role: "user", content: [result] }, toolUseResult: content }),
      ];
    }),
  ];
}

export function codexLog(session: Session): object[] {
  return [
    { type: "session_meta", payload: { id: session.id, cwd: session.cwd ?? "/srv/app" } },
    ...timed(session).flatMap(({ command, tool = "shell_command", input = { command }, output = "", ...step }) => {
      const item = (payload: object): object => ({
        timestamp: step.endedAt,
        type: "response_item",
        payload: { ...payload, call_id: step.callId },
      });
      const header = `Exit code: ${step.exit ?? 0}\nWall time: ${step.seconds ?? 1} seconds\nOutput:\n`;
      const info = { total_token_usage: USAGE, last_token_usage: USAGE };
      return [
        { timestamp: step.calledAt, type: "event_msg", payload: { type: "token_count", info } },
        ...(step.said
          ? [item({ type: "message", role: "assistant", content: [{ type: "output_text", text: step.said }] })]
          : []),
        item({ type: "function_call", name: tool, arguments: JSON.stringify(input) }),
        item({ type: "function_call_output", output: command ? header + output : output }),
      ];
    }),
  ];
}
