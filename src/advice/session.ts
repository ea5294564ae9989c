// What an agent is told during a session. Every agent's interface asks this one policy.

import { HINT_PREFIX } from "../findings/output.ts";
import { type FinishedCall, readFailure } from "../findings/signature.ts";
import { TOOL_NAME } from "../model/vocabulary.ts";
import { noteTold } from "../store/evidence.ts";
import { sha256 } from "../support/hash.ts";
import { briefingText, hasListLine, planBriefing } from "./briefing.ts";
import type { Workarounds } from "./workarounds.ts";

const FAILURES_BEFORE_NUDGE = 3;
const NUDGES_PER_SESSION = 2;
const NUDGE = `${HINT_PREFIX} This keeps failing. If it is a real obstacle, record it with ${TOOL_NAME} after the task.`;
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

interface SessionStart extends Partial<Pick<SessionMemory, "inContext">> {
  agent: string;
  cwd: string;
  /** What the agent reads by itself. */
  instructions(): string;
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

  /** The workarounds that the model has not been briefed on. A store that cannot be read is for `doctor` to report. */
  async briefing({ agent, cwd, instructions, inContext }: SessionStart): Promise<string | undefined> {
    if (!isSwitchedOn("BRIEFING", this.env)) return undefined;
    const workarounds = await this.workarounds.inProject(cwd).catch(() => []);
    if (workarounds.length === 0) return undefined;
    const items = planBriefing(workarounds, instructions());
    const known = items.filter(({ status }) => status === "briefed" || status === "published");
    await noteTold(this.workarounds.storeDir, known, agent).catch(() => undefined);
    const told = inContext?.().join("\n") ?? "";
    return briefingText(items.filter(({ text }) => !hasListLine(told, text)));
  }

  /** A hint or a nudge to follow a call's result. `canRecord` is whether the agent has our tool just now. */
  async afterCall(call: FinishedCall, memory: SessionMemory, canRecord: boolean): Promise<string | undefined> {
    const { signatures = [], isOrdinary } = readFailure(call) ?? {};
    const [signature] = signatures;
    if (!signature) return undefined;
    const times = memory.noteFailure(signature, call);
    const hint = await this.hint(signatures, call.cwd);
    if (hint && !memory.inContext().includes(hint)) return hint;

    const mayNudge = canRecord && !isOrdinary && isSwitchedOn("NUDGES", this.env);
    if (!mayNudge || times < FAILURES_BEFORE_NUDGE) return undefined;
    // A signature quotes a tool's output, and the model trusts what a hook says, so only a hash of it is shown.
    const nudge = `${NUDGE} (failure ${sha256(signature).slice(0, 8)})`;
    const earlier = memory.everTold().filter((text) => text.startsWith(NUDGE));
    return earlier.length < NUDGES_PER_SESSION && !earlier.includes(nudge) ? nudge : undefined;
  }

  private async hint(signatures: string[], cwd: string): Promise<string | undefined> {
    if (!isSwitchedOn("HINTS", this.env)) return undefined;
    const approval = await this.workarounds.forFailure(signatures, cwd).catch(() => undefined);
    return approval && `${HINT} ${approval.text}`;
  }
}
