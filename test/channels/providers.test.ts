import { describe, expect, test } from "vitest";
import { deliver } from "../../src/exchange/channels/deliver.ts";
import { mappedRequest } from "../../src/exchange/channels/providers.ts";
import { destination, EVENT, receiver, webhook } from "./support.ts";

const PLAIN = ["zapier", "make", "n8n", "pipedream", "workato"];
const table = (name, lines) => `[providers.${name}]\n${lines.join("\n")}\n`;
const labelled = (key, message, list) => [
  `field_label_key = "${key}"`,
  `message = "${message}"`,
  `project = "${list}.0.fields.0.value"`,
];
const SPELLED_OUT = [
  ...PLAIN.map((name) =>
    table(
      name,
      Object.keys(EVENT).map((field) => `${field} = "${field}"`),
    ),
  ),
  table("ifttt", ['message = "value1"', 'channel = "value2"', 'project = "value3"']),
  ...["slack", "mattermost"].map((name) => table(name, labelled("title", "text", "attachments"))),
  table("discord", labelled("name", "content", "embeds")),
  ...["microsoft_teams", "google_chat"].map((name) => table(name, ['message = "text"'])),
  table("webex", ['message = "markdown"']),
].join("");

const slack = (text, value = "shop") => ({ text, attachments: [{ fields: [{ title: "Project", value }] }] });
const discord = (content) => ({
  content,
  embeds: [{ fields: [{ name: "Project", value: "shop" }] }],
  allowed_mentions: { parse: [] },
});
const teams = (text) => ({
  type: "message",
  attachments: [
    {
      contentType: "application/vnd.microsoft.card.adaptive",
      content: { type: "AdaptiveCard", version: "1.2", body: [{ type: "TextBlock", text, wrap: true }] },
    },
  ],
});

async function posted(provider, tables, changes = {}) {
  const { url, requests } = await receiver();
  const to = await destination(webhook(url, `${provider ? `provider = "${provider}"` : ""}\n${tables}`));
  expect(await deliver({ ...EVENT, ...changes }, to)).toEqual([{ sink: "log", type: "webhook", ok: true }]);
  expect(requests).toMatchObject([{ method: "POST", headers: { "content-type": "application/json" } }]);
  return JSON.parse(requests[0].body);
}

describe.each([
  ["built in", ""],
  ["spelled out", SPELLED_OUT],
])("providers %s", (_, tables) => {
  const { message } = EVENT;

  test.each([
    ...["", "raw", ...PLAIN].map((name) => [name, EVENT]),
    ["ifttt", { value1: message, value2: "feedback", value3: "shop" }],
    ["slack", slack(message)],
    ["mattermost", slack(message)],
    ["discord", discord(message)],
    ["microsoft_teams", teams(message)],
    ["google_chat", { text: message }],
    ["webex", { markdown: message }],
  ])("%j gets its exact body", async (provider, body) => {
    expect(await posted(provider, tables)).toEqual(body);
  });

  test.each([
    ["slack", "<!channel> & <@U1>", slack("&lt;!channel&gt; &amp; &lt;@U1&gt;")],
    ["mattermost", "@here <!all> &#64;ana a@b.test", slack("＠here ‹!all> ＠ana a@b.test")],
    ["discord", "@everyone", discord("@everyone")],
    ["google_chat", "<users/all> List<T>", { text: "‹users/all> List<T>" }],
    ["webex", "<@all> <@personEmail:a@b.test>", { markdown: "‹@all> ‹@personEmail:a@b.test>" }],
  ])("%s pings nobody", async (provider, message, body) => {
    expect(await posted(provider, tables, { message })).toEqual(body);
  });

  test("a project's name pings nobody either", async () => {
    expect(await posted("mattermost", tables, { project: "@all" })).toEqual(slack(message, "＠all"));
  });

  test.each([
    ["slack", "&".repeat(3000), slack(`${"&amp;".repeat(799)}…`)],
    ["mattermost", "a".repeat(20_000), slack(`${"a".repeat(16_382)}…`)],
    ["discord", "a".repeat(2000), discord("a".repeat(2000))],
    ["discord", "😀".repeat(1001), discord(`${"😀".repeat(999)}…`)],
  ])("%s gets as much as it takes, cut between characters (%#)", async (provider, message, body) => {
    expect(await posted(provider, tables, { message })).toEqual(body);
  });

  test.each([
    ["microsoft_teams", 28_000],
    ["google_chat", 32_000],
    ["webex", 7439],
  ])("%s gets at most %i bytes", async (provider, limit) => {
    const body = await posted(provider, tables, { message: '日"😀'.repeat(10_000) });
    const bytes = Buffer.byteLength(JSON.stringify(body));
    expect(bytes).toBeLessThanOrEqual(limit);
    expect(bytes).toBeGreaterThan(limit * 0.9);
  });
});

