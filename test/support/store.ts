import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../../src/actions/execute.ts";
import { requestFromLine, requestFromTool } from "../../src/actions/requests.ts";
import { Database } from "../../src/ledger/database.ts";
import { fixture, tempDir } from "./temp.ts";

export const expected = JSON.parse(readFileSync(fixture("v1-store.expected.json"), "utf8"));

/** A real store in a temporary folder, and a long-lived process's view of it. */
export function testStore({ home = tempDir(), env = {} } = {}) {
  const dir = join(home, "store");
  const cwd = join(home, "shop");
  mkdirSync(cwd, { recursive: true });
  const db = new Database(dir);
  const base = { cwd, env: { HOME: home, ...env } };
  const run = async (request, caller) => {
    const outcome = await execute(request, caller, db);
    return { ...JSON.parse(JSON.stringify(outcome.details)), shown: outcome.text() };
  };
  const path = (name = "vents.jsonl") => join(dir, name);
  const self = {
    home,
    dir,
    cwd,
    db,
    path,
    /** A person's slash command. */
    say: async (line, caller = {}) => run(requestFromLine(line), { ...base, via: "slash", role: "person", ...caller }),
    /** An agent's tool call. */
    async tool(input, caller = {}) {
      const agent = { ...base, via: "tool", role: "agent", agent: "pi", session: "s1", ...caller };
      return run(requestFromTool(input, agent), agent);
    },
    /** Another process on the same store. */
    other: () => testStore({ home, env }),
    text: (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : ""),
    lines: (name) =>
      self
        .text(name)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    write(name, lines) {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      const text = Array.isArray(lines) ? lines.map((line) => `${JSON.stringify(line)}\n`).join("") : lines;
      writeFileSync(path(name), text, { mode: 0o600 });
      return self;
    },
    keys: async (line = "review all 100") => (await self.say(line)).reviewQueue.items.map((item) => item.recurrenceKey),
    group: async (key) => (await self.say(`review show ${key}`)).reviewDetail.group,
    async archive(key) {
      const { confirmationToken } = (await self.say(`retention preview ${key}`)).retention;
      return (await self.say(`retention archive ${key} ${confirmationToken}`)).retention;
    },
    restore: ({ backupPath, restoreConfirmationToken }, more = "") =>
      self.say(`retention restore ${backupPath} ${restoreConfirmationToken} ${more}`),
  };
  return self;
}

export function originalStore() {
  const store = testStore();
  cpSync(fixture("v1-store"), store.dir, { recursive: true });
  return store;
}

let serial = 0;

/** A line of vents.jsonl as the original tool would have written it. */
export function oldVent(recurrenceKey, fields = {}) {
  serial++;
  const createdAt = new Date(Date.UTC(2026, 0, 1, 0, serial)).toISOString();
  return {
    schemaVersion: 1,
    id: `old-${serial}`,
    createdAt,
    recurrenceKey,
    summary: `Problem number ${serial}`,
    ...fields,
  };
}

export function oldEvent(fields) {
  return { schemaVersion: 1, id: `event-${++serial}`, createdAt: "2026-06-01T00:00:00.000Z", ...fields };
}
