import { clip } from "../../membrane/text.ts";
import { unping } from "../../support/markdown.ts";
import { bisect } from "./bisect.ts";
import type { WebhookSink } from "./config.ts";
import type { VentEvent } from "./deliver.ts";
import { mapFields } from "./field-map.ts";

/** What a chat service demands of a body. */
interface Receiver {
  /** The largest message, by `size`. A limit on the whole body leaves room for the rest of it. */
  limit: number;
  /** The largest message where a map puts it in a labelled field. */
  fieldLimit?: number;
  size: (text: string) => number;
  disarm?: (text: string) => string;
  finish?: (body: object) => object;
}

const PROJECT_LIMIT = 256;

const characters = (text: string): number => text.length;
const jsonBytes = (text: string): number => Buffer.byteLength(JSON.stringify(text));

/** By provider name and apart from the field maps, so that a config which spells a map out is protected too. */
const RECEIVERS: Record<string, Receiver> = {
  slack: { limit: 4000, size: characters, disarm: slackEntities },
  // Mattermost decodes entities before it looks for mentions.
  mattermost: {
    limit: 16_383,
    size: characters,
    disarm: (text) => unping(breakMentionTags(text.replace(/&(#0*64|#x0*40|commat);/gi, "@"))),
  },
  discord: {
    limit: 2000,
    fieldLimit: 1024,
    size: characters,
    finish: (body) => ({ ...body, allowed_mentions: { parse: [] } }),
  },
  microsoft_teams: { limit: 26_000, size: jsonBytes, finish: teamsCard },
  google_chat: { limit: 31_000, size: jsonBytes, disarm: breakMentionTags },
  webex: { limit: 7400, size: jsonBytes, disarm: breakMentionTags },
};

/** The JSON to post: the provider's map of the event, made to fit its receiver and to ping nobody. */
export function webhookBody(event: VentEvent, { provider, fields }: WebhookSink): string {
  const receiver = Object.hasOwn(RECEIVERS, provider) && RECEIVERS[provider];
  if (!receiver) return JSON.stringify(mapFields(event, fields));
  const limit = (fields.paths.message?.endsWith(".value") && receiver.fieldLimit) || receiver.limit;
  const message = tailor(event.message, limit, receiver);
  const body = mapFields({ ...event, message, project: tailor(event.project, PROJECT_LIMIT, receiver) }, fields);
  return JSON.stringify(receiver.finish?.(body) ?? body);
}

/** Cuts first and disarms after, so that no cut falls inside an escape. */
function tailor(text: string, limit: number, { size, disarm }: Receiver): string {
  const cutTo = (length: number): string => disarm?.(clip(text, length)) ?? clip(text, length);
  if (size(cutTo(limit)) <= limit) return cutTo(limit);
  return cutTo(bisect(2, limit, (length) => size(cutTo(length)) > limit) - 1);
}

function slackEntities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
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
