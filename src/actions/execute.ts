import type { Static, TObject } from "sinclair-typebox";
import { cacheGroupFacts } from "../advice/workarounds.ts";
import { resumeSending } from "../exchange/channels/route.ts";
import { commandPrinter, personCommandPrinter } from "../grammar/commands.ts";
import { nameOf, type Request } from "../grammar/syntax.ts";
import { validated } from "../grammar/validate.ts";
import type { Database } from "../ledger/database.ts";
import { redact } from "../membrane/redact.ts";
import { visible } from "../membrane/text.ts";
import { SOURCES, TOOL_NAME } from "../model/vocabulary.ts";
import { explainStoreError } from "../store/files.ts";
import { withoutUndefined } from "../support/collections.ts";
import { errorText, VentError } from "../support/errors.ts";
import { skippedLinesNote } from "../views/store.ts";
import { type Display, PLAIN, type Style } from "../views/style.ts";
import { type Action, assertAllowed, type Caller } from "./action.ts";

export interface ActionResult<Details extends object = object> {
  details: Details & { action: string };
  hasFailed: boolean;
  text(display?: Display): string;
}

/** Checks that the caller may make the request, and runs it. Every interface calls actions through this. */
export async function execute(request: Request<Action>, caller: Caller, db: Database): Promise<ActionResult> {
  const { action, params } = request;
  const { store } = db;
  assertAllowed(request, caller);
  const command = commandPrinter(caller.via);
  const source = SOURCES[caller.via === "cli" && caller.role !== "person" ? "agentInShell" : caller.via];
  try {
    if (!action.worksPastLimit) store.assertRoom();
  } catch (error) {
    throw explainStoreError(error, store.paths.storeDir);
  }
  let result: object;
  try {
    result = await action.run(params, { ...caller, db, command, source });
  } catch (error) {
    throw explainSandbox(error, caller);
  }
  // Someone who is about to erase a vent does not want its copy sent first.
  if (nameOf(action) !== "erase") resumeSending(store.paths.storeDir, caller);
  // If this fails, the action has still succeeded, and briefings go on using the older cache.
  if (hasApprovals(db)) await cacheGroupFacts(db).catch(() => undefined);

  const { skippedLines } = store;
  const { malformed } = store.logs.vents.contents.faults;
  const aboutStore = { storePath: store.paths.storePath, malformedLines: malformed, skippedLines };
  return {
    details: { action: nameOf(action), ...(caller.role !== "reporter" && aboutStore), ...result },
    hasFailed: action.hasFailed?.(result) ?? false,
    text(display = PLAIN) {
      const personCommand = personCommandPrinter(caller.via);
      const style: Style = {
        ...display,
        now: Date.now(),
        isForAgent: caller.role !== "person",
        command,
        personCommand,
      };
      const text = action.view(result, style);
      if (action.isVerbatim) return text;
      const hasNote = skippedLines > 0 && !action.omitsSkippedLines;
      const whole = hasNote ? `${text}\n${skippedLinesNote(skippedLines, style)}` : text;
      return display.wrap?.(whole) ?? whole;
    },
  };
}

function hasApprovals({ store }: Database): boolean {
  return store.logs.reviewEvents.contents.entries.some(({ eventType }) => eventType === "workaround_approval");
}

/** An agent's shell may be denied the store, while the MCP server, which runs outside that sandbox, is not. */
function explainSandbox(error: unknown, { via, role }: Caller): unknown {
  const cause = error instanceof VentError ? error.cause : undefined;
  const { code = "", syscall } = (cause ?? {}) as NodeJS.ErrnoException;
  // On a read-only disk, making a folder and its parents can fail with ENOENT.
  const isDenied = ["EROFS", "EACCES", "EPERM"].includes(code) || (code === "ENOENT" && syscall === "mkdir");
  if (via !== "cli" || role === "person" || !isDenied) return error;
  const mend = `Call the ${TOOL_NAME} tool instead. If there is none, ask the user to run: agent-vent setup`;
  return new VentError("storage", `This shell may not write to the store (${code}), as in a sandbox. ${mend}`);
}

/** `execute` for code that names its action, with types kept. */
export function call<Params extends TObject, Details extends object>(
  action: Action<Params, Details>,
  params: Static<Params>,
  caller: Caller,
  db: Database,
): Promise<ActionResult<Details>> {
  return execute(validated(action as Action, withoutUndefined(params)), caller, db) as Promise<ActionResult<Details>>;
}

export interface ErrorReport {
  code: string;
  message: string;
  exitCode: 1 | 2;
}

/** Any thrown value as an interface reports it. A message may quote the caller's input, so it is redacted. */
export function reportError(error: unknown): ErrorReport {
  const code = error instanceof VentError ? error.code : "unexpected";
  return { code, message: redact(visible(errorText(error))), exitCode: code === "usage" ? 2 : 1 };
}
