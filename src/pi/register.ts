import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Keeper } from "../recurrence/keeper.ts";
import { storeDirOf } from "../store/paths.ts";
import { obtain } from "../support/collections.ts";
import { registerCommand } from "./command.ts";
import { watchFailures } from "./failure-hooks.ts";
import type { Host } from "./host.ts";
import { keepStatus } from "./status.ts";
import { registerTool } from "./tool.ts";

/** Outlives `/reload` and `/new`, which is safe: a keeper holds nothing that is not on disk. */
const keepers = new Map<string, Keeper>();

export async function register(pi: ExtensionAPI, host: Host): Promise<void> {
  const keeper = obtain(keepers, storeDirOf(process.env), (storeDir) => new Keeper(storeDir));
  const refreshStatus = keepStatus(pi, host, keeper);
  const signaturesFor = watchFailures(pi, keeper.store.paths.storeDir);
  registerCommand(pi, host, keeper, refreshStatus);
  await registerTool(pi, host, keeper, { signaturesFor, refreshStatus });
}
