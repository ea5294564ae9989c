// What a webhook is sent: a provider maps a vent's fields into a JSON body, and a chat service sets rules for that body.
import manifest from "../../../package.json" with { type: "json" };
import { clip } from "../../membrane/text.ts";
import { VentError } from "../../support/errors.ts";
import { unping } from "../../support/markdown.ts";

export const EVENT_FIELDS = ["id", "timestamp", "channel", "message", "project"] as const;
const HIGHEST_INDEX = 64;
const PROJECT_LIMIT = 256;

type Field = (typeof EVENT_FIELDS)[number];
type Step = string | number;
type Container = Record<Step, unknown>;

/** vent-mcp's five fields, and more for the `otlp` provider. Its text is already redacted. */
export interface VentEvent extends Record<Field, string> {
  group?: string;
  severity?: string;
  category?: string;
  agent?: string;
}

/** Where each field of an event goes in a JSON body, as dotted paths. */
export interface FieldMap {
  paths: Partial<Record<Field, string>>;
  /** A path that ends in `value` gains a sibling of this name, which holds the field's name. */
  labelKey?: string;
}

export interface WebhookRequest {
  url: URL;
  body: object;
  userAgent?: string;
}

export const PLAIN_EVENT: FieldMap = {
  paths: { id: "id", timestamp: "timestamp", channel: "channel", message: "message", project: "project" },
};

const SLACK: FieldMap = { paths: { message: "text", project: "attachments.0.fields.0.value" }, labelKey: "title" };
const TEXT_ONLY: FieldMap = { paths: { message: "text" } };

/** vent-mcp's twelve. A `[providers.<name>]` table replaces the map of that name and leaves the others. */
export const BUILT_IN_PROVIDERS: Record<string, FieldMap> = {
  zapier: PLAIN_EVENT,
  make: PLAIN_EVENT,
  n8n: PLAIN_EVENT,
  pipedream: PLAIN_EVENT,
  workato: PLAIN_EVENT,
  ifttt: { paths: { message: "value1", channel: "value2", project: "value3" } },
  slack: SLACK,
  mattermost: SLACK,
  discord: { paths: { message: "content", project: "embeds.0.fields.0.value" }, labelKey: "name" },
  microsoft_teams: TEXT_ONLY,
  google_chat: TEXT_ONLY,
  webex: { paths: { message: "markdown" } },
};

/** What a chat service demands of a request. */
interface ChatService {
  /** Matches the host and path of its webhooks. */
  address: RegExp;
  /** The largest message, by `size`. A limit on the whole body leaves room for the rest of it. */
  limit: number;
  /** Lower limits, for the places in a body that these patterns match. */
  limitsAt?: [RegExp, number][];
  size: (text: string) => number;
  /** Changes text so that it mentions nobody. */
  withoutMentions?: (text: string) => string;
  query?: (event: VentEvent) => Record<string, string>;
  extraFields?: object;
  userAgent?: string;
}

const characters = (text: string): number => text.length;
const jsonBytes = (text: string): number => Buffer.byteLength(JSON.stringify(text));

