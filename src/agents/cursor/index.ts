import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  aliases: /^cursor/,
  markers: ["CURSOR_AGENT"],
  instructionPaths: [".cursorrules", ".cursor/rules"],
  instructions: (read) => read("AGENTS.md"),
  setup: {
    name: "cursor",
    client: async (env) => (await import("./setup.ts")).cursorClient(join(homeOf(env), ".cursor")),
  },
};
