import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../actions/action.ts";
import { execute } from "../actions/execute.ts";
import { failureOf } from "../actions/failure.ts";
import { requestFromTool } from "../actions/requests.ts";
import { toolInputOf } from "../grammar/tool-input.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { type AfterCall, agentIn, type Host } from "./host.ts";
import { toolRenderers } from "./tool-rendering.ts";

export const AGENT = { door: "tool", role: "agent", env: process.env } as const;

export type ToolHandlers = Required<
  Pick<ToolDefinition, "prepareArguments" | "execute" | "renderCall" | "renderResult">
>;

interface Session {
  signaturesFor: Caller["signaturesFor"];
  afterCall: AfterCall;
}

export function toolHandlers(host: Host, keeper: Keeper, session: Session): ToolHandlers {
  return {
    // Pi validates next, and knows neither our aliases nor how to name a mend, so it is given a call already read.
    prepareArguments(input) {
      try {
        return toolInputOf(requestFromTool(input, AGENT));
      } catch (error) {
        throw new Error(failureOf(error).message);
      }
    },
    async execute(_id, input, signal, onUpdate, ctx) {
      const progress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: {} });
      try {
        const caller = { ...agentIn(ctx), signal, progress, signaturesFor: session.signaturesFor };
        const outcome = await execute(requestFromTool(input, AGENT), caller, keeper);
        session.afterCall(ctx);
        return { content: [{ type: "text", text: outcome.text() }], details: outcome.details };
      } catch (error) {
        throw new Error(failureOf(error).message);
      }
    },
    ...toolRenderers(host),
  };
}
