import { fstatSync } from "node:fs";
import manifest from "../../../package.json" with { type: "json" };
import type { Action, Caller } from "../../actions/action.ts";
import { execute, reportError } from "../../actions/execute.ts";
import { inbox } from "../../actions/look/top.ts";
import { shellSuggestions } from "../../actions/maintain/completion.ts";
import { requestFromArgv } from "../../actions/requests.ts";
import { ACTIONS } from "../../actions/table.ts";
import { agentInShell } from "../../agents/table.ts";
import { wordsOf } from "../../grammar/syntax.ts";
import { Database } from "../../ledger/database.ts";
import { projectOf } from "../../ledger/projects.ts";
import { storeDirOf } from "../../store/store.ts";
import { VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";
import { workingFolder } from "../../support/paths.ts";
import { type Display, displayOf } from "../../views/style.ts";
import { print } from "../print.ts";

/** Resolves to the exit code. */
export async function run(argv: readonly string[], env: NodeJS.ProcessEnv, cliPath: string): Promise<number> {
  const words = argv.filter((_, index) => !isJsonFlag(argv, index));
  const wantsJson = words.length < argv.length;
  const status = statusLine();
  try {
    if (words[0] === "--send-waiting") {
      return await (await import("../../exchange/channels/sender.ts")).runSender(storeDirOf(env), env);
    }
    if (words[0] === "--complete") {
      print(1, await shellSuggestions(ACTIONS, words[1] ?? "", new Database(storeDirOf(env))));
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
    const isInteractive = display.isScreen && !wantsJson && env.TERM !== "dumb" && caller.role === "person";
    if (request.action === inbox && isInteractive && process.stdin.isTTY) {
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

type Identity = Pick<Caller, "role" | "session" | "sessionFile" | "agent" | "model">;

function identityOf(env: NodeJS.ProcessEnv, cwd: string): Identity {
  const { name: agent, session: named, sessionFile, model } = agentInShell(env) ?? {};
  if (!agent) return { role: "person" };
  return {
    role: "agent",
    agent,
    // Caps need a session. Where the agent names none, its day in this project stands for one.
    session: named || `${new Date().toISOString().slice(0, 10)}-${sha256(`${agent}\n${projectOf(cwd)}`).slice(0, 8)}`,
    sessionFile,
    model,
  };
}

async function stdoutDisplay(env: NodeJS.ProcessEnv): Promise<Display> {
  const display = displayOf(terminalAt(1)?.columns, env);
  return display.isScreen ? (await import("../../views/layout.ts")).wrapping(display) : display;
}

const ERASE_LINE = "\r\x1b[2K";

/** Touching `process.stdout` loads the stream modules, so that is left until it may be a terminal. */
function terminalAt(fd: 1 | 2): NodeJS.WriteStream | undefined {
  if (!fstatSync(fd).isCharacterDevice()) return undefined;
  const stream = fd === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

/** One line of progress on stderr, shown only on a terminal. */
function statusLine(): { show(status: string): void; clear(): void } {
  let shown = "";
  const show = (status: string): void => {
    if (status !== shown) terminalAt(2)?.write(ERASE_LINE + status);
    shown = status;
  };
  return { show, clear: () => show("") };
}
