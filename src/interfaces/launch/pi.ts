import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ToolDefinition } from "../../actions/tool-definition.ts";
import type { Host } from "../pi/host.ts";
import { register } from "../pi/register.ts";
import { type LoadedCore, loadCore } from "./load-core.ts";

/** Filled in by the build, from the action table. */
declare const PLAIN_TOOL: ToolDefinition;

let loaded: LoadedCore | undefined;

export function launch(pi: ExtensionAPI, modules: Pick<Host, "agent" | "tui">): void {
  const host = { ...modules, cliPath: `${import.meta.dirname}/cli.cjs` };
  let wasUsed = false;
  register(pi, host, {
    plainTool: PLAIN_TOOL,
    load(afterCall) {
      loaded ??= loadCore(import.meta.dirname, "pi");
      return loaded.core.handlersFor(pi, host, afterCall);
    },
    onUse() {
      wasUsed = true;
    },
  });
  pi.on("session_shutdown", () => (wasUsed || !loaded?.isCached ? loaded?.saveCache() : undefined));
}
