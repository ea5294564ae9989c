import type { Agent } from "../agent.ts";

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  aliases: /^(?:github[-_ ])?copilot/,
  markers: ["COPILOT_CLI", "COPILOT_AGENT"],
  instructions: (read) => read("AGENTS.md"),
};
