import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { call } from "../actions/execute.ts";
import { top } from "../actions/top.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { counted } from "../views/words.ts";
import { type AfterCall, type Host, modeOf, personIn } from "./host.ts";

const STATUS_KEY = "agent_vent";
/** Pi has drawn its first screen by then, so reading the store does not slow its start. */
const START_DELAY_MS = 800;

/** A footer line while something has regressed or a new candidate incident waits, and nothing otherwise. */
export function keepStatus(pi: ExtensionAPI, host: Host, keeper: Keeper): AfterCall {
  let timer: NodeJS.Timeout | undefined;
  const update = async (ctx: ExtensionContext): Promise<void> => {
    const { regressedCount, waitingCount } = (await call(top, { limit: 1 }, personIn(ctx, host), keeper)).details;
    const news = [
      regressedCount > 0 && `${regressedCount} regressed`,
      waitingCount > 0 && counted(waitingCount, "candidate incident"),
    ];
    const text = news.filter(Boolean).join(", ");
    ctx.ui.setStatus(STATUS_KEY, text ? ctx.ui.theme.fg("muted", `/agent_vent: ${text}`) : undefined);
  };
  const schedule = (ctx: ExtensionContext, delay = 0): void => {
    if (modeOf(ctx) !== "tui") return;
    clearTimeout(timer);
    // A store that cannot be read is reported by the next command. The footer stays quiet.
    timer = setTimeout(() => update(ctx).catch(() => {}), delay).unref();
  };
  pi.on("session_start", (_, ctx) => schedule(ctx, START_DELAY_MS));
  pi.on("session_shutdown", () => clearTimeout(timer));
  return schedule;
}
