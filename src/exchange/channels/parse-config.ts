import { expandHome } from "../../support/paths.ts";
import type { Channel, Config, Sink, WebhookSink } from "./config.ts";
import { EVENT_FIELDS, type FieldMap, isKey, isPath, overlap } from "./field-map.ts";
import { BUILT_IN_PROVIDERS, PLAIN_EVENT } from "./providers.ts";
import { Setting } from "./setting.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
/** Node fires a longer timer at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

type Providers = Map<string, FieldMap>;

/** Checks a file in vent-mcp's format. What it leaves out comes from `defaults`. */
export function parseConfig(path: string, bytes: Uint8Array, defaults: Config, env: NodeJS.ProcessEnv): Config {
  const root = Setting.root(path, bytes);
  root.keys(["default_channel", "logging", "channels", "sinks", "providers"]);
  const providers = readProviders(root.get("providers"));
  const sinks = root.get("sinks").given
    ? uniquelyNamed(root.get("sinks").items(), (sink) => readSink(sink, providers))
    : defaults.channels.flatMap((channel) => channel.sinks);
  const channels = root.get("channels").given
    ? uniquelyNamed(root.get("channels").items(), (channel) => readChannel(channel, sinks))
    : defaults.channels.map((channel) => reroute(channel, sinks, root.get("sinks")));
  const chosen = root.get("default_channel");
  const defaultChannel = chosen.given ? chosen.name() : defaults.defaultChannel;
  if (!channels.some(({ name }) => name === defaultChannel)) chosen.fail(`must be set to one of: ${names(channels)}`);
  return { path, defaultChannel, channels, jsonlDir: readJsonlDir(root.get("logging"), env) };
}

function readChannel(channel: Setting, declared: Sink[]): Channel {
  channel.keys(["name", "description", "sinks"]);
  const sinks: Sink[] = [];
  for (const item of channel.get("sinks").items()) {
    const sink = declared.find(({ name }) => name === item.text()) ?? item.fail(`must be one of: ${names(declared)}`);
    if (sinks.includes(sink)) item.fail("repeats a sink; remove it");
    if (sink.type !== "webhook" && sinks.some(({ type }) => type === sink.type)) {
      item.fail(`is a second ${sink.type} sink, which would write each vent twice; remove it`);
    }
    sinks.push(sink);
  }
  return { name: channel.get("name").name(), description: channel.get("description").text(), sinks };
}

/** The default channel, sending to the file's own sinks of the same names. */
function reroute(channel: Channel, declared: Sink[], place: Setting): Channel {
  const sinks = channel.sinks.map(
    ({ name }) =>
      declared.find((sink) => sink.name === name) ??
      place.fail(`are not used by any channel; add [[channels]], or name one sink "${name}"`),
  );
  return { ...channel, sinks };
}

function readSink(sink: Setting, providers: Providers): Sink {
  sink.keys(["name", "type", "url", "provider", "timeout_ms", "headers"]);
  const type = sink.get("type").text();
  if (type === "webhook") return readWebhook(sink, providers);
  if (type !== "jsonl" && type !== "markdown") return sink.get("type").fail("must be jsonl, markdown or webhook");
  sink.keys(["name", "type"]);
  return { name: sink.get("name").name(), type };
}

function readWebhook(sink: Setting, providers: Providers): WebhookSink {
  const url = sink.get("url").text();
  if (!/^https?:/i.test(url) || !URL.canParse(url)) sink.get("url").fail("must be an http or https URL");
  const provider = sink.get("provider").given ? sink.get("provider").text() : "raw";
  const timeout = sink.get("timeout_ms");
  return {
    name: sink.get("name").name(),
    type: "webhook",
    url,
    provider,
    fields: providers.get(provider) ?? sink.get("provider").fail(`must be one of: ${[...providers.keys()].join(", ")}`),
    timeoutMs: timeout.given ? Math.min(timeout.positiveInteger(), LONGEST_TIMEOUT_MS) : DEFAULT_TIMEOUT_MS,
    headers: uniquelyNamed(sink.get("headers").items(0), (header) => {
      header.keys(["name", "env"]);
      return { name: header.get("name").text(), env: header.get("env").text() };
    }),
  };
}

function readProviders(tables: Setting): Providers {
  const declared = tables.keys().map((name) => [name, readFieldMap(tables.get(name))] as const);
  return new Map([...Object.entries(BUILT_IN_PROVIDERS), ...declared, ["raw", PLAIN_EVENT]]);
}

function readFieldMap(table: Setting): FieldMap {
  table.keys([...EVENT_FIELDS, "field_label_key"]);
  const paths: FieldMap["paths"] = {};
  for (const field of EVENT_FIELDS.filter((name) => table.get(name).given)) {
    const setting = table.get(field);
    const path = setting.text();
    if (!isPath(path)) setting.fail("must be a dotted path of keys and indexes up to 64, such as fields.0.value");
    const clash = Object.entries(paths).find(([, other]) => overlap(path, other));
    if (clash) setting.fail(`overlaps the path of ${clash[0]}; give each a place of its own`);
    paths[field] = path;
  }
  if (Object.keys(paths).length === 0) table.fail(`must map at least one of: ${EVENT_FIELDS.join(", ")}`);
  const label = table.get("field_label_key");
  if (!label.given) return { paths };
  return isKey(label.text()) ? { paths, labelKey: label.text() } : label.fail("may hold only A-Z, a-z, 0-9, _ and -");
}

function readJsonlDir(logging: Setting, env: NodeJS.ProcessEnv): string | undefined {
  logging.keys(["jsonl_dir"]);
  const setting = logging.get("jsonl_dir");
  const dir = setting.given ? setting.text(true) : "";
  return expandHome(dir, env) || undefined;
}

function uniquelyNamed<T extends { name: string }>(items: Setting[], read: (item: Setting) => T): T[] {
  const seen = new Set<string>();
  return items.map((item) => {
    const value = read(item);
    if (seen.has(value.name.toLowerCase())) item.get("name").fail("repeats an earlier name; choose another");
    seen.add(value.name.toLowerCase());
    return value;
  });
}

function names(items: { name: string }[]): string {
  return items.map(({ name }) => name).join(", ");
}
