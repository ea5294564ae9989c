import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { call } from "../actions/execute.ts";
import { top } from "../actions/top.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { counted } from "../views/words.ts";
import { type Host, personIn } from "./host.ts";

const STATUS_KEY = "agent_vent";

/** A footer line while something has regressed or a new candidate incident waits, and nothing otherwise. */
export async function showStatus(ctx: ExtensionContext, host: Host, keeper: Keeper): Promise<void> {
  const { regressedCount, waitingCount } = (await call(top, { limit: 1 }, personIn(ctx, host), keeper)).details;
  const news = [
    regressedCount > 0 && `${regressedCount} regressed`,
    waitingCount > 0 && counted(waitingCount, "candidate incident"),
  ];
  const text = news.filter(Boolean).join(", ");
  ctx.ui.setStatus(STATUS_KEY, text ? ctx.ui.theme.fg("muted", `/agent_vent: ${text}`) : undefined);
}
