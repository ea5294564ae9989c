import { describe, expect, it, onTestFinished, vi } from "vitest";
import { BOUNDARY } from "../../src/model/vocabulary.ts";
import { html } from "../../src/views/report/html.ts";
import { oldEvent, testStore } from "../support/store.ts";
import { daysAgo, demoStore, exported, storeOf, storeOfGroups } from "./support.ts";

const textOf = (page) =>
  page
    .replace(/<head>.*<\/head>|<script>.*<\/script>|<\/?(?:i|code|b|small)\b[^>]*>/gs, "")
    .replace(/<[^>]+>/g, " ")
    .replaceAll("&#39;", "'")
    .replace(/\s+/g, " ");
const rowCount = (page) => page.split('<details class="problem"').length - 1;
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
  it("gives the totals, each fix before and since, and the boundary", async () => {
    const text = textOf(await exported(await demoStore()));
    expect(text).toContain("From 102 vents and the logs of 96 sessions.");
    expect(text).toContain("Fixes 5 regressed: 1 held: 2 no new vents: 2");
    expect(text).toMatch(/port is taken regressed after \d+d .* before 7 vents in \d+d since 7 vents in 29d/);
    expect(text).toMatch(/`rg` is not found held .* before 9 of 15 sessions since 0 of 17 sessions/);
    expect(text.split(BOUNDARY)).toHaveLength(2);
  });

  it("lists every group and finding once, a finding that has a group as that group", async () => {
    const store = await demoStore();
    const { findings } = await store.say("scan 100");
    const loose = findings.filter(({ recurrenceKey }) => !recurrenceKey);
    const page = await exported(store);
    expect([loose.length > 0, loose.length < findings.length]).toEqual([true, true]);
    expect(rowCount(page)).toBe((await store.keys()).length + loose.length);
    for (const { id } of findings) expect(page).toContain(` id="${id}"`);
    expect(textOf(page)).toContain("AGENTS.md, line 8, tells agents to do this - Run the fast tests");
  });

  it("tells an approved workaround from a suggestion and from a finding's rule", async () => {
    const text = textOf(await exported(await demoStore()));
    expect(text).toContain("approved by a person Stop the old container first");
    expect(text).toContain("Suggested, not approved After editing openapi.yaml");
    expect(text).toMatch(/Rule from the logs, not approved [^.]*test:unit/);
  });

  it.each([
    ["project=storefront", "unquoted square brackets", "test:unit"],
    ["since=10d", "test:unit", "rg useCart"],
    ["category=tool_failure", "test:unit", "The generated API client"],
    ["category=workflow", "The generated API client", "test:unit"],
    ["tool=terraform", "The staging token", "test:unit"],
    ["tool=bash", "test:unit", "The staging token"],
    ["resolved", "rg useCart", "test:unit"],
  ])("applies %s to groups and findings alike, and names it", async (filter, kept, dropped) => {
    const text = textOf(await exported(await demoStore(), filter));
    expect(text).toMatch(new RegExp(`Only (state=)?${filter} .*${kept}`));
    expect(text).not.toContain(dropped);
  });

  it("holds no text of another project", async () => {
    const inProject = (project, summary, days) => ({ recurrenceKey: "bug:a", summary, days, context: { project } });
    const store = storeOf([inProject("/srv/bank", "Ledger export hangs", 3), inProject("/srv/shop", "It hangs", 2)]);
    await store.say("resolve bug:a");
    const text = textOf(await exported(store, "project=shop"));
    expect(text).toContain("It hangs no new vents");
    expect(text).not.toContain("Ledger export");
  });

  it("keeps a failed fix on record after the group is reopened or resolved again", async () => {
    const store = storeOf([9, 5].map((days) => ({ recurrenceKey: "bug:a", days })));
    store.write("review-events.jsonl", [
      oldEvent({ recurrenceKey: "bug:a", state: "resolved", createdAt: daysAgo(7) }),
    ]);
    for (const verb of ["ack", "resolve"]) {
      await store.say(`${verb} bug:a`);
      expect(textOf(await exported(store)), verb).toMatch(/failed earlier: 1 .* The fix of [\d-]+ failed on/);
    }
  });

  it("shows a possible regression on the new group and on the fix", async () => {
    const store = testStore();
    const record = async (summary) => store.group((await store.say(`record ${summary}`)).record.recurrenceKey);
    const fixed = await record("Tests hang when DATABASE_URL=postgres://u@db/x is set");
    await store.say(`resolve ${fixed.shortId}`);
    const again = await record("Tests hang when DATABASE_URL is set");
    expect(textOf(await exported(store))).toMatch(
      new RegExp(`It may be back as ${again.shortId}\\. .* may be ${fixed.shortId} again`),
    );
  });

  it("says what it left out past its size, and keeps the totals whole", async () => {
    const store = storeOfGroups(2003);
    const page = await exported(store);
    expect(rowCount(page)).toBe(2000);
    expect(textOf(page)).toMatch(/Open problems 2,003 .* Only the first 2,000 of 2,003 .* the other 3,/);
    expect(rowCount(await exported(store, "2"))).toBe(2);
    expect(rowCount((await store.tool({ action: "export", exportFormat: "html" })).shown)).toBe(20);
  });

  it("shows each wording once with its count, and says when a list is cut", async () => {
    const vents = Array.from({ length: 36 }, (_, index) => ({
      recurrenceKey: "bug:a",
      evidence: `try ${index % 12}.`,
    }));
    const states = Array.from({ length: 11 }, () => oldEvent({ recurrenceKey: "bug:a", state: "acknowledged" }));
    const text = textOf(await exported(storeOf(vents).write("review-events.jsonl", states)));
    expect(text).toContain("36 vents: the latest 10 of 12 wordings");
    expect(new Set(text.match(/3 times, last on [^.]+ try \d+\./g)).size).toBe(10);
    expect(text).toContain("History: the latest 10 of 11");
  });

  it("says that a line of the store could not be read", async () => {
    const store = storeOf([{}]);
    store.write("vents.jsonl", `{"id": broken\n${store.text()}`);
    expect(textOf(await exported(store))).toContain("From 1 vent. 1 line of the store could not be read.");
  });

  it("says what to do when there is nothing to show", async () => {
    expect(textOf(await exported(testStore()))).toMatch(/Nothing to report yet .* agent-vent scan .* agent-vent setup/);
    expect(textOf(await exported(storeOf([{}]), "tool=none"))).toContain("Nothing matches The store holds 1 vent.");
  });

  it("leaves out what a bare, undated vent cannot tell", async () => {
    const page = await exported(storeOf([{ createdAt: "some time" }]));
    expect(textOf(page)).toContain("The build cache is ignored");
    expect(page.replace(/<head>.*<\/head>/s, "")).not.toMatch(/NaN|undefined|1970|<h2>(Vents|Tools|Projects|Fixes)/);
  });
});

