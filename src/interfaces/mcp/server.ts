import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Caller, Role } from "../../actions/action.ts";
import { execute, reportError } from "../../actions/execute.ts";
import { requestFromTool } from "../../actions/requests.ts";
import { projectExamples, toolDefinition } from "../../actions/tool-definition.ts";
import { Database } from "../../ledger/database.ts";
import { TOOL_NAME } from "../../model/vocabulary.ts";
import { redeemGrant } from "../../store/grants.ts";
import { storeDirOf } from "../../store/store.ts";
import { print } from "../print.ts";

/** Serves the tool over stdio until the client hangs up. One process is one session. */
export async function serveMcp(env: NodeJS.ProcessEnv, version: string): Promise<void> {
  const { Server } = await import("@modelcontextprotocol/server");
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  const storeDir = storeDirOf(env);
  const db = new Database(storeDir);
  const caller: Caller = { via: "mcp", role: roleFor(env, storeDir), cwd: process.cwd(), env, session: randomUUID() };
  const { description, parameters } = await toolDefinition(caller, storeDir, projectExamples(caller.cwd));
  const annotations = { destructiveHint: caller.role !== "reporter" };

  serveStdio(() => {
    // The low-level server, because each action validates its own arguments and words its own errors.
    const server = new Server({ name: "agent-vent", version }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({
      tools: [{ name: TOOL_NAME, description, inputSchema: JSON.parse(JSON.stringify(parameters)), annotations }],
    }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      if (params.name !== TOOL_NAME) return failed(`The only tool here is ${TOOL_NAME}.`);
      const agent = server.getClientVersion()?.name || "mcp";
      return callTool(params.arguments, { ...caller, agent, signal: mcpReq.signal }, db);
    });
    return server;
  });
}

function roleFor({ PI_AGENT_VENT_SECRET: token }: NodeJS.ProcessEnv, storeDir: string): Role {
  if (!token) return "reporter";
  if (redeemGrant(storeDir, token)) return "agent";
  print(
    2,
    'PI_AGENT_VENT_SECRET is unknown, used or expired, so this server only reports. Run "agent-vent grant" again.',
  );
  return "reporter";
}

async function callTool(input: unknown, caller: Caller, db: Database): Promise<CallToolResult> {
  try {
    const outcome = await execute(requestFromTool(input, caller), caller, db);
    return { content: [{ type: "text", text: outcome.text() }], structuredContent: { ...outcome.details } };
  } catch (error) {
    return failed(reportError(error).message);
  }
}

function failed(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
