import type { Backlog } from "../exchange/channels/backlog.ts";
import type { Delivery } from "../exchange/channels/deliver.ts";
import { clean, visible } from "../membrane/text.ts";
import { counted } from "./format.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

const DESCRIPTION_LIMIT = 300;
const SINK_LIMIT = 64;

interface Channels {
  configPath?: string;
  defaultChannel: string;
  channels: { name: string; description: string; sinks: { name: string; type: string }[] }[];
  outbox: Backlog[];
}

export function channelsView({ configPath, defaultChannel, channels, outbox }: Channels, style: Style): string {
  const { paint } = style;
  return lines(
    channels.flatMap(({ name, description, sinks }) => [
      `${paint("accent", name)}${name === defaultChannel ? " (default)" : ""} - ${clean(description, DESCRIPTION_LIMIT)}`,
      paint("dim", `  ${sinks.map((sink) => `${sink.name} (${sink.type})`).join(", ")}`),
    ]),
    "",
    paint(
      "dim",
      configPath ? `From ${visible(configPath)}.` : "There is no config.toml, so vents go to the local store only.",
    ),
    outbox.length > 0 && ["", outboxText(outbox, style)],
  );
}

export function sentCopiesView({ sent, outbox }: { sent: number; outbox: Backlog[] }, style: Style): string {
  if (outbox.length === 0) return sent === 0 ? "No copy waits." : `Sent ${copies(sent)}. None waits.`;
  return lines(`Sent ${copies(sent)}.`, outboxText(outbox, style));
}

export function clearedCopiesView({ sink, cleared }: { sink?: string; cleared: number }): string {
  if (cleared > 0) return `Dropped ${copies(cleared)}. The vents are still in the store.`;
  return sink === undefined ? "No copy waits." : `No copy waits for a sink called "${clean(sink, SINK_LIMIT)}".`;
}

/** For the reply to `record`. A copy that is simply on its way needs no line. */
export function deliveryWarnings(deliveries: Delivery[], { paint }: Style): string[] {
  return deliveries.flatMap(({ sink, error, isWaiting }) =>
    error ? paint("warning", `Stored, but not sent to ${sink}${isWaiting ? " yet" : ""}: ${error}`) : [],
  );
}

function outboxText(outbox: Backlog[], style: Style): string {
  const row = (label: string, count: number, sink: string, reason = "being sent"): string | false =>
    count > 0 && `${label}  ${copies(count)} for ${sink}: ${visible(reason)}`;
  return lines(
    ...outbox.flatMap(({ sink, waiting, error, refused, refusal }) => [
      row(style.paint("warning", "waiting"), waiting, sink, error),
      row(style.paint("error", "refused"), refused, sink, refusal),
    ]),
    nextSteps(
      [
        ["Send now", style.command("channels", "send")],
        ["Drop", style.command("channels", "clear")],
      ],
      style,
    ),
  );
}

function copies(count: number): string {
  return counted(count, "copy", "copies");
}

export function channelTestView({ deliveries }: { deliveries: Delivery[] }, { paint }: Style): string {
  if (deliveries.length === 0) return "This channel writes to the local store only, so there was nothing to send.";
  return lines(
    deliveries.map(({ ok, sink, type, error }) =>
      ok
        ? `${paint("success", "sent")}    ${sink} (${type})`
        : `${paint("error", "failed")}  ${sink} (${type}): ${error}`,
    ),
  );
}