describe("the timeline", () => {
  const withEarlierDay = (vents) => storeOf([{ days: 5 }, ...vents]);

  it("stacks severities to scale, the gravest lowest", async () => {
    const page = await exported(withEarlierDay(["low", "low", "low", "critical"].map((severity) => ({ severity }))));
    expect(page).toMatch(/<rect class="low" [^>]*y="0%" [^>]*height="75%"/);
    expect(page).toMatch(/<rect class="critical" [^>]*y="75%" [^>]*height="25%"/);
    expect(textOf(page)).toContain(": 3 low, 1 critical");
  });

  it.each([
    [1, ["0", "1"]],
    [7, ["0", "2", "4", "6", "8"]],
    [2100, ["0", "1,000", "2,000", "3,000"]],
  ])("rules a peak of %i in round, whole numbers", async (count, ticks) => {
    expect(ticksOf(await exported(withEarlierDay(Array(count).fill({}))))).toEqual(ticks);
  });

  it.each([
    ["Asia/Tokyo", "2026-03-02: 1 medium 2026-03-03: 1 medium"],
    ["America/Los_Angeles", "2026-03-01: 1 medium 2026-03-02: 1 medium"],
  ])("counts by the local day in %s", async (zone, bars) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    const store = storeOf(["2026-03-01T15:10:00Z", "2026-03-03T01:00:00Z"].map((createdAt) => ({ createdAt })));
    expect(textOf(await exported(store))).toContain(`${bars} Problems`);
  });
});
