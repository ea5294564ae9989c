// Pi 0.74 lacks several things that the extension uses where it can. Each test here goes through one of its fallbacks.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { assertOnlyLoopback, OLD_PI } from "../../scripts/support/clients.ts";
import { Rpc } from "../../scripts/support/rpc.ts";
import { bash, vent } from "../../scripts/support/scripted-model.ts";
import { Terminal } from "../../scripts/support/terminal.ts";
import { BRIEFING, counts, HINT, WORKAROUND } from "../advice/support.ts";
import { sandbox } from "../support/pi.ts";

const FAIL = bash("zorbc -v");

async function oldPi() {
  assertOnlyLoopback();
  const box = Object.assign(await sandbox(), { piPath: OLD_PI });
  const [, recorded] = await box.session([FAIL, vent({ summary: "zorbc is not installed here", tags: "build" })]);
  expect(recorded.details.record).toMatchObject({ tags: ["build"], signatures: ["zorbc: command not found"] });
  return box;
}

test("a command prints in print mode, and keeps the stream whole in JSON mode", async () => {
  const box = await oldPi();
  expect((await box.slash("list")).stdout).toContain("zorbc is not installed here");
  const { stdout } = await box.pi("--mode", "json", "-p", "/agent_vent list");
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).type),
  ).toContain("session");
});

test("a project's examples are never shown, since it has no trust", async () => {
  const box = await oldPi();
  writeFileSync(join(box.cwd, ".agent-vent.md"), "- The project's example");
  await box.session([]);
  expect(JSON.stringify(box.model.requests.at(-1))).not.toContain("project's example");
});

test("the briefing and the hint come once, and again after compaction", async () => {
  const box = await oldPi();
  await box.slash(`workaround approve zorbc ${WORKAROUND}`);
  writeFileSync(join(box.agentDir, "settings.json"), JSON.stringify({ compaction: { keepRecentTokens: 1 } }));
  const pi = new Rpc(box);
  onTestFinished(() => pi.close());
  const told = async () => {
    box.model.turns.push(FAIL, FAIL);
    pi.send({ type: "prompt", message: "go" });
    await pi.next(({ type }) => type === "agent_end");
    return [BRIEFING, HINT].map((text) => counts(box.model.requests, text).at(-1));
  };
  expect(await told()).toEqual([1, 1]);
  pi.send({ type: "compact", id: "compact" });
  expect(await pi.next(({ id }) => id === "compact")).toMatchObject({ success: true });
  expect(await told()).toEqual([1, 1]);
});

test("the terminal shows a command's output and the inbox", async () => {
  const box = await oldPi();
  const terminal = await Terminal.open(box, 80, 30);
  onTestFinished(() => terminal.close());
  await terminal.submit("/agent_vent list");
  expect(await terminal.waitFor("zorbc")).toContain("zorbc is not installed here");
  await terminal.submit("/agent_vent");
  await terminal.waitFor("q quit");
  await terminal.press("a");
  expect(await terminal.waitFor(/acknowledged/i)).toContain("zorbc is not installed here");
});
