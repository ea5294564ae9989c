// What an agent is told during a session. Every agent's interface asks this one policy.

import { HINT_PREFIX } from "../findings/output.ts";
import { type FinishedCall, readFailure } from "../findings/signature.ts";
import { TOOL_NAME } from "../model/vocabulary.ts";
import { briefingText, hasListLine, planBriefing } from "./briefing.ts";
import type { Workarounds } from "./workarounds.ts";

const FAILURES_BEFORE_NUDGE = 3;
const NUDGES_PER_SESSION = 2;
const NUDGE = `${HINT_PREFIX} This keeps failing. If it is a real obstacle, record it with ${TOOL_NAME} after the task:`;
const HINT = `${HINT_PREFIX} The user approved a workaround for this failure:`;

/** What an interface knows of one live session. */
export interface SessionMemory {
  /** Returns how many times this signature has now failed. */
  noteFailure(signature: string, call: FinishedCall): number;
  /** Our texts that the model can still see. */
  inContext(): string[];
  /** All of our texts in this session, with those that were compacted away. */
  everTold(): string[];
}

export type AdviceKind = "BRIEFING" | "HINTS" | "NUDGES";

export function isSwitchedOn(kind: AdviceKind, env: NodeJS.ProcessEnv): boolean {
  return !/^(0|off|false|no)$/i.test(env[`PI_AGENT_VENT_${kind}`]?.trim() ?? "");
}

export class Adviser {
  private readonly workarounds: Workarounds;
  private readonly env: NodeJS.ProcessEnv;

  constructor(workarounds: Workarounds, env: NodeJS.ProcessEnv) {
    this.workarounds = workarounds;
    this.env = env;
  }

  /** The workarounds that the model has not been briefed on. `instructions` gives what the agent reads by itself. */
  async briefing(
    cwd: string,
    instructions: () => string,
    memory?: Pick<SessionMemory, "inContext">,
  ): Promise<string | undefined> {
    const workarounds = isSwitchedOn("BRIEFING", this.env) ? await this.workarounds.inProject(cwd) : [];
    if (workarounds.length === 0) return undefined;
    const told = memory?.inContext().join("\n") ?? "";
    return briefingText(planBriefing(workarounds, instructions()).filter(({ text }) => !hasListLine(told, text)));
  }

  /** A hint or a nudge to follow a call's result. `canRecord` is whether the agent has our tool just now. */
  async afterCall(call: FinishedCall, memory: SessionMemory, canRecord: boolean): Promise<string | undefined> {
    const { signatures = [], isOrdinary } = readFailure(call) ?? {};
    const [signature] = signatures;
    if (!signature) return undefined;
    const times = memory.noteFailure(signature, call);
    const hint = await this.hint(signatures, call.cwd);
    if (hint && !memory.inContext().includes(hint)) return hint;

    if (isOrdinary || times < FAILURES_BEFORE_NUDGE || !canRecord || !isSwitchedOn("NUDGES", this.env))
      return undefined;
    const nudge = `${NUDGE} ${signature}`;
    const earlier = memory.everTold().filter((text) => text.startsWith(NUDGE));
    return earlier.length < NUDGES_PER_SESSION && !earlier.includes(nudge) ? nudge : undefined;
  }

  private async hint(signatures: string[], cwd: string): Promise<string | undefined> {
    if (!isSwitchedOn("HINTS", this.env)) return undefined;
    // A store that cannot be read is reported by the next command.
    const approval = await this.workarounds.forFailure(signatures, cwd).catch(() => undefined);
    return approval && `${HINT} ${approval.text}`;
  }
}
