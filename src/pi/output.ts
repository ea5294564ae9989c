// A command's output in each of Pi's modes. None of these ways enters the model's context, as `sendMessage` would.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Outcome } from "../actions/execute.ts";
import type { Failure } from "../actions/failure.ts";
import { print } from "../support/print.ts";
import { PLAIN } from "../views/style.ts";
import { ENTRY_TYPE, MARGIN, modeOf, themedLook } from "./host.ts";

interface CommandOutput {
  show(outcome: Outcome, ctx: ExtensionContext): void;
  fail(failure: Failure, ctx: ExtensionContext): void;
}

export function commandOutput(pi: ExtensionAPI): CommandOutput {
  const hasEntries = typeof pi.registerEntryRenderer === "function";
  return {
    show(outcome, ctx) {
      const mode = modeOf(ctx);
      const width = (process.stdout.columns || PLAIN.width) - 2 * MARGIN;
      const text = outcome.text(mode === "tui" ? themedLook(ctx.ui.theme, width) : PLAIN);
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
