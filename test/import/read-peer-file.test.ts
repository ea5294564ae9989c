import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPeerFile } from "../../src/exchange/import/read-peer-file.ts";
import { tempDir } from "../support/temp.ts";
import { read } from "./support.ts";

const jsonl = (...lines) => lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n");
const EVENT = {
  id: "a1",
  timestamp: "2026-03-04T05:06:07.123456789Z",
  channel: "ci",
  message: "Slow.",
  project: "shop",
};
const CUT = { kind: "cut", id: "pc_1", ts: "2026-03-04T07:06:07+02:00", text: "Slow." };

test("vent-mcp's log is read, and its bad lines are named", async () => {
  const file = await read(jsonl('{"id":"to', "", EVENT, { ...EVENT, message: " " }, { ...EVENT, timestamp: "soon" }));
  const createdAt = "2026-03-04T05:06:07.123Z";
  expect(file).toEqual({
    format: "vent-mcp",
    entries: [
      {
        line: 3,
        sourceId: "a1",
        createdAt,
        writtenAt: "2026-03-04T05:06:07.123",
        text: "Slow.",
        tags: [],
        channel: "ci",
        projectName: "shop",
      },
    ],
    ignored: 0,
    unreadable: [
      { line: 1, reason: "not a JSON object" },
      { line: 4, reason: 'no text in "message"' },
      { line: 5, reason: expect.stringContaining('no date in "timestamp"') },
    ],
  });
});

test("papercuts are read, and other kinds only counted", async () => {
  const more = { tags: ["ci", 7], agent: "codex", cwd: "/src/shop" };
  const file = await read(jsonl({ kind: "resolve", id: "pc_0", ts: CUT.ts }, { ...CUT, ...more }));
  const createdAt = "2026-03-04T05:06:07.000Z";
  expect(file).toEqual({
    format: "papercuts",
    entries: [
      {
        line: 2,
        sourceId: "pc_1",
        createdAt,
        writtenAt: "2026-03-04T07:06:07.000",
        text: "Slow.",
        ...more,
        tags: ["ci"],
      },
    ],
    ignored: 1,
    unreadable: [],
  });
});

test("papercuts' severities become ours, and an unknown one a tag", async () => {
  const { entries } = await read(
    jsonl(...["minor", "Major", "blocker", "medium", "odd", 2].map((severity) => ({ ...CUT, severity }))),
  );
  expect(entries.map(({ severity }) => severity)).toEqual(["low", "high", "critical", "medium", undefined, undefined]);
  expect(entries.flatMap(({ tags }) => tags)).toEqual(["severity-odd", "severity-2"]);
});

test("a long message keeps every character, line separators too", async () => {
  const message = `${"遅い\u2028".repeat(30_000)}end`;
  expect((await read(jsonl({ ...EVENT, message }))).entries).toMatchObject([{ text: message }]);
});

test("an event quoted in a VENT.md does not change its format", async () => {
  expect((await read(jsonl("## 26-03-04 10:00", EVENT))).format).toBe("pi-vent");
});

test.each([
  ["", "no entries that can be imported"],
  ["# Papercuts\n\nLint is slow.\n\nSo is the build.", "no entries that can be imported"],
  ["# Readme\n\n## Install\n- run it", "no entries that can be imported"],
  [jsonl({ ...EVENT, message: { role: "user" } }), "no entries that can be imported"],
  [Buffer.from("# VENT\n## 26-03-04\ncafé", "latin1"), "is not UTF-8"],
  [Buffer.from("\ufeff# VENT", "utf16le"), "is not UTF-8"],
])("any other file is refused (%#)", async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({ code: "usage", message: expect.stringContaining(message) });
});

test("a missing file, a folder and a file over 256 MiB are refused", async () => {
  const path = join(tempDir(), "big");
  await expect(readPeerFile(path)).rejects.toMatchObject({ code: "not_found" });
  await expect(readPeerFile(tempDir())).rejects.toThrow("is not a file");
  writeFileSync(path, "");
  truncateSync(path, 256 * 2 ** 20 + 1);
  await expect(readPeerFile(path)).rejects.toMatchObject({ code: "limit" });
});
