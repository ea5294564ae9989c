import { once } from "node:events";
import { createServer } from "node:http";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { findChromium, launchChromium } from "../../scripts/support/browser.ts";
import { tempDir } from "../support/temp.ts";
import { demoStore, exported, HOSTILE, storeFullOf, storeOf } from "./support.ts";

const PHONE = { viewport: { width: 375, height: 700 } };
const STORES = {
  "the demo store": demoStore,
  "an empty store": tempDir,
  "one vent": () => storeOf([{}]),
  "years of vents": () => storeOf(Array.from({ length: 130 }, (_, index) => ({ daysAgo: index * 10 }))),
  "hostile text": () => storeFullOf(HOSTILE),
  "CJK and emoji": () => storeFullOf("构建缓存被忽略ビルドが遅い빌드🔥👩‍💻".repeat(8)),
  "an unbroken word": () => storeFullOf("W".repeat(500)),
};

const hasChromium = findChromium() !== undefined;
// Vitest drops the console output of a file in which no test runs.
if (!hasChromium) process.stderr.write("Skipped the report's browser tests: Chromium is not on PATH.\n");

describe.skipIf(!hasChromium)("the report in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Served over HTTP, where a browser would ask for an icon and for any relative address. */
  async function open(document, options = {}) {
    const requests = new Set();
    const complaints = [];
    const server = createServer((request, response) => {
      requests.add(`http://${request.headers.host}${request.url}`);
      response.setHeader("content-type", "text/html").end(document);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage(options);
    onTestFinished(() => page.close().finally(() => server.close()));
    page.on("request", (request) => requests.add(request.url()));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return { page, requests, complaints };
  }

  async function openEveryGroup(page) {
    await page.locator("details").evaluateAll((all) => all.map((group) => group.toggleAttribute("open")));
  }

  it.each(Object.keys(STORES))("fits a phone, with no complaint and no request, for %s", async (name) => {
    const { page, requests, complaints } = await open(await exported(await STORES[name]()), PHONE);
    await openEveryGroup(page);
    // Cards clip what sticks out of them, so the page's own width would not show it.
    const stickingOut = await page.locator("body *:not(.unseen *, title)").evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { left, right } = element.getBoundingClientRect();
        const frame = (element.closest(".card") ?? document.body).getBoundingClientRect();
        const isCut = element.matches(".card, .title") && element.scrollWidth > element.clientWidth;
        return isCut || left < frame.left || right > frame.right ? element.outerHTML.slice(0, 80) : [];
      }),
    );
    expect(stickingOut).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    expect(complaints).toEqual([]);
    expect([...requests]).toEqual([page.url()]);
  });

  it("shows hostile text as text", async () => {
    const { page } = await open(await exported(await storeFullOf(HOSTILE)));
    await openEveryGroup(page);
    for (const place of [".group .title", ".workaround", ".sample p", ".evidence", ".entry", ".reference", ".fix"]) {
      expect(await page.locator(place).first().innerText(), place).toContain(HOSTILE);
    }
    expect(await page.locator("script, img").count()).toBe(0);
    expect(await page.title()).toMatch(/^Agent friction report/);
  });

  it("would run and fetch nothing even if markup got in", async () => {
    const tampered = (await exported(tempDir())).replace("<main>", `<main>${HOSTILE}`);
    const { page, complaints } = await open(tampered);
    expect(await page.title()).not.toBe("ran");
    expect(complaints.join("\n")).toMatch(/x\.png.*Content Security Policy/);
  });

  it("opens the costliest group from the keyboard", async () => {
    const { page } = await open(await exported(await demoStore()));
    const evidence = page.getByText("EADDRINUSE");
    expect(await evidence.isVisible()).toBe(false);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await evidence.isVisible()).toBe(true);
  });

  it("follows the reader's light or dark setting", async () => {
    const { page } = await open(await exported(tempDir()));
    const backgroundIn = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    };
    expect(await backgroundIn("light")).toBe("rgb(246, 246, 249)");
    expect(await backgroundIn("dark")).toBe("rgb(15, 15, 22)");
  });
});
