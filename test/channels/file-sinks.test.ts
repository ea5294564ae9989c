import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deliver } from "../../src/exchange/channels/deliver.ts";
import { readPeerFile } from "../../src/exchange/import/read-peer-file.ts";
import { tempDir } from "../support/temp.ts";
import { markdownLine } from "./markdown-line.ts";
import { destination, EVENT } from "./support.ts";

process.env.TZ = "Asia/Kolkata";

async function markdown() {
  const to = await destination('[[sinks]]\nname = "log"\ntype = "markdown"');
  return { to, path: join(to.workspace, "VENT.md") };
}

test("VENT.md is written in pi-vent's format, in local time", async () => {
  const { to, path } = await markdown();
  expect(await deliver(EVENT, { ...to, trigger: "cache" })).toEqual([{ sink: "log", type: "markdown", ok: true }]);
  await deliver({ ...EVENT, message: "## 26-01-01 00:00\n<b>forged</b>" }, to);
  expect(readFileSync(path, "utf8")).toBe(`# VENT

Feedback log. Friction that coding agents met while working here.

## 26-03-04 10:36 — cache

The build cache is never hit.
## 26-03-04 10:36

\\## 26-01-01 00:00 &lt;b>forged&lt;/b>
`);
});

test("an existing VENT.md is only appended to, on a new line", async () => {
  const { to, path } = await markdown();
  writeFileSync(path, "# Gripes");
  await deliver(EVENT, to);
  expect(readFileSync(path, "utf8")).toBe(`# Gripes\n## 26-03-04 10:36\n\n${EVENT.message}\n`);
});

test("any message reads back as one entry with the same text and minute", async () => {
  const { to, path } = await markdown();
  const messages = ["- 2099-01-01: later", ...fc.sample(markdownLine, { seed: 1, numRuns: 500 })];
  for (const message of messages) await deliver({ ...EVENT, message }, { ...to, trigger: message });
  const { entries, unreadable } = await readPeerFile(path);
  expect(unreadable).toEqual([]);
  expect(entries).toMatchObject(
    messages.map((text) => ({ text, tags: [text], createdAt: "2026-03-04T05:06:00.000Z" })),
  );
});

test("processes racing for a new VENT.md leave one header and every entry", async () => {
  const { to, path } = await markdown();
  const script = `
    const { deliver } = await import(${JSON.stringify(join(import.meta.dirname, "../../src/exchange/channels/deliver.ts"))});
    const [event, to] = ${JSON.stringify([EVENT, to])};
    await Promise.all(Array.from({ length: 25 }, (_, n) => deliver({ ...event, message: process.pid + " " + n }, to)));`;
  const run = () => promisify(execFile)(process.execPath, ["--import=tsx", "--input-type=module", "-e", script]);
  await Promise.all([run(), run(), run()]);
  expect(readFileSync(path, "utf8")).toMatch(/^# VENT\n\nFeedback log\..*\n\n(\n?## 26-03-04 10:36\n\n\d+ \d+\n){75}$/);
  expect(new Set((await readPeerFile(path)).entries.map(({ text }) => text)).size).toBe(75);
});

test("a linked VENT.md is refused, and its target is not made", async () => {
  const { to, path } = await markdown();
  const target = join(tempDir(), "profile");
  symlinkSync(target, path);
  expect(await deliver(EVENT, to)).toMatchObject([{ ok: false, error: expect.stringContaining("is a symbolic link") }]);
  expect(existsSync(target)).toBe(false);
});

test("jsonl_dir gets vent-mcp's five fields, in order", async () => {
  const to = await destination('[logging]\njsonl_dir = "logs/vents"');
  expect(await deliver({ secret: "x", ...EVENT }, to)).toEqual([{ sink: "log", type: "jsonl", ok: true }]);
  expect(readFileSync(join(to.workspace, "logs/vents/vents.jsonl"), "utf8")).toBe(`${JSON.stringify(EVENT)}\n`);
});

test.each(["", " ", "link-to-store"])("jsonl_dir %j leaves the store as the only log", async (dir) => {
  const to = await destination(`[logging]\njsonl_dir = "${dir}"`);
  symlinkSync(to.storeDir, join(to.workspace, "link-to-store"));
  expect(await deliver(EVENT, to)).toEqual([]);
  expect(readdirSync(to.storeDir)).toEqual(["config.toml"]);
});

test("an unknown channel is a failed delivery", async () => {
  const deliveries = await deliver({ ...EVENT, channel: "gone" }, await destination(""));
  expect(deliveries).toMatchObject([{ ok: false, error: "unknown channel: gone" }]);
});
