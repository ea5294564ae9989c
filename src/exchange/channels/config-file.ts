// Reads config.toml, which is in vent-mcp's format. An error names the file and the key, never a value.
import {
  Integer,
  Array as List,
  Literal,
  type ObjectOptions,
  Optional,
  type Static,
  Object as Table,
  String as Text,
  Union,
} from "sinclair-typebox";
import { Errors, type ValueError, ValueErrorType } from "sinclair-typebox/errors";
import { parse, TomlError } from "smol-toml";
import { VentError } from "../../support/errors.ts";
import { expandHome } from "../../support/paths.ts";
import { BUILT_IN_PROVIDERS, EVENT_FIELDS, type FieldMap, isPath, overlap, PLAIN_EVENT } from "./providers.ts";
import type { WebhookSink } from "./webhook.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
/** Node fires a longer timer at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** A short key with at most one digit. Any other may be a secret pasted on the wrong side of the `=`. */
const PRINTABLE_KEY = /^(?=.{1,24}$)[A-Za-z_-]*\d?[A-Za-z_-]*$/;

export interface Config {
  /** Undefined when there is no file and the defaults apply. */
  path: string | undefined;
  defaultChannel: string;
  channels: Channel[];
  /** A relative folder starts at the workspace. */
  jsonlDir?: string;
}

interface Channel {
  name: string;
  description: string;
  sinks: Sink[];
}

export type Sink = { name: string; type: "jsonl" | "markdown" } | WebhookSink;

// A schema's `problem` is what the error says of a value that is of the right type and still does not fit.
const CLOSED: ObjectOptions = { additionalProperties: false };
const NAME = Text({ pattern: "^[a-z0-9_-]{1,64}$", problem: "must be 1 to 64 of a-z, 0-9, _ and -" });
const FILLED = Text({ minLength: 1, problem: "must not be blank" });
const AT_LEAST_ONE = { minItems: 1, problem: "must list at least one item" };

const CHANNEL = Table({ name: NAME, description: FILLED, sinks: List(FILLED, AT_LEAST_ONE) }, CLOSED);

const SINK = Table(
  {
    name: NAME,
    type: Union([Literal("jsonl"), Literal("markdown"), Literal("webhook")], {
      problem: "must be jsonl, markdown or webhook",
    }),
    url: Optional(FILLED),
    provider: Optional(FILLED),
    timeout_ms: Optional(Integer({ minimum: 1, problem: "must be a whole number above zero" })),
    headers: Optional(List(Table({ name: FILLED, env: FILLED }, CLOSED))),
  },
  CLOSED,
);

const PROVIDER = Table(
  {
    id: Optional(FILLED),
    timestamp: Optional(FILLED),
    channel: Optional(FILLED),
    message: Optional(FILLED),
    project: Optional(FILLED),
    field_label_key: Optional(Text({ pattern: "^[\\w-]+$", problem: "may hold only A-Z, a-z, 0-9, _ and -" })),
  },
  CLOSED,
);

const FILE = Table(
  {
    default_channel: Optional(NAME),
    logging: Optional(Table({ jsonl_dir: Optional(Text()) }, CLOSED)),
    channels: Optional(List(CHANNEL, AT_LEAST_ONE)),
    sinks: Optional(List(SINK, AT_LEAST_ONE)),
    providers: Optional(Table({}, { additionalProperties: PROVIDER })),
  },
  CLOSED,
);

/** Throws the error for the key at a JSON pointer, such as `/sinks/1/url`. */
type Reject = (pointer: string, problem: string) => never;
type Providers = Map<string, WebhookSink["fields"]>;

/** What the file leaves out comes from `defaults`. */
export function parseConfig(path: string, bytes: Uint8Array, defaults: Config, env: NodeJS.ProcessEnv): Config {
  const reject: Reject = (pointer, problem) => {
    throw new VentError("config", `${path}: ${keyAt(pointer)} ${problem}.`);
  };
  const file = checked(readToml(path, bytes), reject);
  const providers = readProviders(file.providers ?? {}, reject);
  assertUniqueNames(file.sinks, "/sinks", reject);
  assertUniqueNames(file.channels, "/channels", reject);
  const sinks =
    file.sinks?.map((sink, index) => readSink(sink, providers, within(`/sinks/${index}`, reject))) ??
    defaults.channels.flatMap((channel) => channel.sinks);
  const channels =
    file.channels?.map((channel, index) => readChannel(channel, sinks, within(`/channels/${index}`, reject))) ??
    defaults.channels.map((channel) => withOwnSinks(channel, sinks, reject));
  const defaultChannel = file.default_channel ?? defaults.defaultChannel;
  if (!channels.some(({ name }) => name === defaultChannel)) {
    reject("/default_channel", `must be set to one of: ${names(channels)}`);
  }
  return { path, defaultChannel, channels, jsonlDir: expandHome(file.logging?.jsonl_dir ?? "", env) || undefined };
}

/** The file's values, with every text trimmed. */
function readToml(path: string, bytes: Uint8Array): unknown {
  try {
    const values = parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    return JSON.parse(JSON.stringify(values), (_, value) => (typeof value === "string" ? value.trim() : value));
  } catch (error) {
    const fault = error instanceof TomlError ? syntaxFault(error) : "Save it as UTF-8";
    throw new VentError("config", `${path}: failed to parse config file. ${fault}.`);
  }
}

