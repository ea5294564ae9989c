// The one bundle behind both entries.
export { plainToolDefinition } from "../../actions/tool-definition.ts";
export { run } from "../cli/run.ts";
export { Hooks } from "../hook/hooks.ts";
export { handlersFor } from "../pi/handlers.ts";
