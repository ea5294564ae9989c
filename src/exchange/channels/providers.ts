import type { FieldMap } from "./field-map.ts";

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
