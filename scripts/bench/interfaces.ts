// Each interface as its users call it. A call takes the slash command's words and says how long it took.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { forSlash, type Interface } from "../../src/grammar/commands.ts";
import { issueGrant } from "../../src/store/grants.ts";
import { Rpc } from "../support/rpc.ts";
import { CLI, ROOT } from "../support/run.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { vent } from "../support/scripted-model.ts";

export interface Answer {
  ms: number;
  text: string;
  isError: boolean;
  /** The longest that Pi's event loop stood still. */
  held?: number;
}

export interface Session {
  call(words: string[]): Promise<Answer>;
  close(): Promise<void>;
}

export const PROBE = join(import.meta.dirname, "probe.ts");

const toolInput = ([action, ...words]: string[]) => ({ action, args: words.map(forSlash).join(" ") });

export async function timed<T>(work: () => Promise<T>): Promise<[ms: number, result: T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function startPi(sandbox: Sandbox): Promise<Rpc> {
  sandbox.extensions = [ROOT, PROBE];
  const pi = new Rpc(sandbox);
  await pi.ready();
  return pi;
}

export const INTERFACES: Record<Interface, (sandbox: Sandbox) => Promise<Session>> = {
  async tool(sandbox) {
    const pi = await startPi(sandbox);
    return {
      async call(words) {
        sandbox.model.turns.push(vent(toolInput(words)));
        pi.send({ type: "prompt", message: "go" });
        const answer = { ms: 0, text: "", isError: false };
        await pi.next(({ type, method, id, message, isError = false, result }) => {
          if (method === "confirm") pi.send({ type: "extension_ui_response", id, confirmed: true });
          if (method === "notify") Object.assign(answer, JSON.parse(message ?? ""));
          if (type === "tool_execution_end") Object.assign(answer, { isError, text: result?.content[0]?.text });
          return type === "agent_settled";
        });
        return answer;
      },
      close: () => pi.close(),
    };
  },
  async slash(sandbox) {
    const pi = await startPi(sandbox);
    return {
      async call(words) {
        const [ms, { message = "", notifyType }] = await timed(() => {
          pi.send({ type: "prompt", message: `/agent_vent ${words.map(forSlash).join(" ")}` });
          return pi.next(({ method }) => method === "notify");
        });
        return { ms, text: message, isError: notifyType === "error" };
      },
      close: () => pi.close(),
    };
  },
  cli: async (sandbox) => ({
    async call(words) {
      const [ms, { stdout, stderr }] = await timed(() => sandbox.cli(...words));
      return { ms, text: stdout + stderr, isError: stderr !== "" };
    },
    async close() {},
  }),
  async mcp({ cwd, env, storeDir }) {
    const client = new Client({ name: "bench", version: "1" });
    const granted = { ...env, PI_AGENT_VENT_SECRET: issueGrant(storeDir).token };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env: granted }),
    );
    return {
      async call(words) {
        const [ms, { content, isError = false }] = await timed(() =>
          client.callTool({ name: "agent_vent", arguments: toolInput(words) }),
        );
        return { ms, text: content[0]?.type === "text" ? content[0].text : "", isError };
      },
      close: () => client.close(),
    };
  },
};
