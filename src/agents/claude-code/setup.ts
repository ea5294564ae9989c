import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { x } from "tinyexec";
import { clean } from "../../membrane/text.ts";
import { VentError } from "../../support/errors.ts";
import { homeOf } from "../../support/paths.ts";
import {
  type Client,
  isTable,
  programOnPath,
  readIfPresent,
  SERVER_NAME,
  SERVER_PART,
  type Server,
  type SetupPart,
  valueAt,
} from "../setup/client.ts";
import {
  hookEntry,
  hookProgram,
  jsonPart,
  listEntry,
  ourHookIn,
  readJson,
  type SettingsEntry,
  serverHook,
} from "../setup/json-settings.ts";

const OUR_TOOL = `mcp__${SERVER_NAME}__agent_vent`;
const HOOK_TIMEOUT_S = 10;
const COMMAND_TIMEOUT_MS = 30_000;
const MAX_COMPLAINT = 300;
const ALREADY_THERE = /already exists/i;
const NOT_THERE = /\bno\b.{0,20}\bMCP server\b/i;

export function claudeCodeClient(folder: string, env: NodeJS.ProcessEnv): Client {
  const settings = join(folder, "settings.json");
  const stateFile = join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json");
  return {
    installed: programOnPath("claude", env) !== undefined,
    skillsDir: join(folder, "skills"),
    parts: (server, userHad) => [
      serverPart(server, stateFile, env),
      jsonPart("hooks and permission", settings, entries(server), userHad),
    ],
    serverEntry: () => registered(stateFile),
    async runsHooks() {
      const json = await readJson(settings);
      return ourHookIn(json, "SessionStart") !== undefined && json.get(["disableAllHooks"]) !== true;
    },
    trusts: async (project) => (await stateAt(stateFile, ["projects", project, "hasTrustDialogAccepted"])) === true,
    hookAdvice: "Its hooks are switched off by disableAllHooks in its settings.",
  };
}

function entries(server: Server): SettingsEntry[] {
  const viaServer = (event: string, fields: string[], matcher?: string): SettingsEntry =>
    hookEntry(event, serverHook(["agent_id", ...fields]), HOOK_TIMEOUT_S, matcher);
  return [
    listEntry(["permissions", "allow"], OUR_TOOL),
    // Claude Code calls no MCP server before a session has started, so this one hook is a process of its own.
    hookEntry("SessionStart", { type: "command", ...hookProgram(server, "claude-code") }, HOOK_TIMEOUT_S),
    viaServer("SubagentStart", []),
    viaServer("PreToolUse", ["tool_name", "tool_use_id", "model", "transcript_path"], OUR_TOOL),
    viaServer("PostToolUseFailure", ["tool_name", "tool_input", "tool_use_id", "error", "is_interrupt"]),
    viaServer("PostToolBatch", ["tool_calls"]),
  ];
}

/** Claude Code rewrites its list of servers while it runs, so only its own command changes that file. */
function serverPart(server: Server, path: string, env: NodeJS.ProcessEnv): SetupPart {
  return {
    what: SERVER_PART,
    path,
    async install(isDryRun) {
      const entry = await registered(path);
      if (entry?.command === server.command && isDeepStrictEqual(entry.args, server.args)) return "unchanged";
      if (isDryRun) return entry ? "updated" : "added";
      const variables = Object.entries(isTable(entry?.env) ? entry.env : {});
      const envOptions = variables.flatMap(([name, value]) => ["--env", `${name}=${value}`]);
      const addArgs = [...envOptions, "--", server.command, ...server.args];
      if (await claudeMcp("add", addArgs, env, ALREADY_THERE)) return "added";
      await claudeMcp("remove", [], env, NOT_THERE);
      await claudeMcp("add", addArgs, env);
      return "updated";
    },
    async remove() {
      if (!(await registered(path))) return "unchanged";
      return (await claudeMcp("remove", [], env, NOT_THERE)) ? "removed" : "unchanged";
    },
  };
}

async function registered(file: string): Promise<Record<string, unknown> | undefined> {
  const entry = await stateAt(file, ["mcpServers", SERVER_NAME]);
  return isTable(entry) ? entry : undefined;
}

async function stateAt(file: string, path: string[]): Promise<unknown> {
  try {
    return valueAt(JSON.parse((await readIfPresent(file)) ?? "{}"), path);
  } catch {
    // If the file is broken, `claude mcp` will say so.
    return undefined;
  }
}

/** Runs `claude mcp <verb>`. Resolves to false if it fails with the `expected` message, and throws for any other. */
async function claudeMcp(verb: string, rest: string[], env: NodeJS.ProcessEnv, expected?: RegExp): Promise<boolean> {
  const program = programOnPath("claude", env);
  if (!program) throw new VentError("not_found", "There is no claude command on PATH. Install it and run setup again.");
  const { exitCode, stdout, stderr } = await x(program, ["mcp", verb, "--scope", "user", SERVER_NAME, ...rest], {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { env, stdio: ["ignore", "pipe", "pipe"], timeout: COMMAND_TIMEOUT_MS },
  });
  if (exitCode === 0) return true;
  const ending = exitCode === undefined ? `no answer in ${COMMAND_TIMEOUT_MS / 1000} s` : `exit ${exitCode}`;
  const complaint = `${stderr}\n${stdout}`.trim() || ending;
  if (expected?.test(complaint)) return false;
  throw new VentError("config", `claude mcp ${verb} failed: ${clean(complaint, MAX_COMPLAINT)}`);
}
