import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  aliases: /^cursor/,
  markers: ["CURSOR_AGENT"],
  client: async (env) => (await import("./setup.ts")).cursorClient(homeOf(env)),
};
