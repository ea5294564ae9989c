import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { projectExamples, type ToolDefinition, toolDefinition } from "../actions/tool-definition.ts";
import { Keeper } from "../recurrence/keeper.ts";
import { storeDirOf } from "../store/paths.ts";
import { obtain } from "../support/collections.ts";
import { type SlashCommand, slashCommand } from "./command.ts";
import { type FailureWatch, watchFailures } from "./failure-hooks.ts";
import { type AfterCall, type Host, isReallyTrusted } from "./host.ts";
import { showStatus } from "./status.ts";
import { AGENT, type ToolHandlers, toolHandlers } from "./tool.ts";

/** All that we do in one session of Pi. */
export interface Handlers {
  tool: ToolHandlers;
  command: SlashCommand;
  /** The tool with this user's channels and examples, and this project's if it is trusted. */
  describeTool(ctx: ExtensionContext): Promise<ToolDefinition>;
  onMessage: FailureWatch["onMessage"];
  showStatus(ctx: ExtensionContext): Promise<void>;
}

/** Outlives `/reload` and `/new`, which is safe: a keeper holds nothing that is not on disk. */
const keepers = new Map<string, Keeper>();

export function handlersFor(pi: ExtensionAPI, host: Host, afterCall: AfterCall): Handlers {
  const storeDir = storeDirOf(process.env);
  const keeper = obtain(keepers, storeDir, () => new Keeper(storeDir));
  const { onMessage, signaturesFor } = watchFailures(pi, storeDir);
  return {
    tool: toolHandlers(host, keeper, { signaturesFor, afterCall }),
    command: slashCommand(pi, host, keeper, afterCall),
    describeTool(ctx) {
      const examples = projectExamples(ctx.cwd);
      return toolDefinition(AGENT, storeDir, examples && isReallyTrusted(ctx, host) ? examples : undefined);
    },
    onMessage,
    showStatus: (ctx) => showStatus(ctx, host, keeper),
  };
}
