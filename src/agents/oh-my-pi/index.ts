import { join } from "node:path";
import { homeOf } from "../../support/paths.ts";
import type { Agent } from "../agent.ts";
import { piFormat } from "../pi/log.ts";

/** A fork of Pi that keeps Pi's log format. */
export const ohMyPi: Agent = {
  name: "oh-my-pi",
  title: "oh-my-pi",
  aliases: /^(?:omp|oh-my-pi)/,
  markers: ["OMPCODE"],
  logs: { folders: (env) => [join(homeOf(env), ".omp", "agent", "sessions")], format: piFormat },
};
