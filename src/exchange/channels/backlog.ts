// What waits in the outbox, and why.
import type { Fault } from "../../store/folder-faults.ts";
import { type Copy, Outbox, queuesOf } from "../../store/outbox.ts";
import { errorText } from "../../support/errors.ts";
import { DAY, isoTime } from "../../support/time.ts";
import { configIdOf, loadConfig, webhooksOf } from "./config.ts";

/** What is in the outbox for one sink. */
export interface Backlog {
  sink: string;
  waiting: number;
  refused: number;
  oldestAt: string;
  /** Why copies wait. Undefined while the first try is under way. */
  error?: string;
  /** Why the latest refused copy was refused. */
  refusal?: string;
}

/** What waits for each sink, and why. */
export async function backlogs(storeDir: string, env: NodeJS.ProcessEnv): Promise<Backlog[]> {
  const outbox = new Outbox(storeDir);
  const config = await loadConfig(storeDir, env).catch(() => undefined);
  return queuesOf(outbox.list()).map((copies) => {
    const [{ sink, configId, recordedAt }] = copies;
    const refused = copies.filter(({ state }) => state === "refused").length;
    const backlog = { sink, waiting: copies.length - refused, refused, oldestAt: isoTime(recordedAt) };
    const { error, refusal } = reasonsIn(outbox, copies);
    if (configId !== configIdOf(storeDir, env)) {
      return { ...backlog, refusal, error: "recorded with another PI_AGENT_VENT_CONFIG, and sent only with that one" };
    }
    if (!config) return { ...backlog, refusal, error: "the config has an error" };
    const isKnown = webhooksOf(config).some(({ name }) => name === sink);
    return { ...backlog, refusal, error: isKnown ? error : "no channel has a webhook of this name any more" };
  });
}

/** For `doctor`. A copy whose first try is under way is no fault. */
export async function outboxFaults(storeDir: string, env: NodeJS.ProcessEnv): Promise<Fault[]> {
  try {
    return (await backlogs(storeDir, env)).flatMap(backlogFaults);
  } catch (error) {
    const problem = `The outbox cannot be read: ${errorText(error)}`;
    return [{ kind: "outbox", problem, mend: "Until then, no webhook gets a vent." }];
  }
}

function backlogFaults({ sink, waiting, error, refused, refusal }: Backlog): Fault[] {
  const problems: string[] = [];
  if (waiting > 0 && error) problems.push(`Copies that wait for ${sink}: ${waiting} (${error}).`);
  if (refused > 0) problems.push(`Copies that ${sink} refused: ${refused} (${refusal}).`);
  const mend = 'Mend the sink and run "channels send", or drop the copies with "channels clear".';
  return problems.map((problem) => ({ kind: "outbox", problem, mend }));
}

/** Why the sink's last day of copies did not arrive, so that a broken sink does not go unnoticed. */
export function earlierFailure(outbox: Outbox, copies: Copy[]): string | undefined {
  const recent = copies.filter(({ state, recordedAt }) => state !== "refused" || recordedAt > Date.now() - DAY);
  const { error, refusal } = reasonsIn(outbox, recent);
  const reason = error ?? refusal;
  return reason && `an earlier copy failed: ${reason}`;
}

/** Senders start with the oldest copy, so that one has the latest error of those that wait. */
function reasonsIn(outbox: Outbox, copies: Copy[]): Pick<Backlog, "error" | "refusal"> {
  const waiting = copies.find(({ state }) => state !== "refused");
  const refused = copies.findLast(({ state }) => state === "refused");
  return { error: waiting && outbox.read(waiting)?.error, refusal: refused && outbox.read(refused)?.error };
}
