import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as kit from "pi-tui";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { jsonl, piLog } from "../../scripts/support/logs.ts";
import { execute } from "../../src/actions/execute.ts";
import { requestFromLine } from "../../src/actions/requests.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { InboxState } from "../../src/inbox/state.ts";
import { wrapping } from "../../src/views/layout.ts";
import { PLAIN } from "../../src/views/style.ts";
import { widthOf } from "../../src/views/table.ts";
import { oldEvent, oldVent, testStore } from "../support/store.ts";
import { fixture } from "../support/temp.ts";

/** It would clear the screen, set the title, write the clipboard, ring, and reverse what follows. */
const HOSTILE = "\x1b[2J\x1b]0;owned\x07\x1b]52;c;b3duZWQ=\x1b\\\x9b31m\x07\r\x08\u202e";
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROL = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;
const marked = (text) => `${text} ${HOSTILE}after`;

const store = testStore();
const person = { via: "cli", role: "person", cwd: store.cwd, env: { HOME: store.home } };
const logs = join(store.home, "logs");
let findingId = "";

/** Real notes, wide characters, and escape codes in every stored and logged text. */
beforeAll(async () => {
  const notes = readFileSync(fixture("labelled-notes.jsonl"), "utf8").trim().split("\n").slice(0, 40);
  const texts = ["evidence", "expected", "actual", "reproduction", "workaround", "tool", "packageName"];
  const context = Object.fromEntries(["cwd", "branch", "agent", "model", "author"].map((name) => [name, marked(name)]));
  const hostile = { ...Object.fromEntries(texts.map((name) => [name, marked(name)])), tags: [marked("tag")], context };
  const recent = { createdAt: new Date().toISOString(), severity: "high", minutesLost: 90 };
  store.write("vents.jsonl", [
    ...notes.map((line, at) => oldVent(`other:${"a-long-key-".repeat(7)}${at}`, { summary: JSON.parse(line).summary })),
    oldVent("bug:wide", { ...recent, summary: "构建缓存在切换分支后失效 🔥👩‍💻 ".repeat(12) }),
    oldVent("bug:hostile", { ...recent, ...hostile, summary: marked("The terminal misbehaves") }),
    oldVent(`bug:${marked("key")}`, { ...recent, summary: marked("The terminal misbehaves again") }),
  ]);
  const about = { recurrenceKey: "bug:hostile" };
  store.write("review-events.jsonl", [
    oldEvent({ ...about, eventType: "review_state", state: "acknowledged", note: marked("note"), ref: marked("ref") }),
    oldEvent({ ...about, eventType: "group_title", title: marked("The terminal misbehaves") }),
  ]);
  const steps = [
    { command: `frob ${marked("--now")}`, exit: 127, output: `${HOSTILE}\nbash: frob: command not found\n${HOSTILE}` },
    { command: `npx frob ${marked("--now")}` },
  ];
  mkdirSync(logs);
  for (const id of ["a", "b", "c"]) {
    writeFileSync(join(logs, `${id}.jsonl`), jsonl(piLog({ id, cwd: `/srv/${marked("app")}`, steps })));
  }
  findingId = (await store.say(`scan ${logs}`)).findings[0].id;
  await store.say("resolve bug:wide ref=4be21c0");
  await store.say(`workaround approve bug:hostile ${"Use the other terminal. ".repeat(9)}`);
});

describe.each([60, 80, 120])("at %i columns", (width) => {
  test.each([
    "top 50 state=all",
    "review all 50",
    "summary",
    "list 50",
    "search terminal",
    "outcomes",
    "compare",
    "facets",
    "show bug:wide",
    "show bug:hostile",
    "show FINDING",
    "review similar bug:hostile",
    "regroup",
    "scan LOGS",
    "workaround list",
    "retention candidates",
    "retention preview bug:hostile",
    "stats",
    "doctor",
    "help",
    "help all",
    "help record",
  ])("%s fits, and holds no escape code", async (line) => {
    const request = requestFromLine(line.replace("FINDING", findingId).replace("LOGS", logs));
    const text = (await execute(request, person, store.db)).text(wrapping({ ...PLAIN, width, isScreen: true }));
    const isCommand = (row) => row.trimStart().startsWith("agent-vent ");
    expect(text.split("\n").filter((row) => widthOf(row) > width && !isCommand(row))).toEqual([]);
    expect(text).not.toMatch(CONTROL);
  });

  test("each row of the inbox fills the screen exactly, and holds no escape code", async () => {
    const plain = (text) => text;
    const state = await InboxState.open(person, store.db, { paths: [logs], reviewState: "all" });
    const palette = { paint: (_, text) => text, border: plain, selected: plain };
    const inbox = new Inbox(state, { kit, palette, rows: () => 70, redraw() {} }, () => {});
    const frame = () => inbox.render(width);
    await vi.waitFor(() => expect(frame()[0]).toContain("1 of 44 all"), 20_000);
    let seen = "";
    for (let row = 1; row <= 44; row++) {
      await vi.waitFor(
        () => {
          expect(frame()[0]).toContain(`${row} of 44`);
          expect(state.listing.detail ?? state.listing.selected.finding).toBeDefined();
        },
        { timeout: 20_000, interval: 1 },
      );
      expect(frame().map(kit.visibleWidth)).toEqual(Array(70).fill(width));
      seen += `${frame().join("\n")}\n`;
      inbox.handleInput("j");
    }
    state.close();
    expect(seen).toMatch(/evidence 31m\s+after/);
    expect(seen).toContain("npx frob");
    expect(seen).not.toMatch(CONTROL);
  });
});
