import manifest from "../../package.json" with { type: "json" };
import type { Action, Caller } from "../actions/action.ts";
import { execute } from "../actions/execute.ts";
import { failureOf } from "../actions/failure.ts";
import { requestFromArgv } from "../actions/requests.ts";
import { ACTIONS } from "../actions/table.ts";
import { wordsOf } from "../grammar/syntax.ts";
import { Keeper } from "../recurrence/keeper.ts";
import { storeDirOf } from "../store/paths.ts";
import { VentError } from "../support/errors.ts";
import { print } from "../support/print.ts";
import { lookOf } from "../views/style.ts";
import { identityOf } from "./identity.ts";
import { statusLine, terminalAt } from "./terminal.ts";

/** Resolves to the exit code. */
export async function run(argv: readonly string[], env: NodeJS.ProcessEnv, cliPath: string): Promise<number> {
  const words = argv.filter((_, index) => !isJsonFlag(argv, index));
  const wantsJson = words.length < argv.length;
  const status = statusLine();
  try {
    if (words[0] === "mcp") return await serve(words, env);
    if (words[0] === "--version") {
      print(1, manifest.version);
      return 0;
    }
    const cwd = process.cwd();
    const caller: Caller = { door: "cli", cwd, env, cliPath, progress: status.show, ...identityOf(env, cwd) };
    const outcome = await execute(requestFromArgv(words), caller, new Keeper(storeDirOf(env)));
    status.clear();
    const look = lookOf(terminalAt(1)?.columns, env);
    print(1, wantsJson ? JSON.stringify(outcome.details, null, 2) : outcome.text(look));
    return outcome.hasFailed ? 1 : 0;
  } catch (error) {
    const { message, exitCode } = failureOf(error);
    status.clear();
    print(2, `Error: ${message}`);
    return exitCode;
  }
}

/** Between two plain words of a command that takes text, as in "record jest --json prints nothing", it is text. */
function isJsonFlag(argv: readonly string[], index: number): boolean {
  if (argv[index] !== "--json" || argv.slice(0, index).includes("--")) return false;
  const isPlain = (word = "--"): boolean => !/^--|[=\s]/.test(word);
  const before = argv.slice(argv[0] === "--json" ? 1 : 0, Math.max(0, index - 1));
  const takesText = (action: Action): boolean =>
    action.usage.includes("…") && wordsOf(action).every((word, at) => before[at] === word);
  return !(isPlain(argv[index - 1]) && isPlain(argv[index + 1]) && ACTIONS.some(takesText));
}

async function serve([, extra]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  if (extra !== undefined) throw new VentError("usage", `"mcp" takes no more words. It serves MCP over stdio.`);
  await (await import("../mcp/server.ts")).serveMcp(env, manifest.version);
  return 0;
}
