// The first look at a hook's payload. Most calls succeed, and for them a hook process loads nothing more than this.
import type { Agent } from "../../agents/agent.ts";
import type { HookEvent, HookPayload } from "../../agents/hook-format.ts";
import { mayHideFailure } from "../../findings/trouble-words.ts";

/** Undefined when there can be nothing to say or to remember. */
export function eventToAnswer(agent: Agent, payload: HookPayload): HookEvent | undefined {
  const event = agent.readHook?.(payload as never);
  if (event?.kind !== "results") return event;
  const results = event.results.filter(({ isError, output }) => isError || mayHideFailure(output));
  return results.length > 0 ? { ...event, results } : undefined;
}
