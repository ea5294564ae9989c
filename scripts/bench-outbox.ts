// What a webhook that hangs adds to a vent in Pi, over MCP and on the command line. See docs/channels.md.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Corpus } from "./bench/corpus.ts";
import { timed } from "./bench/interfaces.ts";
import { median } from "./support/median.ts";
import { Rpc } from "./support/rpc.ts";
import { CLI } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { vent } from "./support/scripted-model.ts";

const VENTS = 21;

interface Recorder {
  /** Resolves to the milliseconds that the call took. */
  record(summary: string): Promise<number>;
  close(): Promise<void>;
}

const RECORDERS: Record<string, (sandbox: Sandbox) => Promise<Recorder>> = {
  async Pi(sandbox) {
    const pi = new Rpc(sandbox);
    await pi.ready();
    return {
      async record(summary) {
        sandbox.model.turns.push(vent({ summary }));
        pi.send({ type: "prompt", message: "go" });
        await pi.next(({ type }) => type === "tool_execution_start");
        const [ms] = await timed(() => pi.next(({ type }) => type === "tool_execution_end"));
        await pi.next(({ type }) => type === "agent_end");
        return ms;
      },
      close: () => pi.close(),
    };
  },
  async MCP({ cwd, env }) {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
    return {
      record: async (summary) =>
        (await timed(() => client.callTool({ name: "agent_vent", arguments: { summary } })))[0],
      close: () => client.close(),
    };
  },
  CLI: async (sandbox) => ({
    record: async (summary) => (await timed(() => sandbox.cli("record", summary)))[0],
    close: async () => {},
  }),
};

/** Two stores take turns, so that a change in the machine's load hits both. */
async function compare(name: string, start: (sandbox: Sandbox) => Promise<Recorder>): Promise<void> {
  let isBack = false;
  let taken = 0;
  const server = createServer((_, response) => {
    if (isBack) response.end(() => taken++);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const sandboxes = [await Sandbox.start(), await Sandbox.start()] as const;
  const [hanging] = sandboxes;
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  mkdirSync(hanging.storeDir);
  writeFileSync(join(hanging.storeDir, "config.toml"), `[[sinks]]\nname = "log"\ntype = "webhook"\nurl = "${url}"\n`);
  for (const { env } of sandboxes) {
    Object.assign(env, { PI_AGENT_VENT_MAX_PER_SESSION: "0", PI_AGENT_VENT_MAX_PER_10MIN: "0" });
  }
  const [withHook, without] = [await start(hanging), await start(sandboxes[1])];
  const corpus = new Corpus(1);
  const pairs: [number, number][] = [];
  for (let turn = 0; turn < VENTS; turn++) {
    const summary = corpus.sentence();
    pairs.push([await withHook.record(summary), await without.record(summary)]);
  }
  await Promise.all([withHook.close(), without.close()]);
  isBack = true;
  server.closeAllConnections();
  await hanging.cli("channels", "send");

  const added = pairs.map(([hook, none]) => hook - none);
  const figures = [median(pairs.map(([, none]) => none)), median(added), added[0] as number];
  const [base, usual, first] = figures.map((ms) => ms.toFixed(0));
  console.log(`${name}: ${base} ms, plus ${usual} (first: ${first}); ${taken} of ${VENTS} copies arrived afterwards`);
  server.close().closeAllConnections();
  for (const sandbox of sandboxes) sandbox.close();
}

console.log(`Median of ${VENTS} vents with no config, plus what a webhook that hangs adds`);
for (const [name, start] of Object.entries(RECORDERS)) await compare(name, start);
