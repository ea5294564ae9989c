import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { loadConfig } from "../../src/exchange/channels/config.ts";
import { tempDir } from "../support/temp.ts";

export const EVENT = {
  id: "a1B2c3D4",
  timestamp: "2026-03-04T05:06:07.000Z",
  channel: "feedback",
  message: "The build cache is never hit.",
  project: "shop",
};

/** Where to deliver, under a config file holding `toml`. */
export async function destination(toml, env = {}) {
  const storeDir = tempDir();
  writeFileSync(join(storeDir, "config.toml"), toml);
  return { config: await loadConfig(storeDir, env), storeDir, workspace: tempDir(), env };
}

/** A config whose default channel posts to `url`. */
export const webhook = (url, more = "") => `[[sinks]]\nname = "log"\ntype = "webhook"\nurl = "${url}"\n${more}\n`;

/** A loopback server that keeps its requests and answers each with `answer(response, requests)`. */
export async function receiver(answer = (response, _requests) => response.writeHead(204).end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    answer(response, requests);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close, server };
}