/** The parser's message goes on to quote the line, which may hold a webhook URL, so only its first words are kept. */
function syntaxFault({ line, column, message }: TomlError): string {
  const reason = /^Invalid TOML document: ([a-z :-]+)\n/.exec(message)?.[1];
  return `Mend the TOML at line ${line}, column ${column}${reason ? ` (${reason})` : ""}`;
}

function checked(values: unknown, reject: Reject): Static<typeof FILE> {
  const errors = [...Errors(FILE, values)];
  // A misspelt key is also a missing one, and the spelling is what needs mending.
  const error = errors.find(({ type }) => type === ValueErrorType.ObjectAdditionalProperties) ?? errors[0];
  return error ? reject(error.path, problemOf(error)) : (values as Static<typeof FILE>);
}

function problemOf({ type, schema }: ValueError): string {
  switch (type) {
    case ValueErrorType.ObjectAdditionalProperties:
      return `is not a known key; use ${Object.keys(schema.properties).join(", ")}`;
    case ValueErrorType.ObjectRequiredProperty:
      return "is missing; add it";
    case ValueErrorType.Object:
      return "must be a table";
    case ValueErrorType.Array:
      return "must be a list (a list of tables takes [[double brackets]])";
    case ValueErrorType.String:
      return "must be text in quotes";
    default:
      return schema.problem;
  }
}

/** `/sinks/1/url` as `sinks[1].url`. */
function keyAt(pointer: string): string {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => (/^\d{1,3}$/.test(step) ? `[${step}]` : `.${PRINTABLE_KEY.test(step) ? step : "…"}`))
    .join("")
    .replace(/^\./, "");
}

function within(parent: string, reject: Reject): Reject {
  return (pointer, problem) => reject(parent + pointer, problem);
}

function readChannel(channel: Static<typeof CHANNEL>, declared: Sink[], reject: Reject): Channel {
  const sinks: Sink[] = [];
  for (const [index, wanted] of channel.sinks.entries()) {
    const at = `/sinks/${index}`;
    const sink = declared.find(({ name }) => name === wanted) ?? reject(at, `must be one of: ${names(declared)}`);
    if (sinks.includes(sink)) reject(at, "repeats a sink; remove it");
    if (sink.type !== "webhook" && sinks.some(({ type }) => type === sink.type)) {
      reject(at, `is a second ${sink.type} sink, which would write each vent twice; remove it`);
    }
    sinks.push(sink);
  }
  return { ...channel, sinks };
}

/** The default channel, sending to the file's own sinks of the same names. */
function withOwnSinks(channel: Channel, declared: Sink[], reject: Reject): Channel {
  const sinks = channel.sinks.map(
    ({ name }) =>
      declared.find((sink) => sink.name === name) ??
      reject("/sinks", `are not used by any channel; add [[channels]], or name one sink "${name}"`),
  );
  return { ...channel, sinks };
}

function readSink({ name, type, ...webhook }: Static<typeof SINK>, providers: Providers, reject: Reject): Sink {
  if (type !== "webhook") {
    const [extra] = Object.keys(webhook);
    return extra ? reject(`/${extra}`, "is not a known key; use name, type") : { name, type };
  }
  const { url, provider = "raw", timeout_ms: timeoutMs = DEFAULT_TIMEOUT_MS, headers = [] } = webhook;
  if (url === undefined) reject("/url", "is missing; add it");
  if (!/^https?:/i.test(url) || !URL.canParse(url)) reject("/url", "must be an http or https URL");
  assertUniqueNames(headers, "/headers", reject);
  const fields = providers.get(provider) ?? reject("/provider", `must be one of: ${[...providers.keys()].join(", ")}`);
  return { name, type, url, provider, fields, timeoutMs: Math.min(timeoutMs, LONGEST_TIMEOUT_MS), headers };
}

function readProviders(tables: Record<string, Static<typeof PROVIDER>>, reject: Reject): Providers {
  const declared = Object.entries(tables).map(
    ([name, table]) => [name, readFieldMap(table, within(`/providers/${name.replaceAll("/", "~1")}`, reject))] as const,
  );
  const builtIn: Record<string, WebhookSink["fields"]> = { ...BUILT_IN_PROVIDERS, otlp: "otlp" };
  return new Map([...Object.entries(builtIn), ...declared, ["raw", PLAIN_EVENT]]);
}

function readFieldMap({ field_label_key: labelKey, ...paths }: Static<typeof PROVIDER>, reject: Reject): FieldMap {
  const entries = Object.entries(paths);
  if (entries.length === 0) reject("", `must map at least one of: ${EVENT_FIELDS.join(", ")}`);
  for (const [index, [field, path]] of entries.entries()) {
    const at = `/${field}`;
    if (!isPath(path)) reject(at, "must be a dotted path of keys and indexes up to 64, such as fields.0.value");
    const clash = entries.slice(0, index).find(([, other]) => overlap(path, other));
    if (clash) reject(at, `overlaps the path of ${clash[0]}; give each a place of its own`);
  }
  return { paths, labelKey };
}

function assertUniqueNames(items: { name: string }[] | undefined, pointer: string, reject: Reject): void {
  const seen = new Set<string>();
  for (const [index, { name }] of items?.entries() ?? []) {
    if (seen.has(name.toLowerCase())) reject(`${pointer}/${index}/name`, "repeats an earlier name; choose another");
    seen.add(name.toLowerCase());
  }
}

function names(items: { name: string }[]): string {
  return items.map(({ name }) => name).join(", ");
}
