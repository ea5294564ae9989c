// The `agent_vent` tool over MCP, and the hooks that a client can send to a running server.
import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Caller, Role } from "../../actions/action.ts";
import { execute, reportError } from "../../actions/execute.ts";
import { requestFromTool } from "../../actions/requests.ts";
import { projectExamples, toolDefinition } from "../../actions/tool-definition.ts";
import { instructionsOf } from "../../advice/briefing.ts";
import type { Agent, McpMeta } from "../../agents/agent.ts";
import { HOOK_TOOL, type HookPayload } from "../../agents/hook-format.ts";
import { agentName, agentNamed } from "../../agents/table.ts";
import { loadConfig } from "../../exchange/channels/config.ts";
import { resumeSending } from "../../exchange/channels/route.ts";
import { Database } from "../../ledger/database.ts";
import { fieldsOf } from "../../model/vent-record.ts";
import { TOOL_NAME } from "../../model/vocabulary.ts";
import { redeemGrant } from "../../store/grants.ts";
import { storeDirOf } from "../../store/store.ts";
import { VentError } from "../../support/errors.ts";
import { checkoutOf } from "../../support/git.ts";
import { expandHome, workingFolder } from "../../support/paths.ts";
import { eventToAnswer } from "../hook/event.ts";
import { Hooks } from "../hook/hooks.ts";
import { print } from "../print.ts";

/** A client may hide the tool's description until the model asks for it, and show only the first 250 characters of this. */
const INSTRUCTIONS =
  `Log friction with ${TOOL_NAME}({summary}) when the same failure hits twice, you repeat a workaround, or you lose ` +
  "ten minutes; at most once a turn, after the task. Not for one-off slips or ordinary failing tests. Leave out secrets.";
const CWD_FIELD = { type: "string", description: "Absolute path of the project you are working in" };

