import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ToolDefinition } from "../../actions/tool-definition.ts";
import type { Host } from "../pi/host.ts";
import { register } from "../pi/register.ts";
import { type LoadedBundle, loadBundle } from "./load-bundle.ts";

/** Filled in by the build, from the action table. */
declare const PLAIN_TOOL: ToolDefinition;

let loaded: LoadedBundle<"core"> | undefined;

export function launch(pi: ExtensionAPI, modules: Pick<Host, "agent" | "tui">): void {
  const host = { ...modules, cliPath: `${import.meta.dirname}/cli.cjs` };
  let wasUsed = false;
  register(pi, host, {
    plainTool: PLAIN_TOOL,
    load(afterCall) {
      loaded ??= loadBundle(import.meta.dirname, "core", "pi");
      return loaded.exports.handlersFor(pi, host, afterCall);
    },
    onUse() {
      wasUsed = true;
    },
  });
  pi.on("session_shutdown", () => {
    if (wasUsed || !loaded?.isCached) loaded?.saveCache();
  });
}