const CHAT_SERVICES: Record<string, ChatService> = {
  slack: {
    address: /^hooks\.slack(?:-gov)?\.com\//,
    limit: 4000,
    limitsAt: [
      [/blocks\..*fields\./, 2000],
      [/blocks\./, 3000],
    ],
    size: characters,
    withoutMentions: (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  },
  mattermost: {
    // It runs on any host, but its webhooks' ids have one form.
    address: /\/hooks\/[a-z0-9]{26}$/,
    limit: 16_383,
    size: characters,
    // It decodes entities before it looks for mentions.
    withoutMentions: (text) => unping(breakMentionTags(text.replace(/&(#0*64|#x0*40|commat);/gi, "@"))),
  },
  discord: {
    address: /^(?:\w+\.)?discord(?:app)?\.com\//,
    limit: 2000,
    limitsAt: [
      [/\.value$/, 1024],
      [/\.(?:title|name)$/, 256],
    ],
    size: characters,
    // Without it, Discord answers before it knows whether the message was saved.
    query: () => ({ wait: "true" }),
    extraFields: { allowed_mentions: { parse: [] } },
    userAgent: `DiscordBot (${manifest.name}, ${manifest.version})`,
  },
  microsoft_teams: {
    address: /^[^/]+\.(?:webhook\.office|logic\.azure|api\.powerplatform)\.com\//,
    limit: 26_000,
    size: jsonBytes,
  },
  google_chat: {
    address: /^chat\.googleapis\.com\//,
    limit: 31_000,
    size: jsonBytes,
    withoutMentions: breakMentionTags,
    // A second request with the same id posts nothing.
    query: ({ id, timestamp }) => ({ requestId: `${id}-${Date.parse(timestamp)}` }),
  },
  webex: {
    address: /^(?:webexapis|api\.ciscospark)\.com\//,
    limit: 7400,
    size: jsonBytes,
    withoutMentions: breakMentionTags,
  },
};

/** The provider's map of the event, made to fit its receiver and to mention nobody. */
export function mappedRequest(event: VentEvent, address: string, provider: string, fields: FieldMap): WebhookRequest {
  const url = new URL(address);
  const service = chatServiceOf(url, provider);
  if (!service) return { url, body: mapFields(event, fields) };
  const limit = service.limitsAt?.find(([place]) => place.test(fields.paths.message ?? ""))?.[1] ?? service.limit;
  const message = fitted(event.message, limit, service);
  const body = mapFields({ ...event, message, project: fitted(event.project, PROJECT_LIMIT, service) }, fields);
  for (const [name, value] of Object.entries(service.query?.(event) ?? {})) {
    // `searchParams` would encode the user's own query anew, which can break a signature.
    if (!url.searchParams.has(name)) url.search += `${url.search && "&"}${name}=${value}`;
  }
  const shaped = provider === "microsoft_teams" ? teamsCard(body) : body;
  return { url, body: { ...shaped, ...service.extraFields }, userAgent: service.userAgent };
}

/** By the address, or else by the provider's name, as in `slack` or `ops_slack`. */
function chatServiceOf({ hostname, pathname }: URL, provider: string): ChatService | undefined {
  const words = `_${provider.toLowerCase().replaceAll("-", "_")}_`;
  const services = Object.entries(CHAT_SERVICES);
  const found =
    services.find(([, { address }]) => address.test(hostname + pathname)) ??
    services.find(([name]) => words.includes(`_${name}_`));
  return found?.[1];
}

/** The longest start of `text` that fits. It is cut before it is escaped, so that no cut falls inside an escape. */
function fitted(text: string, limit: number, { size, withoutMentions = String }: ChatService): string {
  const cutTo = (length: number): string => withoutMentions(clip(text, length));
  let [fits, tooLong] = [1, limit + 1];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >>> 1;
    if (size(cutTo(middle)) <= limit) fits = middle;
    else tooLong = middle;
  }
  return cutTo(fits);
}

function breakMentionTags(text: string): string {
  return text.replace(/<(?=[@!]|users\/|chat-user|spark-mention)/gi, "‹");
}

/** Teams Workflows can fail on a bare `text`. Any other shape is the user's own design and stays. */
function teamsCard(body: object): object {
  if (!("text" in body) || Object.keys(body).length > 1) return body;
  const content = { type: "AdaptiveCard", version: "1.2", body: [{ type: "TextBlock", text: body.text, wrap: true }] };
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}

/** The body that `map` makes of an event. */
function mapFields(event: VentEvent, { paths, labelKey }: FieldMap): Container {
  const body: Container = Object.create(null);
  for (const field of EVENT_FIELDS) {
    const path = paths[field];
    if (path === undefined) continue;
    if (labelKey && /(^|\.)value$/.test(path)) {
      const sibling = path.replace(/value$/, labelKey);
      const taken = Object.values(paths).some((other) => overlap(sibling, other));
      if (!taken) put(body, steps(sibling), field.charAt(0).toUpperCase() + field.slice(1));
    }
    put(body, steps(path), event[field]);
  }
  return body;
}

export function isPath(path: string): boolean {
  return steps(path).every((step, depth) =>
    typeof step === "string" ? /^[\w-]+$/.test(step) : depth > 0 && step <= HIGHEST_INDEX,
  );
}

/** Whether two paths are the same, or one lies inside the other. */
export function overlap(one: string, other: string): boolean {
  const otherSteps = steps(other);
  return steps(one).every((step, depth) => depth >= otherSteps.length || step === otherSteps[depth]);
}

function steps(path: string): Step[] {
  return path.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

function put(container: Container, [step = "", ...rest]: Step[], value: string): void {
  if (Array.isArray(container) !== (typeof step === "number")) {
    throw new VentError("config", "the provider's paths use one place as both a list and a table; change one of them");
  }
  if (rest.length === 0) {
    container[step] ??= value;
    return;
  }
  // Without a prototype, `__proto__` and `constructor` are keys like any other.
  container[step] ??= typeof rest[0] === "number" ? [] : Object.create(null);
  put(container[step] as Container, rest, value);
}
