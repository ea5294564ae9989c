// What an agent is told during a session. Every agent's interface asks this one policy.

import { HINT_PREFIX } from "../findings/output.ts";
import type { FailedCall } from "../findings/signature.ts";
import { signatureOf } from "../findings/signature.ts";
import { TOOL_NAME } from "../model/vocabulary.ts";
import { RecentFailures } from "./recent-failures.ts";
import type { Workarounds } from "./workarounds.ts";

const FAILURES_BEFORE_NUDGE = 3;
const NUDGES_PER_SESSION = 2;
const NUDGE = `${HINT_PREFIX} This keeps failing. If it is a real obstacle, record it with ${TOOL_NAME} after the task:`;
const HINT = `${HINT_PREFIX} The user approved a workaround for this failure:`;

interface Situation {
  cwd: string;
  /** Whether the agent has our tool just now. */
  canRecord: boolean;
  /** The lines that the session's own record shows it was told, before a reload or a resume. */
  toldEarlier(): string[];
}

export class SessionAdvice {
  readonly recent = new RecentFailures();
  private readonly workarounds: Workarounds;
  private readonly env: NodeJS.ProcessEnv;
  private told: Set<string> | undefined;

  constructor(workarounds: Workarounds, env: NodeJS.ProcessEnv) {
    this.workarounds = workarounds;
    this.env = env;
  }

  /** A hint or a nudge to add to a failed call's result. Each line is given once. */
  async afterFailure(call: FailedCall, { cwd, canRecord, toldEarlier }: Situation): Promise<string | undefined> {
    const signature = signatureOf(call);
    if (!signature) return undefined;
    const times = this.recent.note(signature, call);
    this.told ??= new Set(toldEarlier().filter((text) => text.startsWith(HINT_PREFIX)));
    const { told } = this;
    const approval =
      this.isOn("PI_AGENT_VENT_HINTS") && (await this.workarounds.forFailure(signature, cwd).catch(() => undefined));
    const mayNudge =
      times >= FAILURES_BEFORE_NUDGE &&
      canRecord &&
      this.isOn("PI_AGENT_VENT_NUDGES") &&
      [...told].filter((line) => line.startsWith(NUDGE)).length < NUDGES_PER_SESSION;
    const line = [approval && `${HINT} ${approval.text}`, mayNudge && `${NUDGE} ${signature}`].find(
      (each) => each && !told.has(each),
    );
    if (line) told.add(line);
    return line || undefined;
  }

  private isOn(setting: string): boolean {
    return !/^(0|off|false|no)$/i.test(this.env[setting]?.trim() ?? "");
  }
}
