import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { Rpc } from "../../scripts/support/rpc.ts";
import { CLI } from "../../scripts/support/run.ts";
import { vent } from "../../scripts/support/scripted-model.ts";
import { Outbox } from "../../src/store/outbox.ts";
import { EVENT, receiver, webhook } from "../channels/support.ts";
import { json, sandbox } from "../support/pi.ts";

const TEXTS = ["The build cache is never hit on CI", "The staging proxy drops long uploads"];
const NEVER = "timeout_ms = 600000";
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });
const messagesIn = (requests) => requests.map(({ body }) => JSON.parse(body).message);

async function boxSendingTo(url, more = "") {
  const box = await sandbox();
  mkdirSync(box.storeDir, { recursive: true, mode: 0o700 });
  writeFileSync(join(box.storeDir, "config.toml"), webhook(url, more), { mode: 0o600 });
  return { box, outbox: new Outbox(box.storeDir) };
}

/** Answers nothing until `comeBack`, and keeps the messages that it has taken since. */
async function hangingReceiver() {
  const taken = [];
  let isBack = false;
  const server = await receiver((response, all) => isBack && response.end(void taken.push(messagesIn(all).at(-1))));
  return { ...server, taken, comeBack: () => (isBack = true) };
}

/** Kills the sender that holds a copy, as a restart of the machine would. */
async function killSender(outbox) {
  const [, pid] = await eventually(() =>
    outbox
      .list()[0]
      .file.match(/sending.*-(\d+)$/)
      .slice(),
  );
  process.kill(Number(pid), "SIGKILL");
  await eventually(() => expect(outbox.list()[0].state).toBe("waiting"));
}

async function mcp(box) {
  const client = new Client({ name: "test-client", version: "1" });
  const { cwd, env } = box;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

test("Pi neither waits for a webhook that hangs nor stays for it, and its next start sends every copy", async () => {
  const server = await hangingReceiver();
  const { box, outbox } = await boxSendingTo(server.url, NEVER);
  const results = await box.session(TEXTS.map((summary) => vent({ summary })));
  expect(results[0].details.deliveries).toEqual([{ sink: "log", type: "webhook", ok: false, isWaiting: true }]);
  await eventually(() => expect(server.requests).toHaveLength(1));
  await killSender(outbox);
  server.comeBack();
  await box.session([]);
  await eventually(() => expect([server.taken, outbox.list()]).toEqual([TEXTS, []]));
});

test("a Pi in RPC mode sends the copies that an earlier process left waiting, with no call made", async () => {
  const { url, requests } = await receiver();
  const { box, outbox } = await boxSendingTo(url);
  await outbox.add({ recordedAt: Date.now(), ventId: "left", sink: "log", configId: "store" }, EVENT);
  const pi = new Rpc(box);
  onTestFinished(() => pi.close());
  await eventually(() => expect([messagesIn(requests), outbox.list()]).toEqual([[EVENT.message], []]));
});

test("nor does the MCP server wait, and its next start sends every copy", async () => {
  const server = await hangingReceiver();
  const { box, outbox } = await boxSendingTo(server.url, NEVER);
  const client = await mcp(box);
  for (const summary of TEXTS) await client.callTool({ name: "agent_vent", arguments: { summary } });
  await client.close();
  await eventually(() => expect(server.requests).toHaveLength(1));
  await killSender(outbox);
  server.comeBack();
  await mcp(box);
  await eventually(() => expect([server.taken, outbox.list()]).toEqual([TEXTS, []]));
});

test("a receiver that answers after the CLI has left gets the vent once", async () => {
  const held = [];
  const { url, requests } = await receiver((response) => held.push(response));
  const { box, outbox } = await boxSendingTo(url, NEVER);
  const { deliveries } = await json(box, "record", TEXTS[0]);
  expect(deliveries).toMatchObject([{ ok: false, isWaiting: true, error: "no answer within a second" }]);
  await eventually(() => expect(held).toHaveLength(1));
  expect((await box.cli("channels")).stdout).toContain("waiting  1 copy for log: being sent");
  held[0].end();
  await eventually(() => expect(outbox.list()).toEqual([]));
  expect(messagesIn(requests)).toEqual([TEXTS[0]]);
});

test("senders that race send each copy once", async () => {
  const { url, requests } = await receiver((response) => setTimeout(() => response.end(), 5));
  const { box, outbox } = await boxSendingTo(url);
  const messages = Array.from({ length: 150 }, (_, n) => `m${n}`);
  for (const message of messages) {
    await outbox.add(
      { recordedAt: Date.now(), ventId: message, sink: "log", configId: "store" },
      { ...EVENT, message },
    );
  }
  await Promise.all([1, 2, 3, 4].flatMap(() => [box.cli("channels", "send"), box.cli("stats")]));
  await eventually(() => expect(outbox.list()).toEqual([]));
  expect(messagesIn(requests).sort()).toEqual(messages.sort());
});

test("a refused copy shows in channels and the next reply, until it is sent or dropped", async () => {
  let status = 404;
  const { url } = await receiver((response) => response.writeHead(status).end("no_service"));
  const { box, outbox } = await boxSendingTo(url);
  expect((await box.cli("record", TEXTS[0])).code).toBe(0);
  await eventually(() => expect(outbox.list()).toMatchObject([{ state: "refused" }]));
  expect((await box.cli("channels")).stdout).toContain("refused  1 copy for log: HTTP 404: no_service");
  const [reply] = await box.session([vent({ summary: TEXTS[1] })]);
  expect(reply.text).toContain("an earlier copy failed: HTTP 404");
  expect((await box.cli("channels", "send")).code).toBe(1);
  expect(await json(box, "channels", "clear", "other")).toMatchObject({ cleared: 0 });
  status = 200;
  expect(await box.cli("channels", "send")).toMatchObject({ code: 0, stdout: "Sent 2 copies. None waits.\n" });
  status = 404;
  await box.cli("record", "The linter ignores its own config file");
  await eventually(() => expect(outbox.list()).toMatchObject([{ state: "refused" }]));
  expect(await json(box, "channels", "clear")).toMatchObject({ cleared: 1 });
});

test("a vent reaches a collector with its group, project, severity and agent, through a proxy", async () => {
  const [collector, proxy] = [await receiver(), await receiver()];
  const { box } = await boxSendingTo(collector.url, 'provider = "otlp"');
  const client = await mcp({ ...box, env: { ...box.env, HTTP_PROXY: proxy.url } });
  const report = { summary: TEXTS[0], severity: "high", recurrenceKey: "bug:cache" };
  await client.callTool({ name: "agent_vent", arguments: report });
  await eventually(() => expect(proxy.requests).toMatchObject([{ url: `${collector.url}/v1/logs` }]));
  const [{ attributes }] = JSON.parse(proxy.requests[0].body).resourceLogs[0].scopeLogs[0].logRecords;
  expect(Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue]))).toMatchObject({
    "agent_vent.group": "bug:cache",
    "agent_vent.project": "shop-api",
    "agent_vent.severity": "high",
    "agent_vent.agent": "test-client",
  });
});
