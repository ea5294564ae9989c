import type { ExtensionAPI, ToolDefinition as PiTool } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../actions/action.ts";
import { execute } from "../actions/execute.ts";
import { failureOf } from "../actions/failure.ts";
import { requestFromTool } from "../actions/requests.ts";
import { projectExamples, TOOL_NAME, type ToolDefinition, toolDefinition } from "../actions/tool-definition.ts";
import { toolInputOf } from "../grammar/tool-input.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { type AfterCall, agentIn, type Host, isReallyTrusted } from "./host.ts";
import { toolRenderers } from "./tool-rendering.ts";

const AGENT = { door: "tool", role: "agent", env: process.env } as const;

interface Session {
  signaturesFor: Caller["signaturesFor"];
  afterCall: AfterCall;
}

export async function registerTool(pi: ExtensionAPI, host: Host, keeper: Keeper, session: Session): Promise<void> {
  const { storeDir } = keeper.store.paths;
  const offer = async (examples?: string): Promise<void> =>
    pi.registerTool(piTool(await toolDefinition(AGENT, storeDir, examples), host, keeper, session));
  await offer();
  // Whether the project is trusted is known only once a session starts.
  pi.on("session_start", async (_, ctx) => {
    const examples = projectExamples(ctx.cwd);
    if (examples && isReallyTrusted(ctx, host)) await offer(examples);
  });
}

function piTool({ description, parameters }: ToolDefinition, host: Host, keeper: Keeper, session: Session): PiTool {
  return {
    name: TOOL_NAME,
    label: "Vent",
    description,
    parameters,
    promptSnippet: "Log recurring friction for the user to review",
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
