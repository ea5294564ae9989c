// What Pi must know when it starts. All the rest is loaded on first need, so this file imports almost nothing.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ToolDefinition } from "../../actions/tool-definition.ts";
import type { Handlers } from "./handlers.ts";
import { type AfterCall, ENTRY_TYPE, type Host, MARGIN, modeOf } from "./host.ts";

/** The first status line waits this long, so that it does not delay Pi's first screen. */
const STATUS_DELAY_MS = 800;

export interface Loader {
  /** The tool for a user with no channels or examples, which is known when the package is built. */
  plainTool: ToolDefinition;
  load(afterCall: AfterCall): Handlers;
  onUse(): void;
}

export function register(pi: ExtensionAPI, { tui }: Host, { plainTool, load, onUse }: Loader): void {
  let loaded: Handlers | undefined;
  let offered = "";
  let isDescribed = false;
  let statusTimer: NodeJS.Timeout | undefined;

  function handlers(): Handlers {
    loaded ??= load((ctx) => {
      onUse();
      scheduleStatus(ctx, false);
    });
    return loaded;
  }

  function scheduleStatus(ctx: ExtensionContext, isStart: boolean): void {
    clearTimeout(statusTimer);
    // Loading the handlers also sends the webhook copies that wait, so it is done in every mode.
    const show = async (): Promise<void> => {
      const { showStatus } = handlers();
      if (modeOf(ctx) === "tui") await showStatus(ctx, isStart);
    };
    // An error is ignored here, since the next command reports a store that cannot be read.
    statusTimer = setTimeout(() => show().catch(() => {}), isStart ? STATUS_DELAY_MS : 0).unref();
  }

  function offer(definition: ToolDefinition): void {
    if (JSON.stringify(definition) === offered) return;
    offered = JSON.stringify(definition);
    pi.registerTool({
      ...definition,
      label: "Vent",
      promptSnippet: "Log recurring friction for the user to review",
      prepareArguments: (input) => handlers().tool.prepareArguments(input) as Record<string, unknown>,
      execute: (...call) => handlers().tool.execute(...call),
      renderCall: (...call) => handlers().tool.renderCall(...call),
      renderResult: (...result) => handlers().tool.renderResult(...result),
    });
  }

  offer(plainTool);
  pi.registerCommand("agent_vent", {
    description: "Review the friction that agents recorded",
    getArgumentCompletions: (line) => handlers().command.getArgumentCompletions(line),
    handler: (line, ctx) => handlers().command.handler(line, ctx),
  });
  pi.registerEntryRenderer?.<{ text: string }>(ENTRY_TYPE, ({ data }) => new tui.Text(data?.text ?? "", MARGIN, 0));
  pi.on("session_start", (_, ctx) => {
    loaded = undefined;
    isDescribed = false;
    scheduleStatus(ctx, true);
  });
  pi.on("before_agent_start", async (_, ctx) => {
    if (!isDescribed) offer(await handlers().describeTool(ctx));
    isDescribed = true;
    return { message: await handlers().advice.briefing(ctx) };
  });
  pi.on("session_compact", (_, ctx) => handlers().advice.afterCompaction(ctx));
  pi.on("message_end", (event, ctx) => handlers().advice.onMessage(event, ctx));
  pi.on("session_shutdown", () => clearTimeout(statusTimer));
}
