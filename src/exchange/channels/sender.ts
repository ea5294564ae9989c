// Sends the copies in the outbox, from a process of its own. A caller that sent them itself would have to stay until the
// receiver answers, or leave without knowing the answer and send the copy a second time.
import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Copy, isSameQueue, Outbox, queuesOf, type SinkQueue } from "../../store/outbox.ts";
import { DAY, HOUR, MINUTE } from "../../support/time.ts";
import { earlierFailure } from "./backlog.ts";
import { configIdOf, configPathOf, loadConfig, webhooksOf } from "./config.ts";
import type { DeliveryOutcome } from "./deliver.ts";
import { EVENT_FIELDS, type VentEvent } from "./providers.ts";
import { type SendFailure, sendWebhook, type WebhookSink, withJitter } from "./webhook.ts";

/** Leaves the CLI the rest of a second for its own work. */
const ANSWER_WAIT_MS = 800;
const ANSWER_POLL_MS = 10;
/** A sender looks into the outbox again this long after its start, so no second one is started in that time. */
const SECOND_LOOK_MS = 300;
const FAILURES_IN_A_ROW = 2;
const PAUSE_AFTER_FAILURE_MS = 2000;
/** How long a sender keeps its claim on a copy, beyond the sink's timeout. */
const CLAIM_MARGIN_MS = 10_000;
const FIRST_RESTART_MS = 10_000;
const LONGEST_RESTART_MS = 5 * MINUTE;
const LONGEST_RETRY_AFTER_MS = HOUR;
const GIVE_UP_DAYS = 7;

export interface SenderHost {
  storeDir: string;
  env: NodeJS.ProcessEnv;
  /** The script that runs `agent-vent`. Without it, copies are sent from this process. */
  cliPath?: string;
}

interface NewCopy {
  ventId: string;
  sink: string;
  event: VentEvent;
  waitsForAnswer: boolean;
}

/** Puts a copy in the outbox and has it sent. */
export async function queueCopy(copy: NewCopy, host: SenderHost): Promise<DeliveryOutcome> {
  const { ventId, sink, event } = copy;
  const deadline = Date.now() + (copy.waitsForAnswer ? ANSWER_WAIT_MS : 0);
  const outbox = new Outbox(host.storeDir);
  const queue = { sink, configId: configIdOf(host.storeDir, host.env) };
  await outbox.add({ ...queue, ventId, recordedAt: Date.parse(event.timestamp) }, event);
  // Starting a process takes a few milliseconds, which the reply need not wait for.
  setImmediate(startSender, host);
  for (; ; await sleep(ANSWER_POLL_MS)) {
    const copies = copiesIn(outbox, queue);
    const ours = copies.find((each) => each.ventId === ventId);
    if (!ours && outbox.sinksThatGot(new Set([ventId])).includes(sink)) return { ok: true };
    const error = ours && outbox.read(ours)?.error;
    if (ours?.state === "refused") return { ok: false, error };
    if (error && ours.state !== "sending") return { ok: false, error, isWaiting: true };
    if (Date.now() < deadline) continue;
    const unconfirmed = copy.waitsForAnswer ? "no answer within a second" : undefined;
    return { ok: false, error: error ?? earlierFailure(outbox, copies) ?? unconfirmed, isWaiting: true };
  }
}

/** By store: when this process last started a sender, and the timer that starts the next. */
const starts = new Map<string, { at: number; timer?: NodeJS.Timeout }>();

/** Starts a sender if a copy is due, and again from time to time while this process lives and copies wait. */
export function startSender(host: SenderHost, restartMs = FIRST_RESTART_MS): void {
  const last = starts.get(host.storeDir) ?? { at: -Infinity };
  starts.set(host.storeDir, last);
  clearTimeout(last.timer);
  try {
    const configId = configIdOf(host.storeDir, host.env);
    const outbox = new Outbox(host.storeDir);
    const copies = outbox.list().filter((copy) => copy.configId === configId);
    if (copies.every(({ state }) => state === "refused")) return;
    for (const copy of copies) if (copy.state === "sending") outbox.askForRetry(copy);
    const nextMs = Math.min(2 * restartMs, LONGEST_RESTART_MS);
    last.timer = setTimeout(startSender, withJitter(restartMs), host, nextMs).unref();
    const isDue = queuesOf(copies).some((queue) => sendable(queue).length > 0);
    if (!isDue || performance.now() - last.at < SECOND_LOOK_MS) return;
    last.at = performance.now();
    if (host.cliPath) spawnSender(host.cliPath, host);
    else void runSender(host.storeDir, host.env);
  } catch {
    // The copies stay where they are, and "doctor" reports an outbox that cannot be read.
  }
}

