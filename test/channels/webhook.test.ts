import { expect, test } from "vitest";
import { deliver } from "../../src/exchange/channels/deliver.ts";
import { proxyFor, withJitter } from "../../src/exchange/channels/webhook.ts";
import { destination, EVENT, receiver, webhook } from "./support.ts";

const header = (env = "AUTH") => `[[sinks.headers]]\nname = "X-Auth"\nenv = "${env}"`;

async function send(url, more = "", env = {}, signal = undefined) {
  const [delivery] = await deliver(EVENT, { ...(await destination(webhook(url, more), env)), signal });
  return delivery;
}

test("headers come from the environment, and a URL's credentials become basic auth", async () => {
  const { url, requests } = await receiver();
  await send(`${url.replace("//", "//ana:p%40ss@")}/hook?x=1`, header(), { AUTH: "Bearer abc" });
  const headers = { "x-auth": "Bearer abc", authorization: `Basic ${btoa("ana:p@ss")}` };
  expect(requests).toMatchObject([{ url: "/hook?x=1", headers }]);
});

test.each([
  [header(), {}, "missing environment variable AUTH"],
  [header("Bearer hunter2"), {}, "missing environment variable named by headers[0].env"],
  [header(), { AUTH: "hunter2\nmore" }, "headers[0] is not a valid HTTP header"],
  ['provider = "p"\n[providers.p]\nmessage = "a.0"\nproject = "a.b"', {}, "both a list and a table"],
])("a request that cannot be made is not sent (%#)", async (more, env, expected) => {
  const { url, requests } = await receiver();
  const { error } = await send(url, more, env);
  expect(error).toContain(expected);
  expect(error).not.toContain("hunter2");
  expect(requests).toEqual([]);
});

test("a refused connection is reported without the address", async () => {
  const { url, close } = await receiver();
  await close();
  expect((await send(url)).error).toBe("connection failed (ECONNREFUSED); check the url and the receiver");
});

test("a silent receiver times out", async () => {
  const { url } = await receiver(() => {});
  expect((await send(url, "timeout_ms = 100")).error).toMatch(/^timed out after 100 ms/);
});

test("the caller can cancel", async () => {
  const caller = new AbortController();
  const { url } = await receiver(() => caller.abort());
  expect((await send(url, "", {}, caller.signal)).error).toBe("cancelled");
});

test("a 429 is retried only after Retry-After", async () => {
  let open = false;
  const { url, requests } = await receiver((response) => {
    if (open) return response.end();
    setTimeout(() => (open = true), 900);
    response.writeHead(429, { "retry-after": "1" }).end();
  });
  expect(await send(url)).toMatchObject({ ok: true });
  expect(requests).toHaveLength(2);
});

