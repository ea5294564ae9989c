// Drives the pinned copies of Claude Code and Codex, each against a scripted model that speaks its vendor's protocol.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { jsonl } from "./logs.ts";
import { ROOT, run } from "./run.ts";

const VERSIONS = { claude: "2.1.358", codex: "0.177.4", pi: "0.74.2" };
const RUN_TIMEOUT_MS = 90_000;

export const CLIENT_PACKAGES = [
  `@anthropic-ai/claude-code@${VERSIONS.claude}`,
  `@openai/codex@${VERSIONS.codex}`,
  `@earendil-works/pi-coding-agent@${VERSIONS.pi}`,
];
export const CLIENTS_DIR = join(ROOT, ".clients", Object.values(VERSIONS).join("_"));
/** The Pi that npm picks on Node 20. */
export const OLD_PI = join(CLIENTS_DIR, "node_modules/.bin/pi");

/** A call that the model makes: a shell command, our tool, or one of the client's own tools. */
export type Step = { shell: string } | { vent: object } | NamedCall;

interface NamedCall {
  tool: string;
  input: object;
}

interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

export interface RealClient {
  /** The command's name, which is also its word in `setup`. */
  name: string;
  program: string;
  /** The path of the model's endpoint. */
  endpoint: string;
  start(modelUrl: string, words: string[]): { args: string[]; env: Record<string, string> };
  /** The model's answer: a call, or with no step the end of its turn. */
  answer(step: Step | undefined): StreamEvent[];
}

const newId = (): string => randomUUID().replaceAll("-", "");

function callOf(
  step: Step | undefined,
  inShell: (command: string) => NamedCall,
  ourTool: string,
): NamedCall | undefined {
  if (!step || "tool" in step) return step;
  return "shell" in step ? inShell(step.shell) : { tool: ourTool, input: step.vent };
}

export const claude: RealClient = {
  name: "claude",
  program: join(CLIENTS_DIR, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  endpoint: "/v1/messages",
  start: (modelUrl, words) => ({
    args: ["--allowedTools", "Bash,Read,Edit,Agent", "--output-format", "stream-json", "--verbose", "-p", ...words],
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "unused",
      ...CLAUDE_OFFLINE,
    },
  }),
  answer(step) {
    const call = callOf(step, (command) => ({ tool: "Bash", input: { command } }), "mcp__agent-vent__agent_vent");
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${newId()}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    const block = call
      ? { type: "tool_use", id: `toolu_${newId()}`, name: call.tool, input: {} }
      : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done." };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

/** Also for the `claude mcp` commands that `setup` runs. */
export const CLAUDE_OFFLINE = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
};

const CODEX_SETTINGS = {
  model_provider: '"scripted"',
  allow_login_shell: false,
  check_for_update_on_startup: false,
  web_search: '"disabled"',
  analytics: "{enabled=false}",
  feedback: "{enabled=false}",
  otel: '{exporter="none",metrics_exporter="none",trace_exporter="none"}',
  features:
    "{apps=false,plugins=false,remote_plugin=false,shell_snapshot=false,daemon_auto_start=false,daemon_updates=false,api_key_model_discovery=false}",
};

function codexOptions(modelUrl: string): string[] {
  const provider = `{name="scripted",base_url="${modelUrl}/v1",wire_api="responses",env_key="SCRIPTED_KEY"}`;
  const settings = Object.entries({ ...CODEX_SETTINGS, "model_providers.scripted": provider });
  return settings.flatMap(([name, value]) => ["-c", `${name}=${value}`]);
}

/** Its default model calls every tool from a script. */
export const codex: RealClient = {
  name: "codex",
  program: join(CLIENTS_DIR, "node_modules/@openai/codex/bin/codex.js"),
  endpoint: "/v1/responses",
  start(modelUrl, words) {
    return {
      args: ["exec", ...codexOptions(modelUrl), "--json", "--skip-git-repo-check", ...words],
      env: { SCRIPTED_KEY: "unused" },
    };
  },
  answer(step) {
    const call = callOf(step, (cmd) => ({ tool: "exec_command", input: { cmd } }), "mcp__agent_vent__agent_vent");
    const script = call && `text(await tools.${call.tool}(${JSON.stringify(call.input)}));`;
    const item = script
      ? { type: "custom_tool_call", call_id: `call_${newId()}`, name: "exec", input: script }
      : { type: "message", id: `msg_${newId()}`, role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    const response = { id: `resp_${newId()}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

/** Stores what Codex stores when its user accepts the hooks: each one's hash, under the key that Codex gives it. */
export async function trustCodexHooks(cwd: string, env: Record<string, string>): Promise<void> {
  assertOnlyLoopback();
  const server = spawn(codex.program, ["app-server", ...codexOptions("http://127.0.0.1")], { cwd, env });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  server.stdin.write(jsonl(messages));
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    for (const { key, currentHash } of result.data[0].hooks) {
      appendFileSync(`${env.HOME}/.codex/config.toml`, `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    }
  }
}

export function assertOnlyLoopback(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address?.internal)) {
    throw new Error("A real client may run only where there is no network. Use `npm run test:clients`.");
  }
}

export interface ClientRun {
  /** The body of each request to the model, as JSON. */
  requests: string[];
  /** The client's own account of the run, a line of JSON for each event. */
  stdout: string;
}

/** One non-interactive run. The client gets `env` and its own variables, and inherits nothing. */
export async function drive(
  client: RealClient,
  steps: Step[],
  { cwd, env, words, input }: { cwd: string; env: Record<string, string>; words: string[]; input?: string },
): Promise<ClientRun> {
  assertOnlyLoopback();
  const requests: string[] = [];
  const model = createServer(async (request, response) => {
    if (request.url?.split("?")[0] !== client.endpoint) return response.writeHead(404).end("{}");
    requests.push(JSON.stringify(await json(request)));
    const events = client.answer(steps[requests.length - 1]);
    const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  try {
    const own = client.start(`http://127.0.0.1:${(model.address() as AddressInfo).port}`, words);
    const options = { cwd, env: { ...env, ...own.env }, input, timeout: RUN_TIMEOUT_MS };
    const { code, stdout, stderr } = await run(client.program, own.args, options);
    if (code !== 0) throw new Error(`${client.name} exited with ${code}:\n${stderr}${stdout}`);
    return { requests, stdout };
  } finally {
    model.close().closeAllConnections();
  }
}
