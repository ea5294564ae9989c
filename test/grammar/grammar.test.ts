import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { requestFromArgv, requestFromLine, requestFromTool } from "../../src/actions/requests.ts";
import { ACTIONS } from "../../src/actions/table.ts";
import { commandPrinter } from "../../src/grammar/commands.ts";
import { completionOf } from "../../src/grammar/completion.ts";
import { wordsOf } from "../../src/grammar/syntax.ts";
import { toolInputOf } from "../../src/grammar/tool-input.ts";
import { VentError } from "../../src/support/errors.ts";
import { testStore } from "../support/store.ts";

const AGENT = { role: "agent", via: "tool" };
const plain = ({ action, params }) => [wordsOf(action).join(" "), params];

test.each([
  ["", "summary", {}],
  [
    "review Tag=a,b 500 Escalation-Drafted package_name=@Scope/Name tags=c",
    "review",
    { reviewState: "escalation_drafted", limit: 100, tags: ["a", "b", "c"], packageName: "scope-name" },
  ],
  [
    'review set wontfix bug:x it\'s "fine", state=open',
    "review set",
    { reviewState: "dismissed", recurrenceKey: "bug:x", reviewNote: 'it\'s "fine", state=open' },
  ],
  ["curate remove 'a key' \"one note\"", "curate remove", { sourceRecurrenceKey: "a key", curationNote: "one note" }],
  ["import C:\\Users\\me\\VENT.md", "import", { path: "C:\\Users\\me\\VENT.md" }],
  [
    'record CI=1 breaks npm --force evidence="two words" --severity high',
    "record",
    { summary: "CI=1 breaks npm --force", evidence: "two words", severity: "high" },
  ],
  ["record git push --tags hangs on tool=x forever", "record", { summary: "git push --tags hangs on tool=x forever" }],
  ["record pytest -h prints nothing", "record", { summary: "pytest -h prints nothing" }],
  [
    "workaround approve k run grep --text ERROR on it",
    "workaround approve",
    { recurrenceKey: "k", text: "run grep --text ERROR on it" },
  ],
  ["search slow state=new 5", "search", { query: "slow", limit: 5, reviewState: "new" }],
  ["search error 401", "search", { query: "error 401" }],
  ["search slow build 5 state=new", "search", { query: "slow build", limit: 5, reviewState: "new" }],
  ["scan a 'b c' 3 since=2026/8/1", "scan", { paths: ["a", "b c"], limit: 3, since: "2026/8/1" }],
  ["setup --remove codex", "setup", { mode: "remove", client: "codex" }],
  ["retention --help", "help", { topic: "retention" }],
])("reads %j", (line, words, params) => {
  expect(plain(requestFromLine(line))).toEqual([words, params]);
});

test.each([
  ["review sideways", '"sideways". Use new, acknowledged'],
  ["compare dismissed", '"dismissed". Use a whole number'],
  ["review categroy=bug", 'Did you mean "category"?'],
  ["review category=nope", '"nope" is not valid for category. Use bug,'],
  ["review tool=", '"tool=" has no value'],
  ["review tag=!!!", '"!!!" is not valid for tag'],
  ["top since=01/02/2026", "with the year first"],
  ["top since=2026-02-30", "with the year first"],
  ["record The build is slow severty=high", 'Did you mean "severity"?'],
  ["record The build is slow minutes=9999", "a number from 0 to 1440"],
  ["review set bug:x dismissed", '"bug:x" is not valid for state'],
  [`review ${"tag=a ".repeat(201)}`, "at most 200 options"],
  ["retention archive bug:x", "Missing <token>"],
  ["retention", "Usage: retention preview <key>"],
  ["tpo", 'Did you mean "top"?'],
  ["close k", 'Did you mean "resolve"?'],
  ["frobnicate", '"help" lists the commands'],
  ["acknowledge k", 'Did you mean "ack"?'],
  ["merge a b", 'Did you mean "curate merge"?'],
  ["curate mrege a b", 'Did you mean "curate merge"?'],
  ["review shwo k", 'Did you mean "review show"?'],
  ["review resolvd", '"resolvd". Use new, acknowledged'],
  ["amend k evidence=", "or clear=evidence to empty it"],
  ["curate split a", '"split" cannot follow "curate"'],
])("refuses %j, naming the word and what would be right", (line, message) => {
  expect(() => requestFromLine(line)).toThrow(
    expect.objectContaining({ code: "usage", message: expect.stringContaining(message) }),
  );
});

