import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ToolCall {
  name: string;
  input: unknown;
}

export interface ModelRequest {
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string; description: string; parameters: { properties: Record<string, unknown> } } }[];
}

/** One reply: a call, several at once, or a function of the last tool result's text and the whole request. */
export type Turn = ToolCall | ToolCall[] | ((lastResult: string, request: ModelRequest) => ToolCall | ToolCall[]);

export interface ScriptedModel {
  url: string;
  /** The replies still to give. With none left, the model says "Done." */
  turns: Turn[];
  /** Exactly what a real model would have been sent. */
  requests: ModelRequest[];
  close(): void;
}

/** An OpenAI-style chat endpoint on loopback that plays back tool calls. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const turns: Turn[] = [];
  const requests: ModelRequest[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as ModelRequest;
    requests.push(body);
    // A request with no tools asks for a summary.
    const turn = (body.tools?.length && turns.shift()) || [];
    const calls = [typeof turn === "function" ? turn(String(body.messages.at(-1)?.content), body) : turn].flat();
    const toolCalls = calls.map(({ name, input }, index) => ({
      index,
      id: `call_${requests.length}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const choices = [
      {
        delta:
          calls.length > 0 ? { role: "assistant", tool_calls: toolCalls } : { role: "assistant", content: "Done." },
      },
      { delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" },
    ];
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`${events.join("")}data: [DONE]\n\n`);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, turns, requests, close: () => server.close().closeAllConnections() };
}

export function vent(input: object): ToolCall {
  return { name: "agent_vent", input };
}

export function bash(command: string): ToolCall {
  return { name: "bash", input: { command } };
}
