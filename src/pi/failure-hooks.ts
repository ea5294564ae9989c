// Nudges and hints: one line added to a failed tool result. They use `message_end`, which sees every failure that the
// model sees (unknown tools and invalid calls too) and none from inside a script.
import type { ExtensionAPI, ExtensionContext, MessageEndEvent } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../actions/action.ts";
import { TOOL_NAME } from "../actions/tool-definition.ts";
import { RecentFailures } from "../failures/recent-failures.ts";
import { type FailedCall, HINT_PREFIX, signatureOf } from "../failures/signature.ts";
import { Workarounds } from "../recurrence/workarounds.ts";

type Message = MessageEndEvent["message"];

const FAILURES_BEFORE_NUDGE = 3;
const NUDGES_PER_SESSION = 2;
const NUDGE = `${HINT_PREFIX} This keeps failing. If it is a real obstacle, record it with ${TOOL_NAME} after the task:`;
const HINT = `${HINT_PREFIX} The user approved a workaround for this failure:`;

export interface FailureWatch {
  onMessage(event: MessageEndEvent, ctx: ExtensionContext): Promise<{ message: Message } | undefined> | undefined;
  signaturesFor: Caller["signaturesFor"];
}

/** For one session. */
export function watchFailures(pi: ExtensionAPI, storeDir: string): FailureWatch {
  const workarounds = new Workarounds(storeDir);
  const recent = new RecentFailures();
  let said: Set<string> | undefined;
  let lastReply: Extract<Message, { role: "assistant" }> | undefined;

  async function lineFor(call: FailedCall, ctx: ExtensionContext): Promise<string | undefined> {
    const signature = signatureOf(call);
    if (!signature) return undefined;
    const times = recent.note(signature, call);
    said ??= linesSaidIn(ctx);
    const approval = isOn("PI_AGENT_VENT_HINTS") && (await workarounds.find(signature, ctx.cwd).catch(() => undefined));
    const mayNudge =
      times >= FAILURES_BEFORE_NUDGE &&
      isOn("PI_AGENT_VENT_NUDGES") &&
      pi.getActiveTools().includes(TOOL_NAME) &&
      [...said].filter((line) => line.startsWith(NUDGE)).length < NUDGES_PER_SESSION;
    const line = [approval && `${HINT} ${approval.text}`, mayNudge && `${NUDGE} ${signature}`].find(
      (each) => each && !said?.has(each),
    );
    if (line) said.add(line);
    return line || undefined;
  }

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
  return { onMessage, signaturesFor: (text, tool) => recent.about(text, tool) };
}

function isOn(setting: string): boolean {
  return !/^(0|off|false|no)$/i.test(process.env[setting]?.trim() ?? "");
}

/** Read from the session itself, so that "once a session" holds across `/reload` and resuming. */
function linesSaidIn({ sessionManager }: ExtensionContext): Set<string> {
  const texts = sessionManager
    .getEntries()
    .flatMap((entry) => (entry.type === "message" ? textsOf(entry.message).slice(1) : []));
  return new Set(texts.filter((text) => text.startsWith(HINT_PREFIX)));
}

function textsOf(message: Message): string[] {
  return message.role === "toolResult"
    ? message.content.flatMap((block) => (block.type === "text" ? block.text : []))
    : [];
}