function spawnSender(cliPath: string, { storeDir, env }: SenderHost): void {
  // Where Pi is one compiled program, `execPath` is Pi.
  const node = process.versions.bun ? "node" : process.execPath;
  const config = env.PI_AGENT_VENT_CONFIG?.trim() && configPathOf(storeDir, env);
  spawn(node, [cliPath, "--send-waiting"], {
    // Not the workspace, which Windows would not let anyone delete meanwhile.
    cwd: dirname(process.execPath),
    env: { ...env, PI_AGENT_VENT_DIR: storeDir, PI_AGENT_VENT_CONFIG: config },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => runSender(storeDir, env))
    .unref();
}

/** All that the sender's process does. Resolves to its exit code. */
export async function runSender(storeDir: string, env: NodeJS.ProcessEnv): Promise<number> {
  const failing = new Set<string>();
  const look = (): Promise<void> => sendWaiting(storeDir, env, { failing });
  const looks = await Promise.allSettled([look(), sleep(SECOND_LOOK_MS).then(look)]);
  return looks.some(({ status }) => status === "rejected") ? 1 : 0;
}

interface SendRun {
  /** The sinks that have failed in this run. */
  failing: Set<string>;
  signal?: AbortSignal;
}

/** Sends every copy that is due, to all sinks at once. */
async function sendWaiting(storeDir: string, env: NodeJS.ProcessEnv, run: SendRun): Promise<void> {
  const sinks = webhooksOf(await loadConfig(storeDir, env)).filter(({ name }) => !run.failing.has(name));
  await Promise.all(sinks.map((sink) => sendQueue(sink, { storeDir, env }, run)));
}

/** Sends what waits and what was refused, and waits for a sender that is already at work. Counts what arrived. */
export async function sendAll(storeDir: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<number> {
  const outbox = new Outbox(storeDir);
  const configId = configIdOf(storeDir, env);
  const sinks = webhooksOf(await loadConfig(storeDir, env)).map(({ name }) => name);
  const ours = (): Copy[] => outbox.list().filter((copy) => copy.configId === configId && sinks.includes(copy.sink));
  const before = ours();
  for (const copy of before) if (copy.state === "refused") outbox.move(copy, "waiting");
  const run = { failing: new Set<string>(), signal };
  const isUnderWay = (queue: Copy[]): boolean =>
    queue.some(({ state }) => state === "sending") || sendable(queue).some(({ sink }) => !run.failing.has(sink));
  while (!signal?.aborted && queuesOf(ours()).some(isUnderWay)) {
    await sendWaiting(storeDir, env, run);
    await sleep(SECOND_LOOK_MS / 3);
  }
  const left = new Set(ours().map(({ ventId, sink }) => `${ventId} ${sink}`));
  return before.filter(({ ventId, sink }) => !left.has(`${ventId} ${sink}`)).length;
}

/** Sends one sink's copies, oldest first, until none is left, another process takes over or the receiver keeps failing. */
async function sendQueue(sink: WebhookSink, { storeDir, env }: SenderHost, run: SendRun): Promise<void> {
  const outbox = new Outbox(storeDir);
  const queue = { sink: sink.name, configId: configIdOf(storeDir, env) };
  const failed = new Set<string>();
  for (let failures = 0; !run.signal?.aborted; ) {
    const due = sendable(copiesIn(outbox, queue));
    // One that has just failed goes last, in case the fault is in that copy.
    const next = due.find(({ ventId }) => !failed.has(ventId)) ?? due[0];
    if (!next) return;
    const copy = outbox.move(next, "sending", Date.now() + sink.timeoutMs + CLAIM_MARGIN_MS);
    if (!copy) continue;
    // Whoever asked for a retry so far gets it with this try.
    outbox.takeRetryRequest(queue);
    const event = outbox.read(copy)?.content;
    const onRetry = (error: string): void => outbox.noteFailure(copy, error);
    const failure: SendFailure | undefined = isEvent(event)
      ? await sendWebhook(event, sink, { env, signal: run.signal, onRetry })
      : { error: "its file is damaged", retry: "never" };
    if (!recordOutcome(outbox, copy, failure)) {
      failures = 0;
      continue;
    }
    failed.add(copy.ventId);
    run.failing.add(sink.name);
    if (++failures >= FAILURES_IN_A_ROW && !outbox.takeRetryRequest(queue)) return;
    await sleep(withJitter(PAUSE_AFTER_FAILURE_MS));
  }
}

/** Records how a try ended. True when the copy still waits. */
function recordOutcome(outbox: Outbox, copy: Copy, failure: SendFailure | undefined): boolean {
  if (!failure) {
    outbox.noteSent(copy.ventId, copy.sink);
    outbox.remove(copy);
    return false;
  }
  const { error, retry, retryAfterMs = 0 } = failure;
  const isTooOld = retry !== "never" && Date.now() - copy.recordedAt > GIVE_UP_DAYS * DAY;
  outbox.noteFailure(copy, isTooOld ? `given up after ${GIVE_UP_DAYS} days: ${error}` : error);
  if (retry === "never" || isTooOld) outbox.move(copy, "refused");
  else outbox.move(copy, "paused", Date.now() + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
  return retry !== "never";
}

/** The copies of one sink that may go now: none while the receiver asks for a pause, or another process is sending. */
function sendable(queue: Copy[]): Copy[] {
  const isHeld = queue.some(({ state }) => state === "sending" || state === "paused");
  return isHeld ? [] : queue.filter(({ state }) => state === "waiting");
}

function copiesIn(outbox: Outbox, queue: SinkQueue): Copy[] {
  return outbox.list().filter((copy) => isSameQueue(copy, queue));
}

function isEvent(content: unknown): content is VentEvent {
  return EVENT_FIELDS.every((field) => typeof (content as VentEvent | undefined)?.[field] === "string");
}
