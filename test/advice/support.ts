import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { oldVent } from "../support/store.ts";

export const WORKAROUND = "Use ./tools/zorbc.";
export const BRIEFING = /approved these workarounds[^"]*- Use \.\/tools\/zorbc\./g;
export const HINT = /approved a workaround for this failure: Use \.\/tools\/zorbc\./g;
export const NUDGE = /This keeps failing/g;

/** How often a text is in each request to the model. */
export const counts = (requests, pattern) =>
  requests.map(
    (request) => (typeof request === "string" ? request : JSON.stringify(request)).match(pattern)?.length ?? 0,
  );

/** A line of vents.jsonl, as an agent leaves it after `program` was not found in `project`. */
export const ventAbout = (program, project, fields = {}) =>
  oldVent(`tool_failure:${program}`, {
    summary: `${program} is not installed here`,
    signatures: [`${program}: command not found`],
    context: { cwd: project, project },
    ...fields,
  });

export const git = (cwd, ...words) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...words], { cwd, stdio: "pipe" });

export function clone(home, name, remote) {
  const folder = join(home, name);
  mkdirSync(folder, { recursive: true });
  git(folder, "init");
  git(folder, "remote", "add", "origin", remote);
  return folder;
}
