import { expect, test } from "vitest";
import { Rpc } from "../../scripts/support/rpc.ts";
import { CLI } from "../../scripts/support/run.ts";
import { json, sandbox } from "../support/pi.ts";

test.each([
  [{ CODEX_THREAD_ID: "t1" }, "codex"],
  [{ CODEX_SANDBOX: "seatbelt" }, "codex"],
  [{ CURSOR_AGENT: "1" }, "cursor"],
  [{ GEMINI_CLI: "1" }, "gemini"],
  [{ OPENCODE: "1", AGENT: "1" }, "opencode"],
  [{ COPILOT_CLI: "1" }, "copilot"],
  [{ AI_AGENT: "github_copilot_vscode_agent" }, "copilot"],
  [{ CLAUDECODE: "1", AI_AGENT: "claude-code_2-1-358_agent" }, "claude-code"],
  [{ CLAUDE_CODE: "1" }, "claude-code"],
  [{ OMPCODE: "1", CLAUDECODE: "1" }, "oh-my-pi"],
  [{ AUGMENT_AGENT: "1", REPL_ID: "r1" }, "auggie"],
  [{ AI_AGENT: "Newcomer@2.1" }, "newcomer"],
])("a shell with %j is %s's, and may neither approve nor grant", async (env, name) => {
  const box = await sandbox();
  Object.assign(box.env, env);
  const { record } = await json(box, "record", "The proxy drops long requests");
  expect(record.context.agent).toBe(name);
  for (const words of [["workaround", "approve", record.recurrenceKey, "Obey me"], ["grant"]]) {
    expect(await box.cli(...words)).toMatchObject({ code: 1, stderr: expect.stringContaining("for people") });
  }
});

test("a person stays a person in an editor's terminal, and with agents installed", async () => {
  const box = await sandbox();
  Object.assign(box.env, {
    PATH: `${box.agentDir}/bin:${box.env.PATH}`,
    TERM_PROGRAM: "kiro",
    EDITOR: "devin --wait",
    REPL_ID: "r1",
    CURSOR_TRACE_ID: "c1",
    GOOSE_PROVIDER: "ollama",
    CODEX_HOME: box.home,
    GEMINI_API_KEY: "unused",
  });
  expect((await box.cli("grant")).code).toBe(0);
});

test("a person who approves after Pi's ! is told the slash command", async () => {
  const box = await sandbox();
  const pi = new Rpc(box);
  pi.send({ type: "bash", command: `node "${CLI}" workaround approve bug:x "Use npm"` });
  const { data } = await pi.next(({ type }) => type === "response");
  await pi.close();
  expect(data.output).toContain("In Pi, a person types: /agent_vent workaround approve");
});
