import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import which from "which";
import { findChromium, launchChromium } from "../../scripts/support/browser.ts";
import { verdictEvidence, verdictLabel } from "../../src/views/verdict.ts";
import { testStore } from "../support/store.ts";
import { demoStore, exported, HOSTILE, storeFullOf, storeOf, storeOfGroups } from "./support.ts";

const PHONE = { viewport: { width: 375, height: 700 } };
const STORES = {
  "the demo store": demoStore,
  "an empty store": testStore,
  "one vent": () => storeOf([{}]),
  "years of vents": () => storeOf(Array.from({ length: 130 }, (_, index) => ({ days: index * 10 }))),
  "hostile text": () => storeFullOf(HOSTILE),
  "CJK and emoji": () => storeFullOf("构建缓存被忽略ビルドが遅い빌드🔥👩‍💻".repeat(8)),
  "an unbroken word": () => storeFullOf("W".repeat(500)),
};

const eventually = (read) => expect.poll(read, { timeout: 20_000 });

const pdftotext = which.sync("pdftotext", { nothrow: true });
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
  async function open(document, { fragment = "", ...options } = {}) {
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
    await page.goto(`http://127.0.0.1:${server.address().port}/${fragment}`);
    return { page, requests, complaints };
  }

  const shownTitles = (page) => page.locator(".problem:visible .title").allTextContents();
  const openTitles = (page) => page.locator(".problem[open] .title").allTextContents();

  async function openEveryGroup(page) {
    await page.locator("details").evaluateAll((all) => all.map((group) => group.toggleAttribute("open")));
  }

  it.each(Object.keys(STORES))("fits a phone, with no complaint and no request, for %s", async (name) => {
    const { page, requests, complaints } = await open(await exported(await STORES[name]()), PHONE);
    await openEveryGroup(page);
    // Cards clip what sticks out of them, so the page's own width would not show it.
    const stickingOut = await page.locator("body *:not(.unseen *, title, option)").evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { left, right } = element.getBoundingClientRect();
        if (!element.checkVisibility()) return [];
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

  it("shows hostile text as text, and searches and filters by it", async () => {
    const { page, complaints } = await open(await exported(storeFullOf(HOSTILE)));
    await page.getByRole("button", { name: "Open all" }).click();
    for (const place of [".title", ".advice", ".sample p", ".output", ".entry", ".fix"]) {
      expect((await page.locator(place).allInnerTexts()).join(), place).toContain(HOSTILE);
    }
    expect([await page.locator("script").count(), await page.locator("img").count()]).toEqual([1, 0]);
    await page.getByRole("searchbox").fill(HOSTILE);
    expect(await shownTitles(page)).toHaveLength(2);
    await page.locator(".labels a", { hasText: '"><img src=x.png>' }).click();
    await eventually(() => shownTitles(page)).toEqual([expect.stringContaining("jq")]);
    await page.goto(`${page.url().split("#")[0]}#q=${encodeURIComponent(HOSTILE)}&state=<img src=x.png>`);
    await eventually(() => page.getByRole("status").innerText()).toContain(HOSTILE);
    expect(await page.title()).toMatch(/^Agent friction report/);
    expect(complaints).toEqual([]);
  });

  it("would run and fetch nothing even if markup got in", async () => {
    const tampered = (await exported(testStore())).replace("<main>", `<main>${HOSTILE}`);
    const { page, complaints } = await open(tampered);
    expect(await page.title()).not.toBe("ran");
    expect(complaints.join("\n")).toMatch(/x\.png.*Content Security Policy/);
  });

  it.each([true, false])("opens the group that a link names, and shows it (scripts: %s)", async (javaScriptEnabled) => {
    const store = storeOfGroups(150);
    const { shortId, title } = await store.group("bug:number-120");
    const { page } = await open(await exported(store), { fragment: `#${shortId}`, javaScriptEnabled });
    await eventually(() => openTitles(page)).toEqual([title]);
    const { y } = await page.locator(".problem[open] .title").boundingBox();
    expect([y > 0, y < 300]).toEqual([true, true]);
    expect(await shownTitles(page)).toHaveLength(150);
    expect(await page.getByRole("searchbox").isVisible()).toBe(javaScriptEnabled);
  });

  it("opens a finding by its id, also once it has a group", async () => {
    const store = await demoStore();
    const { findings } = await store.say("scan");
    const document = await exported(store);
    for (const { id, title } of [findings[0], findings.find(({ recurrenceKey }) => recurrenceKey)]) {
      const { page } = await open(document, { fragment: `#${id}` });
      await eventually(() => openTitles(page)).toEqual([title]);
    }
  });

  it("finds a group past the hundredth, and keeps the search in the address", async () => {
    const document = await exported(storeOfGroups(150));
    const { page } = await open(document);
    await page.keyboard.press("/");
    await page.keyboard.type("BUILD w137x");
    expect(await shownTitles(page)).toEqual(["Widget w137x does not build"]);
    expect(await page.getByRole("status").innerText()).toBe("1 of 150 problems (q=BUILD w137x)");
    const linked = await open(document, { fragment: new URL(page.url()).hash });
    expect(await shownTitles(linked.page)).toEqual(["Widget w137x does not build"]);
    await page.keyboard.type("z");
    await page.getByRole("link", { name: "Show all" }).click();
    await eventually(() => shownTitles(page)).toHaveLength(150);
  });

  it("searches inside closed rows, combines filters, and opens all that are shown", async () => {
    const { page } = await open(await exported(await demoStore()));
    await page.getByRole("searchbox").fill("eaddrinuse");
    expect(await shownTitles(page)).toEqual([expect.stringContaining("test database port")]);
    await page.getByRole("searchbox").clear();
    await page.getByLabel("project", { exact: true }).selectOption("storefront");
    await page.getByLabel("state", { exact: true }).selectOption("resolved");
    await page.getByRole("button", { name: "Open all" }).click();
    expect(await openTitles(page)).toHaveLength(3);
    expect(await openTitles(page)).toEqual(await shownTitles(page));
    await page.getByRole("button", { name: "Close all" }).click();
    expect(await openTitles(page)).toEqual([]);
  });

  it("leads somewhere from every badge and link", async () => {
    const { page } = await open(await exported(await demoStore()));
    const deadEnds = await page.evaluate(async () => {
      const found = [...document.querySelectorAll(".badge:not(a)")].map(({ outerHTML }) => outerHTML);
      const rows = [...document.querySelectorAll(".problem")];
      for (const link of new Map([...document.links].map((each) => [each.hash, each])).values()) {
        link.click();
        await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
        const shown = rows.filter(({ hidden }) => !hidden);
        const leads = link.dataset.filter
          ? shown.length > 0 && shown.length < rows.length && !link.closest(".problem")?.hidden
          : document.getElementById(link.hash.slice(1))?.checkVisibility();
        if (!leads) found.push(link.outerHTML);
      }
      return found;
    });
    expect(deadEnds).toEqual([]);
  });

  it("opens a row from the keyboard", async () => {
    const { page } = await open(await exported(await demoStore()));
    const evidence = page.getByText("EADDRINUSE").first();
    expect(await evidence.isVisible()).toBe(false);
    await page.getByRole("button", { name: "Open all" }).press("Tab");
    await page.keyboard.press("Enter");
    expect(await evidence.isVisible()).toBe(true);
  });

  it.each([
    "",
    "since=7d",
    "since=30d project=storefront",
    "project=shop-api",
    "tool=bash category=tool_failure",
    "resolved",
  ])("gives the verdicts of `outcomes %s`", async (filters) => {
    const store = await demoStore();
    const { page } = await open(await exported(store, filters));
    const { buckets } = (await store.say(`outcomes ${filters} 100`)).reviewOutcomes;
    const judged = buckets.flatMap(({ items }) => items).filter(({ verdict }) => verdict);
    const shares = (text) => text.match(/\d+ of \d+/g);
    const shown = await page
      .locator(".fix")
      .evaluateAll((all) =>
        all.map((fix) => [fix.id, fix.querySelector(".verdict").textContent, fix.querySelector("dl").textContent]),
      );
    expect(judged.map(({ verdict }) => verdict.status)).toContain("held");
    expect(shown.map(([id, label, numbers]) => [id, label, shares(numbers)]).sort()).toEqual(
      judged
        .map((item) => [`fix-${item.shortId}`, verdictLabel(item, Date.now()), shares(verdictEvidence(item))])
        .sort(),
    );
  });

  it.skipIf(!pdftotext).each([true, false])(
    "prints each title and workaround whole, on one sheet (scripts: %s)",
    async (javaScriptEnabled) => {
      const store = await demoStore();
      await store.say(`workaround approve bug:seed-dates-timezone ${"Set `TZ=UTC` before seeding. ".repeat(20)}`);
      const { page } = await open(await exported(store), { javaScriptEnabled });
      const squeezed = (text) => text.normalize("NFKC").replace(/\s/g, "");
      const printed = execFileSync(pdftotext, ["-raw", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
      const sheets = printed.split("\f").map(squeezed);
      const groups = (await store.say("review all 100")).reviewQueue.items;
      const findings = (await store.say("scan 100")).findings.filter(({ recurrenceKey }) => !recurrenceKey);
      const rows = [
        ...groups.map(({ title, approvedWorkaround, recurrenceKey }) => [title, approvedWorkaround, recurrenceKey]),
        ...findings.map(({ title, rule, cause }) => [title, rule, cause?.text]),
      ];
      // The machine may have no font for Japanese.
      const texts = rows.map((row) => row.filter((text) => text && !/\p{Script=Han}/u.test(text)).map(squeezed));
      expect(texts.filter((row) => !sheets.some((sheet) => row.every((text) => sheet.includes(text))))).toEqual([]);
    },
  );

  it("follows the reader's light or dark setting", async () => {
    const { page } = await open(await exported(testStore()));
    const backgroundIn = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    };
    expect(await backgroundIn("light")).toBe("rgb(246, 246, 249)");
    expect(await backgroundIn("dark")).toBe("rgb(15, 15, 22)");
  });
});
