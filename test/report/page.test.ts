import { describe, expect, it } from "vitest";
import { BOUNDARY } from "../../src/model/vocabulary.ts";
import { html } from "../../src/views/report/html.ts";
import { tempDir } from "../support/temp.ts";
import { demoStore, exported, HOSTILE, storeFullOf, storeOf } from "./support.ts";

const textOf = (page) =>
  page
    .replace(/<head>.*<\/head>|<[^>]+>/gs, " ")
    .replaceAll("&#39;", "'")
    .replace(/\s+/g, " ");
const ticksOf = (page) => [...page.matchAll(/class="tick"[^>]*>([^<]+)/g)].map(([, tick]) => tick);

describe("the html tag", () => {
  it("escapes values, in lists too, and leaves nested markup alone", () => {
    expect(html`<p title="${`"'`}">${["<&>", html`<b>${0}</b>`]}</p>`.source).toBe(
      '<p title="&quot;&#39;">&lt;&amp;&gt;<b>0</b></p>',
    );
  });

  it("prints nothing for a part that was left out", () => {
    expect(html`a${false}${undefined}b`.source).toBe("ab");
  });
});

describe("the report", () => {
  it("gives the totals, the fixes and the boundary", async () => {
    const text = textOf(await exported(await demoStore()));
    expect(text).toMatch(/Time lost 22 h .* Vents 90 .* Groups 14 11 open.* Fixes that held 2 of 3 1 regressed/);
    expect(text).toContain("regressed after 20d Integration tests fail because the test database port is taken");
    expect(text).toContain("held for 41d New shells start on a Node too old for the build");
    expect(text).toContain("Projects By vents storefront 43 shop-api 37 infra 10");
    expect(text.split(BOUNDARY)).toHaveLength(2);
  });

  it("tells an approved workaround from a suggested one", async () => {
    const text = textOf(await exported(await demoStore()));
    expect(text).toContain("Approved by a person Stop the old container first");
    expect(text).toContain("Suggested, not approved After editing openapi.yaml");
  });

  it("keeps the totals whole when the lists are cut, and says that they are", async () => {
    const page = await exported(await demoStore(), { limit: 2 });
    expect(page.match(/<details/g)).toHaveLength(2);
    expect(textOf(page)).toMatch(/Vents 90 .* Costliest groups 2 of 14\. .* Fixes 2 of 3\. /);
  });

  it("names its filters", async () => {
    const text = textOf(await exported(await demoStore(), { reviewState: "new", tool: "terraform" }));
    expect(text).toMatch(/Only state=new tool=terraform .* Vents 4 /);
  });

  it("tells an empty store from filters that match nothing", async () => {
    expect(textOf(await exported(tempDir()))).toContain("No vents yet");
    expect(textOf(await exported(await storeOf([{}]), { tool: "none" }))).toContain(
      "Nothing matches The store holds 1 vent.",
    );
  });

  it("stacks severities to scale, the gravest lowest", async () => {
    const page = await exported(await storeOf(["low", "low", "low", "critical"].map((severity) => ({ severity }))));
    expect(page).toMatch(/<rect class="low" [^>]*y="0%" [^>]*height="75%"/);
    expect(page).toMatch(/<rect class="critical" [^>]*y="75%" [^>]*height="25%"/);
    expect(textOf(page)).toContain(": 3 low, 1 critical");
  });

  it.each([
    [1, ["0", "1"]],
    [7, ["0", "2", "4", "6", "8"]],
    [2100, ["0", "1,000", "2,000", "3,000"]],
  ])("rules a peak of %i in round, whole numbers", async (count, ticks) => {
    expect(ticksOf(await exported(await storeOf(Array(count).fill({}))))).toEqual(ticks);
  });

  it("leaves out what a bare, undated vent cannot tell", async () => {
    const page = await exported(await storeOf([{ createdAt: "some time" }]));
    expect(textOf(page)).toContain("The build cache is ignored");
    expect(page).not.toMatch(/NaN|undefined|Vents over time|<h2>(Tools|Projects|Fixes)/);
  });

  it("lets no stored text become markup", async () => {
    expect(await exported(await storeFullOf(HOSTILE))).not.toMatch(/<script|<img/);
  });
});