test.each([
  [{ action: "review", recurrenceKey: "k", limit: "3" }, "review show k 3"],
  [{ action: "review", args: "set new k" }, "review set new k"],
  [{ action: "set_review", args: "new k", reviewNote: "why" }, "review set new k why"],
  [
    { action: "curate", curationAction: "rename", sourceRecurrenceKey: "a", targetRecurrenceKey: "b" },
    "curate rename a b",
  ],
  [{ action: "retention", recurrenceKey: "k", summary: null }, "retention preview k"],
  [{ action: "retention", retentionAction: "candidates", reviewState: "dismissed" }, "retention candidates dismissed"],
  [{ action: "export", exportFormat: "json", args: "tag=a", somethingElse: 1 }, "export json tag=a"],
  [{ action: "review", args: "similar k" }, "review similar k"],
])("the tool call %j means %j", (input, line) => {
  const request = requestFromTool(input, AGENT);
  expect(plain(request)).toEqual(plain(requestFromLine(line)));
  expect(plain(requestFromTool(toolInputOf(request), AGENT))).toEqual(plain(request));
});

test("help's examples are commands that parse, and its everyday commands exist", async () => {
  const { say } = testStore();
  const { commands } = await say("help all", { via: "cli" });
  const examples = commands.flatMap(({ name, examples }) => examples.map((line) => [name, line]));
  expect(examples.length).toBeGreaterThan(15);
  for (const [name, line] of examples) expect(plain(requestFromLine(line))[0]).toBe(name);

  const everyday = (await say("help")).shown.match(/(?<=^ {2})\w+( \w+)?/gm);
  expect(everyday[0]).toBe("inbox");
  expect(commands.map(({ name }) => name)).toEqual(expect.arrayContaining(everyday));
});

test("any text is either a request or a usage error", () => {
  const word = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(...ACTIONS.flatMap(wordsOf), "tag=", "--", '"', "\\", "constructor=1", "__proto__", "--limit", "7"),
  );
  fc.assert(
    fc.property(fc.array(word), fc.jsonValue(), (words, value) => {
      const input = {
        action: words[0],
        args: words.slice(1).join(" "),
        tags: value,
        limit: value,
        category: value,
        curationAction: value,
      };
      completionOf(ACTIONS, words.join(" "));
      for (const read of [
        () => requestFromLine(words.join(" ")),
        () => requestFromArgv(words),
        () => requestFromTool(input, AGENT),
      ]) {
        try {
          expect(ACTIONS).toContain(read().action);
        } catch (error) {
          expect(error).toBeInstanceOf(VentError);
        }
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

describe("a printed command parses back to its request", () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."ab7 \"'\\$`=;*~#!(é数-"), minLength: 1 })
    .map((some) => some.replace(/ +/g, " ").trim())
    .filter((some) => some !== "" && some !== "--" && some !== "-h");
  const shell = (command) =>
    execFileSync("bash", ["-c", command.replace("agent-vent", "printf '%s\\0'")], { encoding: "utf8" }).split("\0");
  test.each([
    ["slash", 500, (command) => requestFromLine(command.replace("/agent_vent ", ""))],
    ["tool", 500, (command) => requestFromTool(JSON.parse(command.replace("agent_vent ", "")), AGENT)],
    ["cli", 40, (command) => requestFromArgv(shell(command))],
  ])("at the %s interface", (via, numRuns, parse) => {
    const print = commandPrinter(via);
    fc.assert(
      fc.property(text, text, (a, b) => {
        expect(parse(print("curate", "merge", a, b)).params).toEqual({
          sourceRecurrenceKey: a,
          targetRecurrenceKey: b,
        });
        expect(parse(print("review", "new", `project=${a}`)).params).toEqual({ reviewState: "new", project: a });
      }),
      { seed: 5, numRuns },
    );
  });
});

test.each([
  ["", "retention", undefined],
  ["review ", "show", undefined],
  ["review set ", "resolved", undefined],
  ["review new ", "category=", undefined],
  ["top by=", "minutes", undefined],
  ["review set new ", undefined, "keys"],
  ["ack k ", undefined, "keys"],
  ["compare tool=", undefined, "tools"],
])("completes %j", (line, word, offers) => {
  const opening = completionOf(ACTIONS, line);
  expect([opening.suggestions.find((each) => each.word === word)?.word, opening.offers]).toEqual([word, offers]);
});
