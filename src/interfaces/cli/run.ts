// The `agent-vent` command: reads its arguments, runs the action and prints the result.
import manifest from "../../../package.json" with { type: "json" };
import type { Action, Caller } from "../../actions/action.ts";
import { execute, reportError } from "../../actions/execute.ts";
import { inbox } from "../../actions/look/top.ts";
import { shellSuggestions } from "../../actions/maintain/completion.ts";
import { requestFromArgv } from "../../actions/requests.ts";
import { ACTIONS } from "../../actions/table.ts";
import { agentInShell } from "../../agents/table.ts";
import { takesText, wordsOf } from "../../grammar/syntax.ts";
import { Database } from "../../ledger/database.ts";
import { projectOf } from "../../ledger/projects.ts";
import { storeDirOf } from "../../store/store.ts";
import { VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";
import { workingFolder } from "../../support/paths.ts";
import { print } from "../print.ts";
import { isInteractive, statusLine, stdoutDisplay } from "./terminal.ts";

/** Resolves to the exit code. */
export async function run(argv: readonly string[], env: NodeJS.ProcessEnv, cliPath: string): Promise<number> {
  const words = argv.filter((_, index) => !isJsonFlag(argv, index));
  const wantsJson = words.length < argv.length;
  const status = statusLine();
  try {
    if (words[0] === "--send-waiting") {
      const { runSender } = await import("../../exchange/channels/sender.ts");
      return await runSender(storeDirOf(env), env);
    }
    if (words[0] === "--complete") {
      const reader = { db: new Database(storeDirOf(env)), cwd: workingFolder(env), env };
      print(1, await shellSuggestions(ACTIONS, words[1] ?? "", reader));
      return 0;
    }
    if (words[0] === "mcp") return await serve(words, env);
    if (["--version", "-v", "version"].includes(words[0] ?? "")) {
      print(1, manifest.version);
      return 0;
    }
    const cwd = workingFolder(env);
    const caller: Caller = { via: "cli", cwd, env, cliPath, progress: status.show, ...identityOf(env, cwd) };
    const request = requestFromArgv(words);
    const db = new Database(storeDirOf(env));
    const display = await stdoutDisplay(env);
    if (request.action === inbox && caller.role === "person" && !wantsJson && isInteractive(env)) {
      const { openShellInbox } = await import("./inbox.ts");
      const draft = await openShellInbox({ ...caller, progress: undefined }, db, request.params, display);
      if (draft) print(1, draft.text(display));
      return 0;
    }
    const outcome = await execute(request, caller, db);
    status.clear();
    print(1, wantsJson ? JSON.stringify(outcome.details, null, 2) : outcome.text(display));
    return outcome.hasFailed ? 1 : 0;
  } catch (error) {
    const { message, exitCode } = reportError(error);
    status.clear();
    print(2, `Error: ${message}`);
    return exitCode;
  }
}

/** `--json` is a flag, except in the middle of free text, as in "record jest --json prints nothing". */
function isJsonFlag(argv: readonly string[], index: number): boolean {
  if (argv[index] !== "--json" || argv.slice(0, index).includes("--")) return false;
  const isPlain = (word = "--"): boolean => !/^--|[=\s]/.test(word);
  const before = argv.slice(argv[0] === "--json" ? 1 : 0, Math.max(0, index - 1));
  const isTextCommand = (action: Action): boolean =>
    wordsOf(action).every((word, at) => before[at] === word) && takesText(action);
  const isInText = isPlain(argv[index - 1]) && isPlain(argv[index + 1]) && ACTIONS.some(isTextCommand);
  return !isInText;
}

async function serve([, extra]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  if (extra !== undefined) throw new VentError("usage", `"mcp" takes no more words. It serves MCP over stdio.`);
  const { serveMcp } = await import("../mcp/server.ts");
  await serveMcp(env, manifest.version);
  return 0;
}

type Identity = Pick<Caller, "role" | "session" | "sessionFile" | "agent" | "model">;

function identityOf(env: NodeJS.ProcessEnv, cwd: string): Identity {
  const { name: agent, session, sessionFile, model } = agentInShell(env) ?? {};
  if (!agent) return { role: "person" };
  return { role: "agent", agent, session: session || dailySession(agent, cwd), sessionFile, model };
}

/** The caps on recording count by session. For an agent that names none, one day in one project counts as a session. */
function dailySession(agent: string, cwd: string): string {
  const today = new Date().toISOString().slice(0, 10);
  return `${today}-${sha256(`${agent}\n${projectOf(cwd)}`).slice(0, 8)}`;
}
