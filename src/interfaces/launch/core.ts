// The bundle behind the command line and the Pi extension.
export { plainToolDefinition } from "../../actions/tool-definition.ts";
export { run } from "../cli/run.ts";
export { handlersFor } from "../pi/handlers.ts";
