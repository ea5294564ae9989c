// Claude Code and Codex rewrite their settings while they run, so only their own commands change those files.
// We read them, to tell whether there is anything to do.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { clean } from "../../membrane/text.ts";
import { VentError } from "../../support/errors.ts";
import { type Client, isTable, readIfPresent, SERVER_NAME, type Server, type SetupOutcome, starts } from "./client.ts";

const COMMAND_TIMEOUT_MS = 30_000;
const MAX_COMPLAINT = 300;
const ALREADY_THERE = /already exists/i;
const NOT_THERE = /\bno\b.{0,20}\bMCP server\b/i;

interface Program extends Pick<Client, "name" | "configFile" | "skillsDir"> {
  env: NodeJS.ProcessEnv;
  /** The options of `mcp add` and `mcp remove` that mean "for this user". */
  scope: string[];
  serversIn(config: string): unknown;
}

interface Reply {
  ok: boolean;
  output: string;
}

export function drivenByCommand(program: Program): Client {
  return {
    name: program.name,
    installed: locate(program) !== undefined,
    configFile: program.configFile,
    skillsDir: program.skillsDir,
    register: (server) => register(program, server),
    unregister: () => unregister(program),
  };
}

async function register(program: Program, server: Server): Promise<SetupOutcome> {
  const entry = await registered(program);
  if (starts(entry, server)) return "unchanged";

  const variables = Object.entries(isTable(entry?.env) ? entry.env : {});
  const kept = variables.flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  const add = (): Promise<Reply> => mcp(program, "add", [...kept, "--", server.command, ...server.args]);

  let reply = await add();
  const mustReplace = !reply.ok && ALREADY_THERE.test(reply.output);
  if (mustReplace) {
    await unregister(program);
    reply = await add();
  }
  if (!reply.ok) throw failure(program, "add", reply);
  return entry || mustReplace ? "updated" : "added";
}

async function unregister(program: Program): Promise<SetupOutcome> {
  if (!locate(program) && !(await registered(program))) return "unchanged";
  const reply = await mcp(program, "remove");
  if (NOT_THERE.test(reply.output)) return "unchanged";
  if (!reply.ok) throw failure(program, "remove", reply);
  return "removed";
}

async function registered(program: Program): Promise<Record<string, unknown> | undefined> {
  try {
    const servers = program.serversIn((await readIfPresent(program.configFile)) ?? "");
    const entry = isTable(servers) ? servers[SERVER_NAME] : undefined;
    return isTable(entry) ? entry : undefined;
  } catch {
    // The client is the judge of its own file, and will say what is wrong with it.
    return undefined;
  }
}

async function mcp(program: Program, verb: string, rest: string[] = []): Promise<Reply> {
  const file = locate(program);
  if (!file) {
    throw new VentError("not_found", `There is no ${program.name} command on PATH. Install it and run setup again.`);
  }
  const args = ["mcp", verb, ...program.scope, SERVER_NAME, ...rest];
  return new Promise((resolve) => {
    const child = execFile(file, args, { env: program.env, timeout: COMMAND_TIMEOUT_MS }, (error, stdout, stderr) => {
      const ending = error?.killed
        ? `no answer in ${COMMAND_TIMEOUT_MS / 1000} s`
        : `exit ${error?.code ?? error?.signal}`;
      resolve({ ok: !error, output: `${stderr}\n${stdout}`.trim() || ending });
    });
    child.stdin?.end();
  });
}

/** Relative entries of PATH are passed over, so that a project cannot supply the program. */
function locate({ name, env }: Program): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const dirs = (env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  return dirs.map((dir) => join(dir, file)).find((path) => existsSync(path));
}

function failure(program: Program, verb: string, reply: Reply): VentError {
  return new VentError("config", `${program.name} mcp ${verb} failed: ${clean(reply.output, MAX_COMPLAINT)}`);
}
