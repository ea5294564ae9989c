import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Host } from "../pi/host.ts";
import { loadCore } from "./load-core.ts";

const { core, isCached, saveCache } = loadCore(import.meta.dirname, "pi");

export function register(pi: ExtensionAPI, modules: Pick<Host, "agent" | "tui">): Promise<void> {
  let isWorthSaving = !isCached;
  pi.on("session_shutdown", () => (isWorthSaving ? saveCache() : undefined));
  const onUse = (): void => {
    isWorthSaving = true;
  };
  return core.register(pi, { ...modules, cliPath: `${import.meta.dirname}/cli.cjs` }, onUse);
}
