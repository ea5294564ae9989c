// Gives an event to each sink of its channel, and writes the two kinds of file sink.
import { constants, type FileHandle, lstat, mkdir, open, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { errorText, VentError } from "../../support/errors.ts";
import { appendLines, PRIVATE_FILE, PRIVATE_FOLDER } from "../../support/files.ts";
import { markdownText } from "../../support/markdown.ts";
import { localDateTime } from "../../support/time.ts";
import type { Config, Sink } from "./config-file.ts";
import type { VentEvent } from "./providers.ts";
import { sendWebhook, type WebhookSink } from "./webhook.ts";

const VENT_MD_HEADER = "# VENT\n\nFeedback log. Friction that coding agents met while working here.\n\n";

export interface Delivery {
  sink: string;
  type: string;
  /** The sink has the vent. */
  ok: boolean;
  error?: string;
  /** The copy is in the outbox, and will be sent without anyone's help. */
  isWaiting?: true;
}

export type DeliveryOutcome = Omit<Delivery, "sink" | "type">;

interface Destination {
  config: Config;
  workspace: string;
  storeDir: string;
  env: NodeJS.ProcessEnv;
  /** Follows the time in a VENT.md heading. */
  trigger?: string;
  signal?: AbortSignal;
  /** Takes the copies for webhooks. Without it they are posted at once, and not kept if that fails. */
  queue?(sink: WebhookSink): Promise<DeliveryOutcome>;
}

/** Gives the event to all sinks of its channel at once and reports on each, in the channel's order. Never throws. */
export async function deliver(event: VentEvent, to: Destination): Promise<Delivery[]> {
  const channel = to.config.channels.find(({ name }) => name === event.channel);
  if (!channel) {
    return [{ sink: event.channel, type: "channel", ok: false, error: `unknown channel: ${event.channel}` }];
  }
  const deliveries = channel.sinks.map(async (sink): Promise<Delivery[]> => {
    const outcome = await deliverTo(sink, event, to).catch((error) => ({ ok: false, error: errorText(error) }));
    return outcome ? [{ sink: sink.name, type: sink.type, ...outcome }] : [];
  });
  return (await Promise.all(deliveries)).flat();
}

/** Undefined when the sink had nothing to do. */
async function deliverTo(sink: Sink, event: VentEvent, to: Destination): Promise<DeliveryOutcome | undefined> {
  if (sink.type === "webhook") {
    if (to.queue) return to.queue(sink);
    const failure = await sendWebhook(event, sink, to);
    return failure ? { ok: false, error: failure.error } : { ok: true };
  }
  if (sink.type === "jsonl") return (await appendEvent(event, to)) ? { ok: true } : undefined;
  await appendVentMd(event, to);
  return { ok: true };
}

/** Adds an entry in pi-vent's format to the workspace's VENT.md. */
async function appendVentMd(event: VentEvent, { workspace, trigger = "" }: Destination): Promise<void> {
  const path = join(workspace, "VENT.md");
  // Racing writers all put the same bytes at the same place, so the header needs no lock.
  await withFile(path, 0, undefined, async (file) => {
    if ((await file.stat()).size === 0) await file.write(VENT_MD_HEADER, 0);
  });
  // pi-vent writes the year with two digits.
  const time = localDateTime(Date.parse(event.timestamp)).slice(2);
  const heading = [time, markdownText(trigger)].filter(Boolean).join(" — ");
  await append(path, `## ${heading}\n\n${markdownText(event.message)}`);
}

/** Adds vent-mcp's event to the log in `logging.jsonl_dir`. False when the store is the only log. */
async function appendEvent(event: VentEvent, { config, workspace, storeDir }: Destination): Promise<boolean> {
  if (config.jsonlDir === undefined) return false;
  const dir = resolve(workspace, config.jsonlDir);
  await mkdir(dir, { recursive: true, mode: PRIVATE_FOLDER });
  if ((await realpath(dir)) === (await realpath(storeDir).catch(() => undefined))) return false;
  const { id, timestamp, channel, message, project } = event;
  const line = JSON.stringify({ id, timestamp, channel, message, project });
  await append(join(dir, "vents.jsonl"), line, PRIVATE_FILE);
  return true;
}

/** Opens or creates a plain file. A link is refused, because a cloned repository could point it anywhere. */
async function withFile(
  path: string,
  flags: number,
  mode: number | undefined,
  use: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (found && !found.isFile()) {
    const fault = found.isSymbolicLink() ? "a symbolic link" : "not a file";
    throw new VentError("refused", `${path} is ${fault}; replace it with a plain file`);
  }
  const file = await open(path, flags | constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW, mode);
  await use(file).finally(() => file.close());
}

function append(path: string, entry: string, mode?: number): Promise<void> {
  return withFile(path, constants.O_APPEND, mode, ({ fd }) => appendLines(fd, [entry], String));
}
