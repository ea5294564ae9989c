import type { Agent } from "../agent.ts";

export const opencode: Agent = {
  name: "opencode",
  title: "opencode",
  aliases: /^opencode/,
  markers: ["OPENCODE"],
  instructions: (read) => read("AGENTS.md") ?? read("CLAUDE.md"),
};
