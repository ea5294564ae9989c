import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Keeper } from "../recurrence/keeper.ts";
import { storeDirOf } from "../store/paths.ts";
import { obtain } from "../support/collections.ts";
import { registerCommand } from "./command.ts";
import { watchFailures } from "./failure-hooks.ts";
import type { AfterCall, Host } from "./host.ts";
import { keepStatus } from "./status.ts";
import { registerTool } from "./tool.ts";

/** Outlives `/reload` and `/new`, which is safe: a keeper holds nothing that is not on disk. */
const keepers = new Map<string, Keeper>();

/** `onUse` is told of each call of the tool or the command. */
export async function register(pi: ExtensionAPI, host: Host, onUse: () => void): Promise<void> {
  const keeper = obtain(keepers, storeDirOf(process.env), (storeDir) => new Keeper(storeDir));
  const refreshStatus = keepStatus(pi, host, keeper);
  const afterCall: AfterCall = (ctx) => {
    onUse();
    refreshStatus(ctx);
  };
  const signaturesFor = watchFailures(pi, keeper.store.paths.storeDir);
  registerCommand(pi, host, keeper, afterCall);
  await registerTool(pi, host, keeper, { signaturesFor, afterCall });
}
