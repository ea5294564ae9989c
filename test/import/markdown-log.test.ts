import { expect, test } from "vitest";
import { read } from "./support.ts";

const CLEAN = `# VENT

Feedback log. Things that got in the way.

## 26-03-04 10:15 — flaky tests

The suite hangs.

## What I tried
- a rerun
### 2026-03-01 run
## 26-03-04 10:15

Der Linter ändert nichts. 遅い。
`;

const texts = async (content) => (await read(content)).entries.map(({ text }) => text);

test.each([
  ["as pi-vent writes it", CLEAN],
  ["with CRLF and a BOM", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with bare CRs", CLEAN.replaceAll("\n", "\r")],
  ["under another title", CLEAN.replace("# VENT", "Ärgernisse")],
  ["with four-digit years", CLEAN.replaceAll("## 26", "## 2026")],
  ["with a hyphen for the dash", CLEAN.replace("—", "-")],
  ["with colour codes", CLEAN.replace("## 26-03-04 10:15\n", "\x1b[1m## 26-03-04 10:15\x1b[0m\n")],
  ["with trailing spaces", CLEAN.replaceAll("\n", "  \n")],
  ["with a closing rule and no last newline", `${CLEAN}\n---`],
])("VENT.md %s", async (_, content) => {
  const createdAt = "2026-03-04T09:15:00.000Z";
  const writtenAt = "2026-03-04T10:15:00.000";
  const text = "The suite hangs.\n\n## What I tried\n- a rerun\n### 2026-03-01 run";
  expect(await read(content)).toEqual({
    format: "pi-vent",
    entries: [
      { line: 5, createdAt, writtenAt, text, tags: ["flaky tests"] },
      { line: 12, createdAt, writtenAt, text: "Der Linter ändert nichts. 遅い。", tags: [] },
    ],
    ignored: 0,
    unreadable: [],
  });
});

test.each([
  ...["26-03-14", "2026/3/14", "14.03.2026", "14/03/2026", "3/14/2026", "[2026-03-14]"]
    .concat("14 Mar 2026", "Sat, March 14th, 2026")
    .map((date) => [date, "2026-03-14T11:00:00.000Z"]),
  ["03/03/2026", "2026-03-03T11:00:00.000Z"],
  ["2026-07-14 9:05", "2026-07-14T07:05:00.000Z"],
  ["2026-07-14 at 9:05 PM", "2026-07-14T19:05:00.000Z"],
  ["2026-07-14 12:05am UTC", "2026-07-14T00:05:00.000Z"],
  ["2026-07-14T09:05:06.5-04:30", "2026-07-14T13:35:06.500Z"],
  ["2026-07-14 09:05 UTC+8", "2026-07-14T01:05:00.000Z"],
])("the date %s is read", async (date, createdAt) => {
  expect((await read(`## ${date} — ci\nSlow.`)).entries).toMatchObject([
    { line: 1, createdAt, text: "Slow.", tags: ["ci"] },
  ]);
});

test("dated bullets are entries, with their following lines", async () => {
  const log = `# Log
## March
- 2026-03-01: First,
  on two lines.
* **2026-03-02 08:00** — Second.
## April
1. [2026-04-01] --force is ignored.
## 26-04-02 10:00

Fourth.

- 2026-04-03 - Fifth.`;
  expect(await texts(log)).toEqual(["First,\non two lines.", "Second.", "--force is ignored.", "Fourth.", "Fifth."]);
  expect((await read(log)).unreadable).toEqual([]);
});

test.each([
  "It broke twice.\n\n- 2026-03-01: first\n- 2026-03-04 09:00: again",
  "These will expire:\n- 2026-05-01 the certificate\n- 2026-06-01 the key",
  "- lint is slow\n- so is the build",
  "See below.\n## 22.11.0 broke it\n## 1-to-1 mapping\n## 404 errors\n### 26-03-O2 run",
  "Counts differ.\n- 10/11/12 passed",
  "The pattern `a\\.b` never matches.",
])("an entry keeps its own text: %j", async (text) => {
  expect(await texts(`## 26-03-04 10:00\n\n${text}\n`)).toEqual([text]);
});

test("under a heading that is only a date, each bullet is an entry", async () => {
  const log =
    "## March\n### 2026-03-04\n\n- **Lint** is slow\n  - on save\n* [ ] `make` hangs\n\n---\n## April\n### 2026-04-01\n1. --force fails";
  expect(await read(log)).toMatchObject({
    entries: [
      { line: 4, writtenAt: "2026-03-04T12:00:00.000", text: "**Lint** is slow\n- on save" },
      { line: 6, writtenAt: "2026-03-04T12:00:00.000", text: "`make` hangs" },
      { line: 11, writtenAt: "2026-04-01T12:00:00.000", text: "--force fails" },
    ],
    unreadable: [],
  });
});

test.each([
  "## 2026-03-04\nI tried:\n- a\n- b",
  "## 2026-03-04\n- a\n- b\n\nNeither worked.",
  "## 2026-03-04 — ci\n- a\n- b",
])("bullets that come with prose or a title stay one entry: %j", async (log) => {
  expect(await texts(log)).toHaveLength(1);
});

test.each([
  "26-03-O2 11:00 — docs",
  "2O26-03-02",
  "26-0302 11:00",
  "2026-03-022",
  "02.O3.2026",
  "2 Marhc 2026",
  "Marhc 2, 2026",
  "2026年3月14日",
  "14. März 2026",
  "14 de marzo de 2026",
])("the unreadable date %s is named, and joins no other entry", async (heading) => {
  expect(
    await read(`## 26-03-01 10:00\nFirst.\n## ${heading}\nSecond.\n- more\n## 26-03-03 10:00\nThird.`),
  ).toMatchObject({
    entries: [{ text: "First." }, { text: "Third." }],
    unreadable: [{ line: 3, reason: expect.stringContaining("the date cannot be read") }],
  });
});

test("a heading with nothing under it is its own text", async () => {
  expect(await texts("## 2026-03-04 - The proxy drops uploads")).toEqual(["The proxy drops uploads"]);
});

test("what cannot be read is named by line, and costs no other entry", async () => {
  const { entries, unreadable } = await read(`# VENT
## Undated
Lost.
- 2026-03-01 Kept.
- Undated too.
## 01/02/2026
Either month.
## 26-02-30 10:00
No such day.
## 26-03-04 10:00
## 26-03-05 10:00
Also kept.`);
  expect(entries.map(({ text }) => text)).toEqual(["Kept.", "Also kept."]);
  expect(unreadable.map(({ line, reason }) => `${line} ${reason.split(/[;,]/)[0]}`)).toEqual([
    "2 no date",
    "5 no date",
    "6 the date is ambiguous",
    "8 there is no such date or time",
    "10 a date with no text",
  ]);
});

test("a VENT.md with no entry yet is empty, not foreign", async () => {
  expect(await read("# VENT\n\nFeedback log.\n")).toMatchObject({ format: "pi-vent", entries: [], unreadable: [] });
});

test.each([
  ["- 2026-09-10 — RESOLVED in review. Lint is slow.", "RESOLVED in review"],
  ["- 2026-09-10 — **RESOLVED (#12):** Lint is slow.", "RESOLVED (#12)"],
  ["- 2026-09-10 — FIXED Lint is slow.", undefined],
  ["- 2026-09-10 [resolved] Lint is slow.", undefined],
  ["- 2026-09-10 Fixed: Lint is slow.", undefined],
  ["- 2026-09-10 Lint is slow. (fixed in 3f2a)", "fixed in 3f2a"],
  ["- 2026-09-10 Lint is slow. — RESOLVED by caching", "RESOLVED by caching"],
  ["- [x] 2026-09-10 Lint is slow.", undefined],
  ["- ~~2026-09-10 Lint is slow.~~", undefined],
  ["## 2026-09-10\n- [x] Lint is slow.", undefined],
  ["## 2026-09-10 (resolved)\nLint is slow.", undefined],
  ["## 2026-09-10 — ci\nLint is slow.\n**Status:** fixed", undefined],
  ["## Resolved\n### 2026-09-10\nLint is slow.", undefined],
])("%j is resolved, and the mark is no part of its text", async (log, note) => {
  const { entries } = await read(log);
  expect(entries).toMatchObject([{ text: "Lint is slow.", closing: { state: "resolved" } }]);
  expect(entries[0].closing.note).toBe(note);
});

test.each([
  "Fixed timeouts make the suite flaky. Use polling.",
  "Resolved paths differ on macOS: /var is a link.",
  "The import is not RESOLVED by the bundler.",
  "The job is NOT FIXED",
  "FIXED_PORT is ignored. Nobody knows why.",
  "The job hangs. It prints:\nstatus: done",
  "Columns overflow (fixed width)",
  "Fixed-point numbers round wrongly.",
])("%j stays open", async (text) => {
  const [entry] = (await read(`- 2026-09-10 ${text}`)).entries;
  expect([entry.text, entry.closing]).toEqual([text, undefined]);
});

test("an undated log has its entries under chapters, and instructions and examples are not entries", async () => {
  const { entries, unreadable } = await read(`# Friction log

How to add one:
- Keep it short.

\`\`\`
## 2026-01-01 — An example of one
\`\`\`

## Open
- Lint is slow.

### Thumbnails need a native library
Nobody listed it.
- Install libvips.

## Fixed-point maths
- Totals round wrongly.

## Resolved
- The seed script fails.`);
  expect(entries.map(({ text, fields, closing }) => [fields?.summary ?? text, closing?.state])).toEqual([
    ["Lint is slow.", undefined],
    ["Thumbnails need a native library", undefined],
    ["Totals round wrongly.", undefined],
    ["The seed script fails.", "resolved"],
  ]);
  expect(unreadable).toEqual([]);
});

test.each([
  ["(codex): Lint is slow.", { agent: "codex", text: "Lint is slow." }],
  ["gpt-5 — Lint is slow.", { agent: "gpt-5", text: "Lint is slow." }],
  ["Codex hangs — on save.", { text: "Codex hangs — on save." }],
  ["**Lint is slow** — on each save", { fields: { summary: "Lint is slow" } }],
  [
    "Lint is slow.\n  **Severity:** major\n  **Workaround:** lint one file",
    { severity: "high", fields: { workaround: "lint one file" } },
  ],
])("the bullet %j gives %j", async (text, entry) => {
  expect((await read(`- 2026-09-10 — ${text}`)).entries).toMatchObject([entry]);
});

test("a line with a time and a model opens an entry, unless it is quoted in another", async () => {
  const stamped = "2026-07-08T21:13:30.864Z - gpt-5 - ada\n\nLint is slow.\n";
  expect((await read(`# Papercuts\n\n${stamped}\n${stamped}`)).entries).toMatchObject([
    { createdAt: "2026-07-08T21:13:30.864Z", agent: "gpt-5", text: "Lint is slow." },
    { line: 7 },
  ]);
  expect(await texts(`## 26-03-04 10:00\n\nThe log says:\n${stamped}`)).toHaveLength(1);
});
