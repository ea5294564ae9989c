import { expect, onTestFinished, test } from "vitest";
import { Rpc } from "../../scripts/support/rpc.ts";
import { vent } from "../../scripts/support/scripted-model.ts";
import { json, sandbox } from "../support/pi.ts";

function rpc(box) {
  const pi = new Rpc(box);
  onTestFinished(() => pi.close());
  return pi;
}

test("print mode puts results on stdout, and errors on stderr with an exit code", async () => {
  const box = await sandbox();
  expect(await box.slash("")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("/agent_vent scan"),
    stderr: "",
  });
  await box.slash("record it's slow: the test database takes a minute to start severity=high");
  expect((await box.slash("inbox")).stdout).toMatch(/^Top by cost.*it's slow/s);
  expect(await box.slash("review sideways")).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining('"sideways"'),
  });
  expect(await box.slash("review show nothing")).toMatchObject({ code: 1, stdout: "" });
});

test("JSON mode keeps the stream valid and carries the result", async () => {
  const box = await sandbox();
  const { stdout } = await box.pi("--mode", "json", "-p", "/agent_vent path");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.find(({ type }) => type === "entry_appended").entry.data.details.storeDir).toBe(box.storeDir);
});

test("RPC mode gets a notification", async () => {
  const box = await sandbox();
  const pi = rpc(box);
  pi.send({ type: "prompt", message: "/agent_vent path" });
  expect((await pi.next(({ method }) => method === "notify")).message).toContain(box.storeDir);
});

test.each([
  [false, 1],
  [true, 0],
])("an agent's archive asks the person who is present (confirmed: %s)", async (confirmed, left) => {
  const box = await sandbox();
  await box.cli("record", "The cache is cold on every run", "key=bug:cache");
  await box.cli("review", "set", "dismissed", "bug:cache");
  const { confirmationToken } = (await json(box, "retention", "preview", "bug:cache")).retention;
  box.model.turns.push(vent({ action: "retention", args: `archive bug:cache ${confirmationToken}` }));
  const pi = rpc(box);
  pi.send({ type: "prompt", message: "go" });
  const { id } = await pi.next(({ method }) => method === "confirm");
  pi.send({ type: "extension_ui_response", id, confirmed });
  await pi.next(({ type }) => type === "agent_end");
  expect((await json(box, "list")).count).toBe(left);
});
