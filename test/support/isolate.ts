// Runs before every test file, so that no test can reach the real home folder or store.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const root = realpathSync(mkdtempSync(join(tmpdir(), "vent-")));
for (const name of Object.keys(process.env)) {
  if (/^(PI_|CLAUDE|CODEX_|AI_AGENT$|XDG_|NO_COLOR$|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
process.env.TMPDIR = root;
process.env.HOME = mkdtempSync(join(root, "home-"));

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
