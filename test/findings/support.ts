import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeLog, jsonl } from "../../scripts/support/logs.ts";
import { testStore } from "../support/store.ts";
import { tempDir } from "../support/temp.ts";

export const missing = (name) => ({ command: `${name} test`, output: `sh: ${name}: command not found`, exit: 127 });
export const unread = (file_path) => ({ tool: "Read", input: { file_path }, output: "File does not exist.", exit: 1 });
export const read = (file_path) => ({ tool: "Read", input: { file_path }, output: "text" });

/** A list is written as JSON lines. */
export function folder(files, root = tempDir()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), Array.isArray(content) ? jsonl(content) : content);
  }
  return root;
}

/** The logs of one session for each list of steps, a day apart. */
export function sessions(stepLists, { cwd = "/srv/app", from = Date.parse("2026-03-01"), name = "s" } = {}) {
  return Object.fromEntries(
    stepLists.map((steps, index) => {
      const start = new Date(from + index * 864e5).toISOString();
      return [`${name}${index}.jsonl`, claudeLog({ id: `${name}${index}`, cwd, start, steps })];
    }),
  );
}

export const times = (count, steps) => Array(count).fill(steps);

export const scan = (files, words = "") => testStore().say(`scan ${folder(files)} ${words}`);

/** Scans sessions that ran in a checkout which holds `files`. */
export function scanProject(files, stepLists) {
  const store = testStore();
  folder({ ".git/HEAD": "", ...files }, store.cwd);
  return store.say(`scan ${folder(sessions(stepLists, { cwd: store.cwd }))}`);
}
