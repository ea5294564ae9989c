import { errorText } from "../../support/errors.ts";
import type { Config, Sink } from "./config.ts";
import { appendEvent, appendVentMd } from "./file-sinks.ts";

/** vent-mcp's five-field event. Its text is already redacted. */
export interface VentEvent {
  id: string;
  timestamp: string;
  channel: string;
  message: string;
  project: string;
}

export interface Destination {
  config: Config;
  workspace: string;
  storeDir: string;
  env: NodeJS.ProcessEnv;
  /** Follows the time in a VENT.md heading. */
  trigger?: string;
  signal?: AbortSignal;
}

export interface Delivery {
  sink: string;
  type: string;
  ok: boolean;
  error?: string;
}

/** Sends the event to all sinks of its channel at once and reports on each, in the channel's order. Never throws. */
export async function deliver(event: VentEvent, to: Destination): Promise<Delivery[]> {
  const channel = to.config.channels.find(({ name }) => name === event.channel);
  if (!channel)
    return [{ sink: event.channel, type: "channel", ok: false, error: `unknown channel: ${event.channel}` }];
  const deliveries = channel.sinks.map(async (sink): Promise<Delivery[]> => {
    const about = { sink: sink.name, type: sink.type };
    try {
      return (await send(event, sink, to)) ? [{ ...about, ok: true }] : [];
    } catch (error) {
      return [{ ...about, ok: false, error: errorText(error) }];
    }
  });
  return (await Promise.all(deliveries)).flat();
}

/** False when the sink had nothing to do. */
async function send(event: VentEvent, sink: Sink, to: Destination): Promise<boolean> {
  if (sink.type === "jsonl") return appendEvent(event, to);
  if (sink.type === "webhook") await (await import("./webhook.ts")).sendWebhook(event, sink, to);
  else await appendVentMd(event, to);
  return true;
}
