// Runs before every test file, so that no test can reach the real home folder or store.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const AGENTS_VARIABLE = /^(PI_|CLAUDE|CODEX_|GEMINI_|COPILOT_|CURSOR_|OPENCODE|OMP|AUGMENT_|JUNIE_|AI_AGENT$)/;

const root = realpathSync(mkdtempSync(join(tmpdir(), "vent-")));
for (const name of Object.keys(process.env)) {
  if (AGENTS_VARIABLE.test(name) || /^(XDG_|NO_COLOR$|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
process.env.TMPDIR = root;
process.env.HOME = mkdtempSync(join(root, "home-"));

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
