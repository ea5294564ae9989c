import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { copilotFormat } from "./log.ts";

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  aliases: /^(?:github[-_ ])?copilot/,
  markers: ["COPILOT_CLI", "COPILOT_AGENT"],
  instructionPaths: [".github/copilot-instructions.md"],
  instructions: (read) => read("AGENTS.md"),
  logs: {
    folders: (env) => [join(env.COPILOT_HOME || join(homeOf(env), ".copilot"), "session-state")],
    format: copilotFormat,
  },
};
