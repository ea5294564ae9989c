import type { Agent } from "../agent.ts";

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  aliases: /^gemini/,
  markers: ["GEMINI_CLI"],
};
