// The part of the extension that is loaded on first use, and not when Pi starts.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import { call } from "../../actions/execute.ts";
import { top } from "../../actions/look/top.ts";
import { projectExamples, type ToolDefinition, toolDefinition } from "../../actions/tool-definition.ts";
import { resumeSending } from "../../exchange/channels/route.ts";
import { Database } from "../../ledger/database.ts";
import { storeDirOf } from "../../store/store.ts";
import { getOrCreate } from "../../support/collections.ts";
import { counted } from "../../views/format.ts";
import { PiAdvice } from "./advice.ts";
import { type SlashCommand, slashCommand } from "./command.ts";
import { type AfterCall, type Host, isReallyTrusted, personIn } from "./host.ts";
import { AGENT, type ToolHandlers, toolHandlers } from "./tool.ts";

/** The handlers of one Pi session. */
export interface Handlers {
  tool: ToolHandlers;
  command: SlashCommand;
  /** The tool with this user's channels and examples, and this project's if it is trusted. */
  describeTool(ctx: ExtensionContext): Promise<ToolDefinition>;
  advice: PiAdvice;
  /** `readsLogs` brings the verdicts up to date first. */
  showStatus(ctx: ExtensionContext, readsLogs: boolean): Promise<void>;
}

/** Outlives `/reload` and `/new`, which is safe: a database holds nothing that is not on disk. */
const databases = new Map<string, Database>();

export function handlersFor(pi: ExtensionAPI, host: Host, afterCall: AfterCall): Handlers {
  const storeDir = storeDirOf(process.env);
  resumeSending(storeDir, { env: process.env, cliPath: host.cliPath });
  const db = getOrCreate(databases, storeDir, () => new Database(storeDir));
  const advice = new PiAdvice(pi, storeDir);
  return {
    tool: toolHandlers(host, db, { signaturesFor: (text, tool) => advice.recent.about(text, tool), afterCall }),
    command: slashCommand(pi, host, db, afterCall),
    describeTool(ctx) {
      const examples = projectExamples(ctx.cwd);
      return toolDefinition(AGENT, storeDir, examples && isReallyTrusted(ctx, host) ? examples : undefined);
    },
    advice,
    showStatus: (ctx, readsLogs) =>
      showStatus(ctx, { ...personIn(ctx, host), knownFindings: readsLogs ? undefined : [] }, db),
  };
}

const STATUS_KEY = "agent_vent";

/** A footer line while something has regressed or a new candidate incident waits, and nothing otherwise. */
async function showStatus(ctx: ExtensionContext, person: Caller, db: Database): Promise<void> {
  const { regressedCount, waitingCount } = (await call(top, { limit: 1 }, person, db)).details;
  const alerts = [
    regressedCount > 0 && `${regressedCount} regressed`,
    waitingCount > 0 && counted(waitingCount, "candidate incident"),
  ];
  const text = alerts.filter(Boolean).join(", ");
  ctx.ui.setStatus(STATUS_KEY, text ? ctx.ui.theme.fg("muted", `/agent_vent: ${text}`) : undefined);
}
