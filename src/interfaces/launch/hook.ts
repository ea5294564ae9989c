import { readFileSync } from "node:fs";
import { AGENTS, agentName } from "../../agents/table.ts";
import { eventToAnswer } from "../hook/event.ts";
import { print } from "../print.ts";

/** `agent-vent hook <agent>`, with the payload on stdin. Whatever goes wrong, the agent's session goes on undisturbed. */
export async function runHook(distDir: string, given = ""): Promise<void> {
  const agent = AGENTS.find(({ name, readHook }) => readHook && name === agentName(given));
  if (!agent) {
    const names = AGENTS.flatMap(({ name, readHook }) => (readHook ? name : []));
    print(2, `Error: "hook" is run by an agent, with its payload on stdin. Name one: ${names.join(", ")}.`);
    // Not 2, the usual code for bad usage: an agent takes that as an order to block the call.
    process.exitCode = 1;
    return;
  }
  try {
    const payload = JSON.parse(readFileSync(0, "utf8"));
    const event = eventToAnswer(agent, payload);
    if (!event) return;
    const { loadBundle } = await import("./load-bundle.ts");
    const { exports: hooks, isCached, saveCache } = loadBundle(distDir, "hooks", `hook-${event.kind}`);
    const answer = await new hooks.Hooks(process.env).answer(agent, payload, event);
    if (answer) print(1, answer);
    if (!isCached) saveCache();
  } catch {
    // `doctor` reports a store that cannot be read.
  }
}
