import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { remoteUrl, shownUrl, withoutCredentials } from "../../src/exchange/sync/remote-url.ts";
import { bareRepository, machine } from "../support/team.ts";
import { tempDir } from "../support/temp.ts";

const caller = { cwd: tempDir(), env: {} };

test.each([
  ["https://git.test/acme/vents.git", "https://git.test/acme/vents.git"],
  ["https://ada:s3cret@git.test:8443/vents", "https://git.test:8443/vents"],
  ["https://s3cret@git.test/vents?token=s3cret", "https://git.test/vents"],
  ["https://ada:s3/cr@t@git.test/vents", "https://git.test/vents"],
  ["ssh://git@[::1]:22/vents", "ssh://[::1]:22/vents"],
  ["git@git.test:acme/vents.git", "git.test:acme/vents.git"],
  ["work:vents", "work:vents"],
  ["file:///srv/vents.git", "file:///srv/vents.git"],
])("%s is taken, and shown as %s", (url, shown) => {
  expect([remoteUrl(` ${url} `, caller), shownUrl(url)]).toEqual([url, shown]);
});

test.each([
  "--upload-pack=program",
  "-u",
  "ext::program",
  "ext::program /path",
  "fd::3",
  "helper://git.test/vents",
  "ssh://-oProxyCommand=program/vents",
  "ssh://git@-oProxyCommand=program/vents",
  "git@-oProxyCommand=program:vents",
  "git.test:-vents",
  "https://git.test/a\nb",
  "https://git.test/a b",
  "ada:s3cret@git.test/vents",
])("%j is refused, and not repeated", (url) => {
  expect(() => remoteUrl(url, caller)).toThrow(/^That is not a remote's URL\. Use [^=]*folder\.$/);
});

test("a folder is kept by its full path, and must exist", () => {
  const path = bareRepository(join(caller.cwd, "our vents.git"));
  expect(remoteUrl("our vents.git", caller)).toBe(path);
  expect(() => remoteUrl("origin", caller)).toThrow("does not exist");
});

test("no part of a credential is left in git's message", () => {
  const url = "https://ada:s3cret%21/tail@git.test/vents";
  expect(withoutCredentials(`${url}: bad port s3cret! in ada:s3cret%21/tail`, url)).not.toMatch(/s3cret|tail/);
});

test("a credential reaches the server, and is shown nowhere and stored only in the private settings", async () => {
  let isUp = true;
  const server = createServer(({ headers, url }, response) => {
    if (headers.authorization !== `Basic ${btoa("ada:plainword")}`) {
      response.writeHead(401, { "www-authenticate": "Basic" }).end();
    } else if (isUp) response.end(url.endsWith("HEAD") ? "ref: refs/heads/main\n" : "");
    else response.writeHead(500, { "content-type": "text/plain" }).end("No access for plainword");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const ada = await machine("Ada");
  const results = [await ada.say(`sync add http://ada:plainword@127.0.0.1:${server.address().port}/vents.git`)];
  results.push(await ada.sync());
  isUp = false;
  const { message } = await ada.sync().catch((error) => error);
  expect(message).toContain("No access for");
  expect(JSON.stringify([results, message])).not.toContain("plainword");

  const paths = readdirSync(ada.home, { recursive: true }).map((name) => join(ada.home, name));
  const holders = paths.filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes("plainword"));
  expect(holders).toEqual([ada.path("sync.json")]);
  expect(statSync(holders[0]).mode & 0o077).toBe(0);
});
