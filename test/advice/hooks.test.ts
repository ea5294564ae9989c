// Payloads recorded from the real clients, replayed to a real hook process and a real server.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jsonl } from "../../scripts/support/logs.ts";
import { CLI } from "../../scripts/support/run.ts";
import { connect } from "../support/mcp.ts";
import { json, sandbox } from "../support/pi.ts";
import { fixture } from "../support/temp.ts";
import { ventAbout } from "./support.ts";

const BRIEFING = /^\[agent_vent\] The user approved these workarounds .*\n- Use npm\.$/;
const HINT = "[agent_vent] The user approved a workaround for this failure: Use npm.";

function runHook(box, agent, input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "hook", agent], { env: box.env, input });
  return { status, stdout: `${stdout}`, stderr: `${stderr}` };
}

/** One session of an agent, in a project where a workaround for a missing pnpm may be approved. */
async function session(agent, { isApproved = true, ...fields } = {}) {
  const box = await sandbox();
  if (isApproved) {
    mkdirSync(box.storeDir);
    writeFileSync(join(box.storeDir, "vents.jsonl"), jsonl([ventAbout("pnpm", box.cwd, fields)]));
    await box.cli("workaround", "approve", "pnpm", "Use npm.");
  }
  const recorded = JSON.parse(readFileSync(fixture(`agent-logs/${agent}/hook-payloads.json`), "utf8"));
  let calls = 0;
  const here = (payload, changes) => ({
    ...payload,
    cwd: box.cwd,
    session_id: "one",
    tool_use_id: `call_${calls++}`,
    ...changes,
  });
  const send = (payload, changes = {}) => {
    const { status, stdout, stderr } = runHook(box, agent, JSON.stringify(here(payload, changes)));
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    if (stdout === "") return undefined;
    const answer = JSON.parse(stdout);
    const { additionalContext } = answer.hookSpecificOutput;
    // Any other field could block the call.
    const hookEventName = changes.hook_event_name ?? payload.hook_event_name;
    expect(answer).toEqual({ hookSpecificOutput: { hookEventName, additionalContext } });
    return additionalContext;
  };
  const failure = recorded.find(({ tool_input }) => tool_input?.command === "pnpm install");
  return { box, recorded, here, send, start: recorded[0], failure };
}

describe.each(["claude-code", "codex", "gemini"])("%s", (agent) => {
  test("is briefed at the start and hinted after the failure, and told nothing else", async () => {
    const { recorded, send, failure } = await session(agent);
    const expected = recorded.map((payload) => (payload === failure ? HINT : undefined));
    expect(recorded.map((payload) => send(payload))).toEqual(expected.with(0, expect.stringMatching(BRIEFING)));
    expect([send(failure), send(failure, { session_id: "two" })]).toEqual([undefined, HINT]);
  });

  test("is nudged on the third failure, in words that quote no output, and no vent is written", async () => {
    const { box, send, start, failure } = await session(agent, { isApproved: false });
    expect(send(start)).toBeUndefined();
    expect(existsSync(box.storeDir)).toBe(false);
    const told = [1, 2, 3, 4].map(() => send(failure));
    expect(told).toEqual([undefined, undefined, expect.stringContaining("This keeps failing"), undefined]);
    expect(told[2]).not.toContain("pnpm");
    expect((await json(box, "list")).records).toEqual([]);
  });

  test("is not disturbed by a payload of another shape, or by a store that cannot be read", async () => {
    const { box, send, start, failure } = await session(agent, { isApproved: false });
    const odd = { ...failure, tool_input: null, tool_response: 7, error: {}, cwd: 1 };
    for (const input of ["", "{", "null", "[]", JSON.stringify(odd)]) {
      expect(runHook(box, agent, input)).toEqual({ status: 0, stdout: "", stderr: "" });
    }
    mkdirSync(join(box.storeDir, "review-events.jsonl"), { recursive: true });
    expect([send(start), send(failure)]).toEqual([undefined, undefined]);
  });
});

test("an unknown agent is named in an error whose code blocks no call", async () => {
  expect(runHook(await sandbox(), "vim", "{}")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("claude-code, codex, gemini"),
  });
});

