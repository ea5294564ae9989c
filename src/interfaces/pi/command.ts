// The `/agent_vent` command.
import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  RegisteredCommand,
} from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { type Caller, isAllowed } from "../../actions/action.ts";
import { type ActionResult, type ErrorReport, execute, reportError } from "../../actions/execute.ts";
import { inbox } from "../../actions/look/top.ts";
import { requestFromLine } from "../../actions/requests.ts";
import { suggestionsFor } from "../../actions/suggestions.ts";
import { ACTIONS } from "../../actions/table.ts";
import { forSlash } from "../../grammar/commands.ts";
import type { Database } from "../../ledger/database.ts";
import { type Display, PLAIN } from "../../views/style.ts";
import { print } from "../print.ts";
import { type AfterCall, ENTRY_TYPE, type Host, MARGIN, modeOf, personIn, themedDisplay } from "./host.ts";

const PROGRESS_KEY = "agent_vent_progress";

export type SlashCommand = Required<Pick<RegisteredCommand, "handler" | "getArgumentCompletions">>;

export function slashCommand(pi: ExtensionAPI, host: Host, db: Database, afterCall: AfterCall): SlashCommand {
  const output = commandOutput(pi);
  return {
    getArgumentCompletions: (line) => complete(line, db),
    async handler(line, ctx) {
      try {
        const isTui = modeOf(ctx) === "tui";
        const request = requestFromLine(line, isTui ? "inbox" : "summary");
        const person = personIn(ctx, host);
        if (request.action === inbox && isTui) {
          const { openInbox } = await import("./inbox.ts");
          const draft = await openInbox(ctx, host, person, db, request.params);
          if (draft) await output.show(draft, ctx);
        } else {
          const outcome = await withProgress(ctx, host, (watch) => execute(request, { ...person, ...watch }, db));
          await output.show(outcome, ctx);
        }
        afterCall(ctx);
      } catch (error) {
        output.fail(reportError(error), ctx);
      }
    },
  };
}

/** Shows a long action's progress in the footer, and lets Escape cancel it. */
async function withProgress<T>(
  ctx: ExtensionCommandContext,
  { tui }: Host,
  work: (watch: Pick<Caller, "signal" | "progress">) => Promise<T>,
): Promise<T> {
  const cancel = new AbortController();
  let shown: string | undefined;
  let stopListening: (() => void) | undefined;
  const progress = (status: string): void => {
    stopListening ??= ctx.ui.onTerminalInput((data) => {
      if (!tui.matchesKey(data, "escape")) return undefined;
      cancel.abort();
      return { consume: true };
    });
    if (status !== shown) ctx.ui.setStatus(PROGRESS_KEY, `${status} (Esc cancels)`);
    shown = status;
  };
  try {
    return await work({ signal: cancel.signal, progress });
  } finally {
    stopListening?.();
    if (shown) ctx.ui.setStatus(PROGRESS_KEY, undefined);
  }
}

async function complete(line: string, db: Database): Promise<AutocompleteItem[] | null> {
  const actions = ACTIONS.filter((action) => isAllowed(action, { role: "person", via: "slash" }));
  const { head, partial, found } = await suggestionsFor(actions, line, { db, cwd: process.cwd(), env: process.env });
  // An open list swallows Enter, so a word that is already whole gets none.
  if (found.length === 0 || found.some(({ word }) => word === partial)) return null;
  return found.map(({ word, description }) => ({ value: head + forSlash(word), label: word, description }));
}

async function tuiDisplay(ctx: ExtensionContext): Promise<Display> {
  const { wrapping } = await import("../../views/layout.ts");
  return wrapping(themedDisplay(ctx.ui.theme, (process.stdout.columns || PLAIN.width) - 2 * MARGIN));
}

/** Shows a command's output in each of Pi's modes, and keeps it out of the model's context. */
interface CommandOutput {
  show(outcome: ActionResult, ctx: ExtensionContext): Promise<void>;
  fail(failure: ErrorReport, ctx: ExtensionContext): void;
}

function commandOutput(pi: ExtensionAPI): CommandOutput {
  const hasEntries = typeof pi.registerEntryRenderer === "function";
  return {
    async show(outcome, ctx) {
      const mode = modeOf(ctx);
      const text = outcome.text(mode === "tui" ? await tuiDisplay(ctx) : PLAIN);
      if (mode === "print") print(1, text);
      else if (mode === "json" && hasEntries) pi.appendEntry(ENTRY_TYPE, { text, details: outcome.details });
      else if (mode === "json") print(2, text);
      else if (mode === "tui" && hasEntries) pi.appendEntry(ENTRY_TYPE, { text });
      else ctx.ui.notify(text, "info");
      if (outcome.hasFailed && !ctx.hasUI) process.exitCode = 1;
    },
    fail({ message, exitCode }, ctx) {
      if (ctx.hasUI) return ctx.ui.notify(message, "error");
      if (modeOf(ctx) === "json" && hasEntries) pi.appendEntry(ENTRY_TYPE, { text: message, isError: true });
      print(2, `Error: ${message}`);
      process.exitCode = exitCode;
    },
  };
}
