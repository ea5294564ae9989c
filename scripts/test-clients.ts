// Installs pinned copies of Claude Code, Codex and an old Pi, and runs test/clients where only loopback exists.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENT_PACKAGES, CLIENTS_DIR } from "./support/clients.ts";
import { mustRun, ROOT } from "./support/run.ts";

if (process.platform !== "linux") throw new Error("The clients run in a network namespace, which takes Linux.");

if (!existsSync(join(CLIENTS_DIR, "installed"))) {
  console.log(`Installing ${CLIENT_PACKAGES.join(", ")}…`);
  mkdirSync(CLIENTS_DIR, { recursive: true });
  await mustRun("npm", ["install", "--prefix", CLIENTS_DIR, "--no-save", "--ignore-scripts", ...CLIENT_PACKAGES]);
  writeFileSync(join(CLIENTS_DIR, "installed"), "");
}

const vitest = [process.execPath, join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--root", "test/clients"];
const inNamespace = ["--user", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const { status, error } = spawnSync("unshare", [...inNamespace, ...vitest, ...process.argv.slice(2)], {
  cwd: ROOT,
  stdio: "inherit",
});
if (error) throw new Error("Cannot run unshare. Install util-linux and iproute2.", { cause: error });
process.exitCode = status ?? 1;
