import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/exchange/channels/config.ts";
import { tempDir } from "../support/temp.ts";
import { destination, webhook } from "./support.ts";

const FULL = `default_channel = "tools"

[logging]
jsonl_dir = " ~/logs "

[[channels]]
name = "tools"
description = "Broken tools"
sinks = ["log", "chat"]

[[sinks]]
name = "log"
type = "jsonl"

[[sinks]]
name = "chat"
type = "webhook"
provider = " slack "
url = "http://127.0.0.1/hunter2"

[[sinks.headers]]
name = "Authorization"
env = "CHAT_AUTH"
`;
const HOME = { HOME: "/home/ana" };

test("no file and an empty file both give the defaults", async () => {
  const absent = await loadConfig(join(tempDir(), "not-made-yet"), {});
  expect(absent).toMatchObject({ path: undefined, defaultChannel: "feedback" });
  expect(absent.channels).toMatchObject([{ name: "feedback", sinks: [{ name: "log", type: "jsonl" }] }]);
  expect((await destination("")).config.channels).toEqual(absent.channels);
});

test.each([
  ["plain", FULL],
  ["with a BOM and CRLF", `\ufeff${FULL.replaceAll("\n", "\r\n")}`],
])("a vent-mcp config loads: %s", async (_, toml) => {
  const chat = { provider: "slack", timeoutMs: 10_000, headers: [{ name: "Authorization", env: "CHAT_AUTH" }] };
  expect((await destination(toml, HOME)).config).toMatchObject({
    defaultChannel: "tools",
    jsonlDir: "/home/ana/logs",
    channels: [{ name: "tools", description: "Broken tools", sinks: [{ type: "jsonl" }, chat] }],
  });
});

test("PI_AGENT_VENT_CONFIG chooses the file, which must then exist", async () => {
  const { storeDir } = await destination("");
  const env = { ...HOME, PI_AGENT_VENT_CONFIG: join(tempDir(), "other.toml") };
  await expect(loadConfig(storeDir, env)).rejects.toThrow("other.toml: config file not found");
  writeFileSync(env.PI_AGENT_VENT_CONFIG, FULL);
  expect((await loadConfig(storeDir, env)).defaultChannel).toBe("tools");
});

const edited = (from, to) => FULL.replace(from, to);
const provider = (table) => `# mine\n[providers.mine]\n${table}`;

test.each([
  [edited('/hunter2"', "/hunter2"), "failed to parse config file. Mend the TOML at line 19"],
  [`\`\`\`toml\n${FULL}`, "line 1, column 1 (illegal character in key)"],
  [Buffer.from(`\ufeff${FULL}`, "utf16le"), "Save it as UTF-8"],
  [edited("http://", "ftp://"), "config.toml: sinks[1].url must be an http or https URL"],
  [edited("http://", "ftp://").replaceAll("\n", "\r\n"), "config.toml: sinks[1].url must be"],
  [edited("url =", "uri ="), "config.toml: sinks[1].uri is not a known key"],
  [edited(/url =.*/, ""), "config.toml: sinks[1].url is missing"],
  [edited(/url = (.*)/, "$1 = 1"), "config.toml: sinks[1].… is not a known key"],
  [edited(/url = .*/, "hunter2Xk9 = 1"), "config.toml: sinks[1].… is not a known key"],
  [edited('" slack "', '"hunter2"'), "config.toml: sinks[1].provider must be one of: zapier"],
  [edited('"jsonl"', '"hunter2"'), "config.toml: sinks[0].type must be jsonl, markdown or webhook"],
  [edited('"jsonl"', '"jsonl"\nurl = "hunter2"'), "config.toml: sinks[0].url is not a known key; use name, type"],
  [edited('name = "chat"', 'name = "log"'), "config.toml: sinks[1].name repeats"],
  [edited('name = "tools"', 'name = "My tools"'), "config.toml: channels[0].name must be 1 to 64"],
  [edited('"Broken tools"', '" "'), "config.toml: channels[0].description must not be blank"],
  [
    edited('["log", "chat"]', '[\n"log",\n"hunter2",\n]'),
    "config.toml: channels[0].sinks[1] must be one of: log, chat",
  ],
  [edited('"chat"]', '"log"]'), "config.toml: channels[0].sinks[1] repeats a sink"],
  [edited('["log", "chat"]', "[]"), "config.toml: channels[0].sinks must list at least one"],
  [edited(/"webhook".*/s, '"jsonl"'), "config.toml: channels[0].sinks[1] is a second jsonl sink"],
  [edited("[[channels]]", "[channels]"), "config.toml: channels must be a list"],
  [edited('"tools"', '"other"'), "config.toml: default_channel must be set to one of: tools"],
  [`${FULL}[[sinks.headers]]\nname = "AUTHORIZATION"\nenv = "B"`, "config.toml: sinks[1].headers[1].name repeats"],
  [webhook("http://127.0.0.1", "timeout_ms = 0"), "config.toml: sinks[0].timeout_ms must be a whole number above zero"],
  ['[[sinks]]\nname = "md"\ntype = "markdown"', "config.toml: sinks are not used by any channel"],
  ["logging = 3", "config.toml: logging must be a table"],
  [provider('field_label_key = "k"'), "config.toml: providers.mine must map at least one"],
  [provider('body = "text"'), "config.toml: providers.mine.body is not a known key"],
  [provider('message = "a..b"'), "config.toml: providers.mine.message must be a dotted path"],
  [provider('message = "0.a"'), "providers.mine.message must be a dotted path"],
  [provider('message = "a.65"'), "providers.mine.message must be a dotted path"],
  [provider('message = "a"\nproject = "a.b"'), "config.toml: providers.mine.project overlaps the path of message"],
  [provider('message = "a"\nfield_label_key = "a.b"'), "config.toml: providers.mine.field_label_key may hold only"],
])("bad config %# names its place and quotes no value", async (toml, expected) => {
  const error = await destination(toml, HOME).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "config", message: expect.stringContaining(expected) });
  expect(error.message).toContain("config.toml");
  expect(error.message).not.toContain("hunter2");
});

test("without HOME, a ~ is the account's home folder", async () => {
  expect((await destination(FULL)).config.jsonlDir).toBe(`${homedir()}/logs`);
});
