import type { ExtensionAPI, ExtensionCommandContext, RegisteredCommand } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { isAllowed } from "../actions/access.ts";
import type { Caller } from "../actions/action.ts";
import { execute } from "../actions/execute.ts";
import { failureOf } from "../actions/failure.ts";
import { requestFromLine } from "../actions/requests.ts";
import { offersFrom } from "../actions/shared/offers.ts";
import { ACTIONS } from "../actions/table.ts";
import { inbox } from "../actions/top.ts";
import { forSlash } from "../grammar/commands.ts";
import { openingOf } from "../grammar/completion.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { type AfterCall, type Host, modeOf, personIn } from "./host.ts";
import { commandOutput } from "./output.ts";

const PROGRESS_KEY = "agent_vent_progress";

export type SlashCommand = Required<Pick<RegisteredCommand, "handler" | "getArgumentCompletions">>;

export function slashCommand(pi: ExtensionAPI, host: Host, keeper: Keeper, afterCall: AfterCall): SlashCommand {
  const output = commandOutput(pi);
  return {
    getArgumentCompletions: (line) => complete(line, keeper),
    async handler(line, ctx) {
      try {
        const isTui = modeOf(ctx) === "tui";
        const request = requestFromLine(line, isTui ? "inbox" : "summary");
        const person = personIn(ctx, host);
        if (request.action === inbox && isTui) {
          const { openInbox } = await import("./inbox/open.ts");
          const draft = await openInbox(ctx, host, person, keeper, request.params);
          if (draft) output.show(draft, ctx);
        } else {
          output.show(await withProgress(ctx, host, (watch) => execute(request, { ...person, ...watch }, keeper)), ctx);
        }
        afterCall(ctx);
      } catch (error) {
        output.fail(failureOf(error), ctx);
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

async function complete(line: string, keeper: Keeper): Promise<AutocompleteItem[] | null> {
  const actions = ACTIONS.filter((action) => isAllowed(action, { role: "person", door: "slash" }));
  const { head, partial, suggestions, offers } = openingOf(actions, line);
  // A store that cannot be read offers nothing; running the command will say why.
  const stored = offers ? await keeper.read((ledger) => offersFrom(ledger, offers, partial)).catch(() => []) : [];
  const found = [...suggestions.filter(({ word }) => word.startsWith(partial)), ...stored];
  // An open list swallows Enter, so a word that is already whole gets none.
  if (found.length === 0 || found.some(({ word }) => word === partial)) return null;
  return found.map(({ word, description }) => ({ value: head + forSlash(word), label: word, description }));
}
