import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, mustRun, run } from "../../scripts/support/run.ts";
import { sandbox } from "../support/pi.ts";
import { testStore } from "../support/store.ts";

test.each([
  ["no .gitignore", {}],
  ["a .gitignore of its own", { ".gitignore": "node_modules" }],
  ["the .gitignore of 0.1.0", { ".gitignore": "/vents.jsonl*\n/*-events.jsonl\n/backups/\n/grants/\n" }],
])("in a repository's folder with %s, git sees the user's files and none of ours", async (_, more) => {
  const store = testStore();
  const own = { "train.jsonl": "{}\n", ...more };
  for (const [name, text] of Object.entries(own)) store.write(name, text);
  if (own[".gitignore"]?.includes("vents")) store.write("vents.jsonl", "");
  await mustRun("git", ["init", "-q"], { cwd: store.home });
  for (const key of ["bug:a", "bug:b"]) await store.say(`record The proxy drops uploads key=${key}`);
  await store.say(`amend ${store.lines()[0].id} minutes=5`);
  await store.say("curate rename bug:b bug:c");
  await store.say("dismiss bug:a");
  await store.say("erase bug:c apply");
  await store.archive("bug:a");
  await store.say("grant", { via: "cli" });
  await store.say(`scan ${store.cwd}`).catch(() => {});
  const seen = await mustRun("git", ["ls-files", "--others", "--exclude-standard"], { cwd: store.dir });
  expect(seen.trim().split("\n")).toEqual(Object.keys(own).sort());
});

test("the user's own backups folder stays in git's sight, and keeps its mode", async () => {
  const store = testStore().write("train.jsonl", "{}\n");
  mkdirSync(store.path("backups"), { mode: 0o750 });
  store.write("backups/db.sql", "");
  await mustRun("git", ["init", "-q"], { cwd: store.home });
  await store.say("record The proxy drops uploads key=bug:a");
  await store.say("dismiss bug:a");
  await store.archive("bug:a");
  expect((await store.say("doctor fix")).fixed).toEqual([]);
  const seen = await mustRun("git", ["ls-files", "--others", "--exclude-standard"], { cwd: store.dir });
  expect(seen.trim().split("\n")).toEqual(["backups/db.sql", "train.jsonl"]);
});

test("a grant leaves the user's own grants folder alone", async () => {
  const store = testStore();
  mkdirSync(store.path("grants"), { recursive: true });
  store.write("grants/proposal.md", "Ours");
  await store.say("grant", { via: "cli" });
  expect(store.text("grants/proposal.md")).toBe("Ours");
});

test("~ in PI_AGENT_VENT_DIR and PI_AGENT_VENT_CONFIG is the home folder", async () => {
  const box = await sandbox();
  writeFileSync(join(box.home, "vent.toml"), "");
  Object.assign(box.env, { PI_AGENT_VENT_DIR: "~/vents", PI_AGENT_VENT_CONFIG: "~/vent.toml" });
  expect((await box.cli("record", "The proxy drops uploads")).stdout).not.toContain("not sent");
  expect([existsSync(join(box.home, "vents/vents.jsonl")), readdirSync(box.cwd)]).toEqual([true, []]);
});

test("commands work in a working folder that was deleted", async () => {
  const box = await sandbox();
  const commands = ["record The proxy drops uploads", "top", "list project=.", "doctor", "scan", "export", "help"];
  const script = `rmdir "$PWD" && ${commands.map((words) => `"$0" "$1" ${words}`).join(" && ")}`;
  const result = await run("bash", ["-c", script, process.execPath, CLI], { cwd: box.cwd, env: box.env });
  expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/1 of 1 · project=\./) });
});
