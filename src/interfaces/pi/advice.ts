// Nudges and hints: one line added to a failed tool result. They use `message_end`, which sees every failure that the
// model sees (unknown tools and invalid calls too) and none from inside a script.

import type { ExtensionAPI, ExtensionContext, MessageEndEvent } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import { SessionAdvice } from "../../advice/session.ts";
import { Workarounds } from "../../advice/workarounds.ts";
import type { FailedCall } from "../../findings/signature.ts";
import { TOOL_NAME } from "../../model/vocabulary.ts";

type Message = MessageEndEvent["message"];

export interface FailureWatch {
  onMessage(event: MessageEndEvent, ctx: ExtensionContext): Promise<{ message: Message } | undefined> | undefined;
  signaturesFor: Caller["signaturesFor"];
}

/** For one session. */
export function watchFailures(pi: ExtensionAPI, storeDir: string): FailureWatch {
  const advice = new SessionAdvice(new Workarounds(storeDir), process.env);
  let lastReply: Extract<Message, { role: "assistant" }> | undefined;

  const lineFor = (call: FailedCall, { cwd, sessionManager }: ExtensionContext): Promise<string | undefined> =>
    advice.afterFailure(call, {
      cwd,
      canRecord: pi.getActiveTools().includes(TOOL_NAME),
      toldEarlier: () =>
        sessionManager
          .getEntries()
          .flatMap((entry) => (entry.type === "message" ? textsOf(entry.message).slice(1) : [])),
    });

  const onMessage: FailureWatch["onMessage"] = ({ message }, ctx) => {
    if (message.role === "assistant") lastReply = message;
    if (message.role !== "toolResult" || !message.isError) return undefined;
    const made = lastReply?.content.find((block) => block.type === "toolCall" && block.id === message.toolCallId);
    const input = made?.type === "toolCall" ? made.arguments : undefined;
    return lineFor({ tool: message.toolName, input, output: textsOf(message).join("\n") }, ctx).then(
      (text) => (text ? { message: { ...message, content: [...message.content, { type: "text", text }] } } : undefined),
      // Whatever went wrong here, the user's tool result goes through as it was.
      () => undefined,
    );
  };
  return { onMessage, signaturesFor: (text, tool) => advice.recent.about(text, tool) };
}

function textsOf(message: Message): string[] {
  return message.role === "toolResult"
    ? message.content.flatMap((block) => (block.type === "text" ? block.text : []))
    : [];
}
