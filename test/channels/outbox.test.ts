import { existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backlogs, outboxFaults } from "../../src/exchange/channels/backlog.ts";
import { configIdOf } from "../../src/exchange/channels/config.ts";
import { runSender, sendAll, startSender } from "../../src/exchange/channels/sender.ts";
import { Outbox } from "../../src/store/outbox.ts";
import { DAY, HOUR } from "../../src/support/time.ts";
import { deliveryWarnings } from "../../src/views/channels.ts";
import { PLAIN } from "../../src/views/style.ts";
import { tempDir } from "../support/temp.ts";
import { destination, EVENT, receiver, webhook } from "./support.ts";

/** A store whose one sink posts to `url`, with a copy waiting for each of `messages`. */
async function waiting(url, messages, { more = "", age = 0 } = {}) {
  const { storeDir } = await destination(webhook(url, more));
  const outbox = new Outbox(storeDir);
  const start = Date.now() - age;
  for (const [n, message] of messages.entries()) {
    await outbox.add({ recordedAt: start + n, ventId: `v${n}`, sink: "log", configId: "store" }, { ...EVENT, message });
  }
  return { storeDir, outbox, folder: join(storeDir, "outbox") };
}

const messagesIn = (requests) => requests.map(({ body }) => JSON.parse(body).message);

test("copies go out oldest first, and the outbox then knows who got them", async () => {
  const { url, requests } = await receiver();
  const { storeDir, outbox } = await waiting(url, ["a", "b", "c"]);
  expect(outbox.sinksThatGot(new Set(["v1"]))).toEqual([]);
  await runSender(storeDir, {});
  expect(messagesIn(requests)).toEqual(["a", "b", "c"]);
  expect([outbox.list(), outbox.sinksThatGot(new Set(["v1"]))]).toEqual([[], ["log"]]);
});

test("a refusal is kept and shown, holds up no other copy, and is sent again only when a person asks", async () => {
  let isMended = false;
  const { url, requests } = await receiver((response, all) =>
    isMended || messagesIn(all).at(-1) !== "a" ? response.end() : response.writeHead(400).end("bad text"),
  );
  const { storeDir } = await waiting(url, ["a", "b"]);
  await runSender(storeDir, {});
  await runSender(storeDir, {});
  expect(messagesIn(requests)).toEqual(["a", "b"]);
  expect(await outboxFaults(storeDir, {})).toMatchObject([{ problem: expect.stringMatching(/log.*400: bad text/) }]);
  isMended = true;
  expect(await sendAll(storeDir, {})).toBe(1);
  expect([messagesIn(requests), await outboxFaults(storeDir, {})]).toEqual([["a", "b", "a"], []]);
});

test("a copy that always fails holds up no other, and stays", async () => {
  const { url, requests } = await receiver((response, all) =>
    response.writeHead(messagesIn(all).at(-1) === "a" ? 500 : 200).end(),
  );
  const { storeDir } = await waiting(url, ["a", "b", "c"]);
  await runSender(storeDir, {});
  expect(messagesIn(requests).filter((message) => message !== "a")).toEqual(["b", "c"]);
  expect(await backlogs(storeDir, {})).toMatchObject([{ waiting: 1, refused: 0, error: "HTTP 500" }]);
});

test("a call that comes during a sender's last try earns another", async () => {
  const { url, requests } = await receiver((response, all) => {
    if (all.length === 2) startSender({ storeDir, env: {} });
    if (all.length === 3) response.end();
  });
  const { storeDir, outbox } = await waiting(url, ["a"], { more: "timeout_ms = 1000" });
  await runSender(storeDir, {});
  expect([requests.length, outbox.list()]).toEqual([3, []]);
});

test("Retry-After pauses the whole sink, for later senders too, and for an hour at most", async () => {
  const { url, requests } = await receiver((response) => response.writeHead(429, { "retry-after": "999999" }).end());
  const { storeDir, outbox } = await waiting(url, ["a", "b"]);
  await runSender(storeDir, {});
  expect(await sendAll(storeDir, {})).toBe(0);
  expect(requests).toHaveLength(1);
  expect(outbox.list()[0].until).toBeLessThanOrEqual(Date.now() + HOUR);
});

test("a copy that still fails after a week is given up", async () => {
  const { url, close } = await receiver();
  await close();
  const { storeDir } = await waiting(url, ["a"], { age: 8 * DAY });
  await runSender(storeDir, {});
  const refusal = expect.stringMatching(/^given up after 7 days: connection failed/);
  expect(await backlogs(storeDir, {})).toMatchObject([{ waiting: 0, refused: 1, refusal }]);
});

