import { expect, test } from "vitest";
import { RecentFailures } from "../../src/advice/recent-failures.ts";

const PNPM = "pnpm: command not found";
const EDIT = "edit: Could not find the exact text in <path>";
const PORT = "Address already in use";
const ran = (command) => ({ tool: "bash", input: { command }, output: "" });

function session() {
  const recent = new RecentFailures();
  recent.note(PNPM, ran("pnpm test"));
  recent.note(EDIT, { tool: "edit", input: { path: "src/server.js" }, output: "" });
  recent.note(PORT, ran("npx vite --port 3000"));
  return recent;
}

test("counts each signature by itself", () => {
  const recent = session();
  expect([recent.note(PNPM, ran("pnpm i")), recent.note("jq: command not found", ran("jq"))]).toEqual([2, 1]);
});

test.each([
  ["pnpm is not installed here", undefined, [PNPM]],
  ["The package manager is missing", "pnpm", [PNPM]],
  ["Edits keep failing unless the text matches exactly", undefined, [EDIT]],
  ["server.js mixes tabs and spaces", "edit", [EDIT]],
  ["The dev server cannot start: address already in use", undefined, [PORT]],
  ["jq: command not found, so the test script cannot run", "bash", []],
  ["The README is out of date and already hard to use", undefined, []],
  ["The help text is confusing", undefined, []],
])("%s", (vent, tool, signatures) => expect(session().about(vent, tool)).toEqual(signatures));

test("gives the three latest of many, and forgets old failures", () => {
  const recent = session();
  for (let index = 0; index < 20; index++) recent.note(`tool${index}: command not found`, ran(`tool${index}`));
  expect(recent.about("pnpm tool1 tool2 tool3 tool4").map((signature) => signature.slice(0, 5))).toEqual([
    "tool4",
    "tool3",
    "tool2",
  ]);
});