test("a custom map fills skipped slots with null and labels values, unless a field takes the label's place", async () => {
  const map = ['field_label_key = "k"', 'message = "f.2.value"', 'project = "f.0.value"', 'channel = "f.0.k"'];
  expect(await posted("mine", table("mine", map))).toEqual({
    f: [{ k: "feedback", value: "shop" }, null, { k: "Message", value: EVENT.message }],
  });
});

test("a custom map may use any key", async () => {
  const body = await posted("constructor", table("constructor", ['project = "__proto__.name"']));
  expect(JSON.stringify(body)).toBe('{"__proto__":{"name":"shop"}}');
});

test("declaring one provider keeps the others", async () => {
  expect(await posted("webex", table("mine", ['message = "m"']))).toEqual({ markdown: EVENT.message });
});

test("a changed map under a built-in name keeps its protections", async () => {
  const map = table("discord", ['message = "embeds.0.fields.0.value"']);
  expect(await posted("discord", map, { message: "a".repeat(1500) })).toEqual({
    embeds: [{ fields: [{ value: `${"a".repeat(1023)}…` }] }],
    allowed_mentions: { parse: [] },
  });
});

// These only build the request; nothing is sent.
describe("a provider with a name of its own", () => {
  const bodyFor = (address, message, { name = "mine", path = "text" } = {}) =>
    mappedRequest({ ...EVENT, message }, `https://${address}`, name, { paths: { message: path } }).body;

  test.each([
    ["hooks.slack.com/services/x", "<!here>", { text: "&lt;!here&gt;" }],
    [`chat.example/hooks/${"a1".repeat(13)}`, "@here", { text: "＠here" }],
    ["discord.com/api/webhooks/x", "a".repeat(3000), { text: `${"a".repeat(1999)}…`, allowed_mentions: { parse: [] } }],
    ["chat.googleapis.com/v1/spaces/x", "<users/all>", { text: "‹users/all>" }],
    ["webexapis.com/v1/webhooks/x", "<@all>", { text: "‹@all>" }],
    ["x.westus.logic.azure.com/workflows/x", "a".repeat(30_000), { text: `${"a".repeat(25_995)}…` }],
    ["hooks.slack.com.example/x", "<!here>", { text: "<!here>" }],
  ])("gets the guards of the service at %s", (address, message, body) => {
    expect(bodyFor(address, message)).toEqual(body);
  });

  test("gets the guards of a service that its name mentions", () => {
    expect(bodyFor("relay.example", "<!here>", { name: "ops-slack" })).toEqual({ text: "&lt;!here&gt;" });
    expect(bodyFor("relay.example", "<!here>", { name: "slacker" })).toEqual({ text: "<!here>" });
  });

  test("gets the lower limit of a Slack block", () => {
    const { blocks } = bodyFor("hooks.slack.com/x", "a".repeat(3500), { path: "blocks.0.text.text" });
    expect(blocks[0].text.text).toHaveLength(3000);
  });
});