test("the outbox is private, and holds nothing of the address or the headers even if the receiver echoes them", async () => {
  const { url } = await receiver((response, [{ url: path, headers }]) =>
    response.writeHead(403).end(`${headers.host} ${path} ${headers["x-auth"]}`),
  );
  const more = '[[sinks.headers]]\nname = "X-Auth"\nenv = "AUTH"';
  const { storeDir, folder } = await waiting(`${url}/damson-plum`, ["a"], { more });
  await runSender(storeDir, { AUTH: "quince" });
  const [file] = readdirSync(folder);
  const text = readFileSync(join(folder, file), "utf8");
  expect(text).toContain("HTTP 403");
  expect(file + text).not.toMatch(/127\.0|damson|quince/);
  expect([folder, join(folder, file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a process without the header's variable leaves the copy for one that has it", async () => {
  const { url, requests } = await receiver();
  const { storeDir } = await waiting(url, ["a"], { more: '[[sinks.headers]]\nname = "X-Auth"\nenv = "AUTH"' });
  await runSender(storeDir, {});
  expect(await backlogs(storeDir, {})).toMatchObject([{ waiting: 1, error: expect.stringContaining("AUTH") }]);
  await runSender(storeDir, { AUTH: "x" });
  expect(messagesIn(requests)).toEqual(["a"]);
});

test("a copy never goes to another config's sink of the same name", async () => {
  const [ours, theirs] = [await receiver(), await receiver()];
  const { storeDir } = await waiting(ours.url, ["a"]);
  const env = { PI_AGENT_VENT_CONFIG: join(tempDir(), "other.toml") };
  writeFileSync(env.PI_AGENT_VENT_CONFIG, webhook(theirs.url));
  await runSender(storeDir, env);
  expect([ours.requests, theirs.requests]).toEqual([[], []]);
  expect(await backlogs(storeDir, env)).toMatchObject([{ error: expect.stringContaining("PI_AGENT_VENT_CONFIG") }]);
  expect(configIdOf(storeDir, { PI_AGENT_VENT_CONFIG: join(storeDir, "config.toml") })).toBe("store");
});

test("copies for a sink that has left the config are kept and shown", async () => {
  const { storeDir } = await waiting((await receiver()).url, ["a"]);
  writeFileSync(join(storeDir, "config.toml"), "");
  expect(await sendAll(storeDir, {})).toBe(0);
  expect(await backlogs(storeDir, {})).toMatchObject([{ waiting: 1, error: expect.stringContaining("no channel") }]);
});

test("a copy that is removed while it is being sent does not come back with the failure", async () => {
  let sinks: string[] = [];
  const { url } = await receiver((response) => {
    sinks = outbox.sinksThatGot(new Set(["v0"]));
    outbox.removeAll(({ ventId }) => ventId === "v0");
    response.writeHead(400).end("a private text");
  });
  const { storeDir, outbox, folder } = await waiting(url, ["a private text"]);
  await runSender(storeDir, {});
  expect([sinks, readdirSync(folder)]).toEqual([["log"], []]);
});

test("a copy is left to a sender that cannot be seen from here until its time is up", async () => {
  const { url, requests } = await receiver();
  const { storeDir, folder } = await waiting(url, ["a"]);
  const claimUntil = (time) => {
    const [file] = readdirSync(folder);
    renameSync(join(folder, file), join(folder, file.replace(/store\..*/, `store.sending.${time}.elsewhere-999999`)));
  };
  claimUntil(Date.now() + HOUR);
  await runSender(storeDir, {});
  expect(requests).toEqual([]);
  claimUntil(Date.now() - 1);
  await runSender(storeDir, {});
  expect(messagesIn(requests)).toEqual(["a"]);
});

test("a damaged copy is shown as refused, and the others go out", async () => {
  const { url, requests } = await receiver();
  const { storeDir, outbox, folder } = await waiting(url, ["a", "b", "c"]);
  writeFileSync(join(folder, outbox.list()[0].file), '{"id":"a1');
  writeFileSync(join(folder, outbox.list()[1].file), "null\n");
  await runSender(storeDir, {});
  expect(messagesIn(requests)).toEqual(["c"]);
  expect(await backlogs(storeDir, {})).toMatchObject([{ refused: 2, refusal: "its file is damaged" }]);
});

test("a sink has room for 1,000 copies, and only a refused one gives way", async () => {
  const { outbox, folder } = await waiting((await receiver()).url, ["a"]);
  for (let n = 1; n < 1000; n++) writeFileSync(join(folder, `${n}.old${n}.log.store.waiting.0`), "");
  const add = (sink) => outbox.add({ recordedAt: Date.now(), ventId: "new", sink, configId: "store" }, EVENT);
  await expect(add("log")).rejects.toThrow("1000 copies wait already");
  await add("other");
  outbox.move(outbox.list()[5], "refused");
  await add("log");
  expect(outbox.list().filter(({ sink, state }) => sink === "log" && state === "waiting")).toHaveLength(1000);
});

test("the list of sent copies stays under two files of a mebibyte", async () => {
  const storeDir = tempDir();
  const outbox = new Outbox(storeDir);
  const id = (n) => String(n).padStart(1000, "0");
  for (let n = 0; n < 4000; n++) outbox.noteSent(id(n), "log");
  const sizes = readdirSync(join(storeDir, "outbox")).map((file) => statSync(join(storeDir, "outbox", file)).size);
  expect(sizes.map((size) => size < 2 ** 20 + 1100)).toEqual([true, true]);
  expect(outbox.sinksThatGot(new Set([id(3000)]))).toEqual(["log"]);
});

test("a linked outbox is refused and reported", async () => {
  const [storeDir, elsewhere] = [tempDir(), tempDir()];
  symlinkSync(elsewhere, join(storeDir, "outbox"));
  const adding = new Outbox(storeDir).add({ recordedAt: 1, ventId: "v", sink: "log", configId: "store" }, EVENT);
  await expect(adding).rejects.toThrow("is a symlink");
  expect(await outboxFaults(storeDir, {})).toMatchObject([{ problem: expect.stringContaining("is a symlink") }]);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("a sender that outlives its store does not make it again", () => {
  const storeDir = join(tempDir(), "gone");
  new Outbox(storeDir).noteSent("v", "log");
  expect(existsSync(storeDir)).toBe(false);
});

test("a reply warns of a copy only when something has gone wrong", () => {
  const hook = { sink: "team", type: "webhook", ok: false };
  const deliveries = [
    { ...hook, ok: true },
    { ...hook, isWaiting: true },
    { ...hook, isWaiting: true, error: "HTTP 503" },
    { ...hook, error: "HTTP 404" },
  ];
  expect(deliveryWarnings(deliveries, PLAIN)).toEqual([
    "Stored, but not sent to team yet: HTTP 503",
    "Stored, but not sent to team: HTTP 404",
  ]);
});