test("what hooks remember holds no secret", async () => {
  const { box, send, failure } = await session("claude-code");
  const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const error = `Exit code 1\nError: the token ${secret} was refused by the registry`;
  send(failure, { tool_input: { command: `deploy --token ${secret}` }, error });
  const files = readdirSync(box.storeDir, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const stored = files.map((name) => readFileSync(join(box.storeDir, name), "utf8")).join("");
  expect(stored).toContain("deploy");
  expect(stored).not.toContain(secret);
});

describe("Gemini CLI", () => {
  test("is hinted after a failure that exits 0", async () => {
    const { send, failure } = await session("gemini");
    const llmContent = failure.tool_response.llmContent.replace("\nExit Code: 127", "");
    expect(send(failure, { tool_input: { command: "pnpm install | tail" }, tool_response: { llmContent } })).toBe(HINT);
  });

  test("is hinted from a workaround that was approved on its own log", async () => {
    const { box, send, failure } = await session("gemini", { isApproved: false });
    const { findings } = await json(box, "scan", fixture("agent-logs/gemini"));
    const { id } = findings.find(({ title }) => title.includes("pnpm"));
    await box.cli("workaround", "approve", id, "Use npm.", "scope=all");
    expect(send(failure)).toBe(HINT);
  });

  test("is briefed and hinted anew with the first prompt after /compress", async () => {
    const { send, start, failure } = await session("gemini");
    const prompt = () => send(start, { hook_event_name: "BeforeAgent" });
    const compress = (trigger) => send(start, { hook_event_name: "PreCompress", trigger });
    expect([send(start), send(failure)]).toEqual([expect.stringMatching(BRIEFING), HINT]);
    expect([compress("auto"), prompt(), compress("manual")]).toEqual([undefined, undefined, undefined]);
    expect([prompt(), send(failure)]).toEqual([expect.stringMatching(BRIEFING), HINT]);
  });

  test("stamps a vent with its session and the failure's signature", async () => {
    const { box, recorded, send, failure } = await session("gemini", { isApproved: false });
    const input = { summary: "pnpm is not installed here", category: "tool_failure" };
    send(failure);
    send(recorded[1], { tool_name: "mcp_agent-vent_agent_vent", tool_input: input });
    await (await connect(box, {}, "gemini-cli-mcp-client")).call(input);
    expect((await json(box, "list")).records).toMatchObject([
      { signatures: ["pnpm: command not found"], context: { agent: "gemini", session: "one" } },
    ]);
  });
});

test.each([
  ["vitest: command timed out", "npx vitest", "Command timed out after 30 seconds", HINT],
  ["Address already in use", "npm start", "Error: listen EADDRINUSE: address already in use :::3000", HINT],
  ["no matches found: <path>", "ls *.log", "zsh:1: no matches found: *.log", HINT],
  ["ls: <path>: No such file or directory", "ls a", "ls: cannot access 'a': No such file or directory", undefined],
])(
  "an approval that 0.1.0 stored for %s hints, unless any file would bring it",
  async (signature, command, error, told) => {
    const { box, send, failure } = await session("claude-code");
    const path = join(box.storeDir, "review-events.jsonl");
    writeFileSync(path, jsonl([{ ...JSON.parse(readFileSync(path, "utf8")), signatures: [signature] }]));
    expect(send(failure, { tool_input: { command }, error: `Exit code 2\n${error}` })).toBe(told);
  },
);

describe("Claude Code's running server", () => {
  test("hints after an empty search of a missing folder, and not after a wrong name once it is there", async () => {
    const { box, recorded, here } = await session("claude-code", { signatures: ["`docs/plans` does not exist"] });
    const server = await connect(box, {}, "claude-code");
    const batch = recorded.find(({ tool_calls }) => tool_calls);
    const answerTo = (tool_name, tool_input, tool_response) =>
      server.hook(
        here(batch, { session_id: tool_name, tool_calls: JSON.stringify([{ tool_name, tool_input, tool_response }]) }),
      );
    expect(await answerTo("Glob", { pattern: "docs/plans/*.md" }, "No files found")).toContain(HINT);
    mkdirSync(join(box.cwd, "docs/plans"), { recursive: true });
    const missing = "<tool_use_error>File does not exist.</tool_use_error>";
    expect(await answerTo("Read", { file_path: "docs/plans/a.md" }, missing)).toBeUndefined();
  });

  test("hints once when calls fail side by side", async () => {
    const { box, here, failure } = await session("claude-code");
    const server = await connect(box, {}, "claude-code");
    const answers = await Promise.all([1, 2].map(() => server.hook(here(failure))));
    expect(answers.filter(Boolean)).toEqual([expect.stringContaining(HINT)]);
  });

  test("stamps the session and model of the moment, though it outlives /clear", async () => {
    const { box, recorded, here } = await session("claude-code", { isApproved: false });
    const server = await connect(box, { CLAUDE_CODE_SESSION_ID: "at-start" }, "claude-code");
    const before = here(recorded[1], { tool_name: "mcp__agent-vent__agent_vent", session_id: "after-clear" });
    await server.hook(before);
    const reply = await server.call(
      { summary: "The proxy drops uploads" },
      { "claudecode/toolUseId": before.tool_use_id },
    );
    expect(reply).toEqual({ content: [{ type: "text", text: expect.stringContaining("Recorded") }] });
    expect((await json(box, "list")).records[0].context).toMatchObject({ session: "after-clear", model: before.model });
  });
});