test.each(["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])(
  "Retry-After %s is past the timeout, so it fails",
  async (wait) => {
    const { url, requests } = await receiver((response) =>
      response.writeHead(429, { "retry-after": wait }).end("slow"),
    );
    expect((await send(url)).error).toBe("HTTP 429: slow");
    expect(requests).toHaveLength(1);
  },
);

test.each([
  [500, 4],
  [404, 1],
])("a lasting %i is given up after %i attempts", async (status, attempts) => {
  const { url, requests } = await receiver((response) => response.writeHead(status).end("no\n\n luck"));
  expect(await send(url)).toEqual({ sink: "log", type: "webhook", ok: false, error: `HTTP ${status}: no luck` });
  expect(requests).toHaveLength(attempts);
});

test("a redirect is not followed", async () => {
  const elsewhere = await receiver();
  const { url } = await receiver((response) => response.writeHead(307, { location: elsewhere.url }).end(elsewhere.url));
  expect((await send(url)).error).toBe("HTTP 307: redirects are not followed; set url to the final address");
  expect(elsewhere.requests).toEqual([]);
});

test("a refusal that echoes the request gives nothing away", async () => {
  const { url } = await receiver((response, [{ url: path, headers }]) => {
    const echoes = [headers.host, path, decodeURIComponent(path).replaceAll("/", "\\/"), ...Object.values(headers)];
    response.writeHead(400).end(`\x1b[31mbad ${echoes.join(" ")} quince, medlar ${"word ".repeat(200)}`);
  });
  const secretUrl = `${url.replace("//", "//ana:medlar@")}/T01/damson-plum?sig=green%2Bgage`;
  const { error } = await send(secretUrl, header(), { AUTH: "Key quince" });
  expect(error).toMatch(/^HTTP 400: bad \[redacted\].*…$/);
  expect(error).not.toMatch(new RegExp(`127\\.0|T01|damson|gage|quince|medlar|${btoa("ana:medlar").slice(0, 8)}`));
  expect(error.length).toBeLessThanOrEqual("HTTP 400: ".length + 512);
});

test("an endless refusal is not read to its end", async () => {
  const { url } = await receiver((response) => response.writeHead(400).write("x".repeat(100_000)));
  expect((await send(url, "timeout_ms = 600000")).error).toBe("HTTP 400");
});

test("sinks run at once and fail alone", async () => {
  const waiting = [];
  const { url } = await receiver((response) => {
    if (waiting.push(response) === 2)
      for (const each of waiting) each.writeHead(each.req.url === "/a" ? 403 : 200).end();
  });
  const sinks = ["a", "b"].map((name) => webhook(`${url}/${name}`).replace("log", name)).join("");
  const to = await destination(`${sinks}[[channels]]\nname = "feedback"\ndescription = "All"\nsinks = ["a", "b"]`);
  expect(await deliver(EVENT, to)).toMatchObject([
    { sink: "a", ok: false },
    { sink: "b", ok: true },
  ]);
});

test("a dropped connection is tried again, and Google Chat gets the same requestId both times", async () => {
  const { url, requests } = await receiver((response, all) => (all.length === 1 ? response.destroy() : response.end()));
  expect(await send(`${url}/?key=a%20b&token=c%3D`, 'provider = "google_chat"')).toMatchObject({ ok: true });
  const asked = "/?key=a%20b&token=c%3D&requestId=a1B2c3D4-1772600767000";
  expect(requests).toMatchObject([{ url: asked }, { url: asked }]);
});

test("Discord is asked to wait until the message is saved, by a client that names itself", async () => {
  const { url, requests } = await receiver();
  await send(url, 'provider = "discord"');
  await send(`${url}/?wait=false`, 'provider = "discord"');
  await send(url);
  expect(requests.map(({ url, headers }) => `${url} ${headers["user-agent"].replace(/[\d.]+/, "V")}`)).toEqual([
    "/?wait=true DiscordBot (pi-agent-vent, V)",
    "/?wait=false DiscordBot (pi-agent-vent, V)",
    "/ pi-agent-vent/V",
  ]);
});

test("waits are spread between half and all of their length", () => {
  const waits = Array.from({ length: 200 }, () => withJitter(1000));
  expect(waits.filter((wait) => wait < 500 || wait > 1000)).toEqual([]);
  expect(Math.max(...waits) - Math.min(...waits)).toBeGreaterThan(250);
});

test("a request goes through HTTP_PROXY, with its password, unless NO_PROXY names the receiver", async () => {
  const [target, proxy] = [await receiver(), await receiver()];
  await send(`${target.url}/a`, "", { http_proxy: proxy.url.replace("http://", "ana:medlar@") });
  await send(`${target.url}/b`, "", { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
  await send(`${target.url}/c`, "", { HTTPS_PROXY: proxy.url });
  const headers = { "proxy-authorization": `Basic ${btoa("ana:medlar")}` };
  expect(proxy.requests).toMatchObject([{ url: `${target.url}/a`, headers }]);
  expect(target.requests).toMatchObject([{ url: "/b" }, { url: "/c" }]);
});

test("an https receiver is asked for by a tunnel, which shows the proxy no path", async () => {
  const [target, proxy] = [await receiver(), await receiver()];
  const tunnels = [];
  proxy.server.on("connect", ({ url }, socket) => socket.end("HTTP/1.1 403 No\r\n\r\n", () => tunnels.push(url)));
  const { error } = await send(`${target.url.replace("http", "https")}/hunter2`, "", { HTTPS_PROXY: proxy.url });
  expect(tunnels).toEqual([new URL(target.url).host]);
  expect(error).toContain("the proxy");
});

test("a proxy address that cannot be read is named but not quoted, and nothing goes round it", async () => {
  const { url, requests } = await receiver();
  const { error } = await send(url, "", { HTTP_PROXY: "http://ana:hunter2@127.0.0.1:port" });
  expect([error, requests]).toEqual(["the proxy's address is not valid; check HTTPS_PROXY and HTTP_PROXY", []]);
});

test("a receiver on this machine is not sent through a proxy on another", () => {
  const env = { HTTP_PROXY: "proxy.example:3128" };
  expect(proxyFor(new URL("http://localhost:4318"), env)).toBeUndefined();
  expect(proxyFor(new URL("https://chat.example"), env)).toBe("http://proxy.example:3128");
});
