import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI } from "../../scripts/support/run.ts";

/** A real server in the sandbox, and a client that gives it this name. */
export async function connect(box, env = {}, name = "test-client") {
  const client = new Client({ name, version: "1" });
  const server = {
    command: process.execPath,
    args: [CLI, "mcp"],
    cwd: box.cwd,
    env: { ...box.env, ...env },
    stderr: "ignore",
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const tool = async () => (await client.listTools()).tools[0];
  return {
    client,
    tool,
    call: (input, _meta = undefined) => client.callTool({ name: "agent_vent", arguments: input, _meta }),
    schema: async () => (await tool()).inputSchema.properties,
    hook: async (payload) => (await client.callTool({ name: "hook", arguments: payload })).content[0]?.text,
  };
}