/** Serves over stdio until the client hangs up. */
export async function serveMcp(env: NodeJS.ProcessEnv, version: string): Promise<void> {
  const { CLIENT_INFO_META_KEY, ProtocolError, ProtocolErrorCode, Server } = await import(
    "@modelcontextprotocol/server"
  );
  const { serveStdio, StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  const connection = new Connection(env);
  const transport = new StdioServerTransport();

  serveStdio(
    async () => {
      const options = { capabilities: { tools: {} }, instructions: await connection.instructions() };
      // The low-level server, because each action validates its own arguments and words its own errors.
      const server = new Server({ name: "agent-vent", version }, options);
      server.setRequestHandler("tools/list", async () => ({ tools: [await connection.tool()] }));
      server.setRequestHandler("tools/call", ({ params: { name, arguments: input } }, { mcpReq }) => {
        const meta = mcpReq._meta ?? {};
        if (name === TOOL_NAME) return connection.call(input, meta, mcpReq.signal);
        if (name === HOOK_TOOL && connection.agent?.readHook)
          return connection.hook(connection.agent, input ?? {}, meta);
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool. The only one here is ${TOOL_NAME}.`);
      });
      return server;
    },
    { transport },
  );

  // The instructions depend on the client, whose name the SDK tells only after it has sent them.
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    const { clientInfo, _meta } = fieldsOf(fieldsOf(message).params);
    const { name } = fieldsOf(clientInfo ?? fieldsOf(_meta)[CLIENT_INFO_META_KEY]);
    if (typeof name === "string" && name !== "") connection.clientName = agentName(name);
    deliver?.(message);
  };
}

/** One client. It may hold several sessions, in turn or at once. */
class Connection {
  clientName = "mcp";
  private readonly caller: Caller;
  private readonly db: Database;
  private readonly hooks: Hooks;

  constructor(env: NodeJS.ProcessEnv) {
    const storeDir = storeDirOf(env);
    this.db = new Database(storeDir);
    this.hooks = new Hooks(env);
    const role = roleFor(env, storeDir);
    // The random session stands in for a client that names none.
    this.caller = { via: "mcp", role, cwd: startFolder(env), env, session: randomUUID(), cliPath: process.argv[1] };
    resumeSending(storeDir, this.caller);
  }

  get agent(): Agent | undefined {
    return agentNamed(this.clientName);
  }

  /** The server's instructions, with the briefing if the client has no hook to give it. */
  async instructions(): Promise<string> {
    const { agent, caller } = this;
    const client = await agent?.setup?.client(caller.env);
    if (agent?.mcp?.cutsInstructions || (await client?.runsHooks?.().catch(() => false))) return INSTRUCTIONS;
    const instructions = (): string => instructionsOf(agent, caller.cwd);
    const briefing = await this.hooks.adviser.briefing({ agent: this.clientName, cwd: caller.cwd, instructions });
    return briefing ? `${INSTRUCTIONS}\n\n${briefing}` : INSTRUCTIONS;
  }

  async tool(): Promise<Tool> {
    const { caller } = this;
    const { storeDir } = this.db.store.paths;
    const { description, parameters } = await toolDefinition(caller, storeDir, await this.trustedExamples());
    const knowsProject =
      caller.env.PI_AGENT_VENT_PROJECT ||
      this.agent?.readHook ||
      existsSync(join(checkoutOf(caller.cwd).worktree, ".git"));
    const properties = { ...parameters.properties, ...(!knowsProject && { cwd: CWD_FIELD }) };
    const config = await loadConfig(storeDir, caller.env).catch(() => undefined);
    return {
      name: TOOL_NAME,
      description,
      inputSchema: JSON.parse(JSON.stringify({ ...parameters, properties })),
      annotations: {
        readOnlyHint: false,
        destructiveHint: caller.role !== "reporter",
        openWorldHint: config?.channels.some(({ sinks }) => sinks.some(({ type }) => type === "webhook")) ?? false,
      },
      _meta: this.agent?.mcp?.toolMeta,
    };
  }

  async call(input: unknown, meta: McpMeta, signal: AbortSignal): Promise<CallToolResult> {
    try {
      const caller = { ...this.callerOf(input, meta), signal };
      const outcome = await execute(requestFromTool(input, caller), caller, this.db);
      const structuredContent = this.agent?.mcp?.prefersData ? undefined : { ...outcome.details };
      return { content: [{ type: "text", text: outcome.text() }], structuredContent };
    } catch (error) {
      return { content: [{ type: "text", text: reportError(error).message }], isError: true };
    }
  }

  /** Whatever goes wrong, the agent's session goes on undisturbed. */
  async hook(agent: Agent, input: HookPayload, meta: McpMeta): Promise<CallToolResult> {
    try {
      const payload = { agent_id: agent.mcp?.stampsIn?.(meta).subAgent, ...input };
      const event = eventToAnswer(agent, payload);
      const text = event && (await this.hooks.answer(agent, payload, event));
      return { content: text ? [{ type: "text", text }] : [] };
    } catch {
      return { content: [] };
    }
  }

  /** A repository's examples go into the tool's description, unless the client's records show that it is not trusted. */
  private async trustedExamples(): Promise<string | undefined> {
    const { cwd, env } = this.caller;
    const examples = projectExamples(cwd);
    const trusts = examples && (await this.agent?.setup?.client(env))?.trusts;
    if (!trusts) return examples;
    const { worktree, project } = checkoutOf(cwd);
    const answers = await Promise.all([cwd, worktree, project].map((folder) => trusts(folder).catch(() => false)));
    return answers.includes(true) ? examples : undefined;
  }

  private callerOf(input: unknown, meta: McpMeta): Caller {
    const { agent, caller, hooks } = this;
    const callKey = agent?.mcp?.callKey?.(meta, input);
    const stamps = agent && callKey ? hooks.stampsOfCall(agent, callKey) : undefined;
    const named = stamps ?? agent?.mcp?.stampsIn?.(meta);
    const session = named?.session ?? caller.env[agent?.sessionVariable ?? ""] ?? caller.session;
    const { cwd } = fieldsOf(input);
    const sessionFolder = isFolder(stamps?.cwd) ? stamps.cwd : caller.cwd;
    return {
      ...caller,
      agent: this.clientName,
      session,
      sessionFile: stamps?.sessionFile,
      model: named?.model,
      cwd: cwd ? namedFolder(cwd, "cwd") : sessionFolder,
      signaturesFor: agent && ((text, tool) => hooks.signaturesFor(agent, session, text, tool)),
    };
  }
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

function startFolder(env: NodeJS.ProcessEnv): string {
  const named = env.PI_AGENT_VENT_PROJECT;
  return named ? namedFolder(expandHome(named, env), "PI_AGENT_VENT_PROJECT") : workingFolder(env);
}

function namedFolder(path: unknown, name: string): string {
  if (isFolder(path)) return path;
  throw new VentError("usage", `${name} must be the absolute path of a folder that exists.`);
}

function isFolder(path: unknown): path is string {
  return typeof path === "string" && isAbsolute(path) && existsSync(path) && statSync(path).isDirectory();
}
