import type { Delivery } from "../exchange/channels/deliver.ts";
import { clean, visible } from "../membrane/text.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";

const DESCRIPTION_LIMIT = 300;

interface Channels {
  configPath?: string;
  defaultChannel: string;
  channels: { name: string; description: string; sinks: { name: string; type: string }[] }[];
}

export function channelsView({ configPath, defaultChannel, channels }: Channels, { paint }: Style): string {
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
  );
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
