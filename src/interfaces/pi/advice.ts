// Gives Pi's agent the briefing, as a message of its own, and hints and nudges, as an extra line of a tool's result.
// Both only add to the end of the context, so the provider's prompt cache stays valid.
// Results are read at `message_end`, which fires for exactly those that the model sees, even of unknown tools.

import type {
  BeforeAgentStartEventResult,
  ExtensionAPI,
  ExtensionContext,
  MessageEndEvent,
  SessionEntry,
} from "@earendil-works/pi-coding-agent";
import { RecentFailures } from "../../advice/recent-failures.ts";
import { Adviser, type SessionMemory } from "../../advice/session.ts";
import { Workarounds } from "../../advice/workarounds.ts";
import { pi as piAgent } from "../../agents/pi/index.ts";
import { HINT_PREFIX } from "../../findings/output.ts";
import { mayHideFailure } from "../../findings/trouble-words.ts";
import { TOOL_NAME } from "../../model/vocabulary.ts";

const BRIEFING_TYPE = "agent-vent-briefing";

type Message = MessageEndEvent["message"];
type ToolResult = Extract<Message, { role: "toolResult" }>;

/** The advice of one Pi session. */
export class PiAdvice {
  readonly recent = new RecentFailures();
  private readonly pi: ExtensionAPI;
  private readonly adviser: Adviser;
  private lastReply: Extract<Message, { role: "assistant" }> | undefined;
  /** What was added to the results of the last reply's calls, which Pi may not have saved yet. */
  private justTold: string[] = [];

  constructor(pi: ExtensionAPI, storeDir: string) {
    this.pi = pi;
    this.adviser = new Adviser(new Workarounds(storeDir), process.env);
  }

  /** The message to send with a prompt, unless the context holds it already. */
  async briefing(ctx: ExtensionContext): Promise<BeforeAgentStartEventResult["message"]> {
    this.justTold = [];
    const { inContext } = this.memoryOf(ctx);
    const instructions = (): string => ctx.getSystemPrompt();
    const content = await this.adviser.briefing({ agent: piAgent.name, cwd: ctx.cwd, instructions, inContext });
    return content ? { customType: BRIEFING_TYPE, content, display: true } : undefined;
  }

  async afterCompaction(ctx: ExtensionContext): Promise<void> {
    const message = await this.briefing(ctx);
    // Only a steering message reaches the very next request, but after the last reply it would start another turn.
    const isMidTask = this.lastReply?.stopReason === "toolUse";
    if (message) this.pi.sendMessage(message, isMidTask ? { deliverAs: "steer" } : { triggerTurn: false });
  }

  onMessage(
    { message }: MessageEndEvent,
    ctx: ExtensionContext,
  ): Promise<{ message: Message } | undefined> | undefined {
    if (message.role === "assistant") {
      this.lastReply = message;
      this.justTold = [];
    }
    if (message.role !== "toolResult") return undefined;
    const output = textsOf(message).join("\n");
    if (!message.isError && !mayHideFailure(output)) return undefined;
    // Whatever goes wrong here, the user's tool result goes through as it was.
    return this.withAdvice(message, output, ctx).catch(() => undefined);
  }

  private async withAdvice(
    result: ToolResult,
    output: string,
    ctx: ExtensionContext,
  ): Promise<{ message: Message } | undefined> {
    const made = this.lastReply?.content.find((block) => block.type === "toolCall" && block.id === result.toolCallId);
    const input = made?.type === "toolCall" ? made.arguments : undefined;
    const call = { tool: result.toolName, input, output, isError: result.isError, cwd: ctx.cwd };
    const text = await this.adviser.afterCall(call, this.memoryOf(ctx), this.pi.getActiveTools().includes(TOOL_NAME));
    if (!text) return undefined;
    this.justTold.push(text);
    return { message: { ...result, content: [...result.content, { type: "text", text }] } };
  }

  /** What the agent was told is read from Pi's session, so it stays right after a reload, a resume or `/tree`. */
  private memoryOf({ sessionManager }: ExtensionContext): SessionMemory {
    const told = (entries: SessionEntry[]): string[] => [...new Set([...entries.flatMap(adviceIn), ...this.justTold])];
    return {
      noteFailure: (signature, call) => this.recent.note(signature, call),
      inContext: () => told(sessionManager.buildContextEntries?.() ?? sinceCompaction(sessionManager.getBranch())),
      everTold: () => told(sessionManager.getEntries()),
    };
  }
}

/** Pi 0.74 cannot say what compaction has left, so there all of it counts as gone. */
function sinceCompaction(branch: SessionEntry[]): SessionEntry[] {
  return branch.slice(branch.findLastIndex(({ type }) => type === "compaction") + 1);
}

/** The briefing, hints and nudges that an entry holds. */
function adviceIn(entry: SessionEntry): string[] {
  if (entry.type === "custom_message") return entry.customType === BRIEFING_TYPE ? [String(entry.content)] : [];
  if (entry.type !== "message" || entry.message.role !== "toolResult") return [];
  return textsOf(entry.message)
    .slice(1)
    .filter((text) => text.startsWith(HINT_PREFIX));
}

function textsOf({ content }: ToolResult): string[] {
  return content.flatMap((block) => (block.type === "text" ? block.text : []));
}
