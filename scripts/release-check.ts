// Packs the package and tries the tarball as a user would get it. `--quick` leaves out live Pi.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../package.json" with { type: "json" };
import type { launch } from "../src/interfaces/launch/pi.ts";
import { mustRun, ROOT } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { vent } from "./support/scripted-model.ts";

const REQUIRED = [
  "package.json",
  "README.md",
  "CHANGELOG.md",
  "LICENSE",
  "src/extension.ts",
  "dist/pi.js",
  "dist/core.cjs",
  "dist/hooks.cjs",
  "dist/cli.cjs",
  "docs/commands.md",
  "scripts/build.mjs",
];
const ALLOWED =
  /^(?:package\.json|README\.md|CHANGELOG\.md|LICENSE|(?:src|scripts)\/.+\.(?:ts|mjs)|docs\/[\w-]+\.(?:md|png)|dist\/.+\.(?:c?js|d\.ts|txt))$/;

interface Registered {
  name: string;
  execute(...args: unknown[]): Promise<{ details: { storeDir: string } }>;
}

const sandbox = await Sandbox.start();
const answers = Object.fromEntries(
  [...readFileSync(join(ROOT, ".copier-answers.yml"), "utf8").matchAll(/^(\w+): *(\S+)/gm)].map(([, key, value]) => [
    key,
    value,
  ]),
);
// npm keeps the user's registry settings and cache; Pi and the package get the sandbox's environment alone.
const npmEnv = { ...process.env, npm_config_prefer_offline: "true", npm_config_dry_run: "false" };

async function check<T>(what: string, work: () => Promise<T> | T): Promise<T> {
  const result = await work();
  console.log(`ok  ${what}`);
  return result;
}

function checkIdentity(): void {
  assert.equal(answers.package_name, manifest.name);
  assert.equal(answers.release_component_key, manifest.release.component);
  assert.equal(answers.release_config_mode, manifest.release.mode);
  assert.deepEqual(Object.keys(manifest.bin), [answers.command_name.replace("_", "-")]);
  assert(
    readFileSync(join(ROOT, "CHANGELOG.md"), "utf8").includes(`## ${manifest.version}`),
    "CHANGELOG.md lacks this version.",
  );
}

async function pack(): Promise<string> {
  const [packed] = JSON.parse(
    await mustRun("npm", ["pack", "--json", "--pack-destination", sandbox.home], { cwd: ROOT, env: npmEnv }),
  );
  const files: string[] = packed.files.map(({ path }: { path: string }) => path);
  assert.deepEqual(
    REQUIRED.filter((path) => !files.includes(path)),
    [],
    "The tarball lacks files.",
  );
  assert.deepEqual(
    files.filter((path) => !ALLOWED.test(path)),
    [],
    "The tarball holds stray files.",
  );
  return join(sandbox.home, packed.filename);
}

/** Loads the installed bundle with a host that only takes note of what is registered. */
async function smokeTool(prefix: string): Promise<void> {
  const installed: { launch: typeof launch } = await import(
    pathToFileURL(join(prefix, "node_modules", manifest.name, "dist/pi.js")).href
  );
  const tools: Registered[] = [];
  const commands: string[] = [];
  const pi = {
    on() {},
    registerTool: (tool: Registered) => tools.push(tool),
    registerCommand: (name: string) => commands.push(name),
  };
  const realEnv = process.env;
  process.env = sandbox.env;
  try {
    installed.launch(pi as never, {} as never);
    const ctx = {
      cwd: sandbox.cwd,
      mode: "print",
      sessionManager: { getSessionId: () => "smoke", getSessionFile() {} },
    };
    const result = await tools[0]?.execute("1", { action: "path" }, undefined, undefined, ctx);
    assert.deepEqual([tools.map(({ name }) => name), commands], [["agent_vent"], [answers.command_name]]);
    assert.equal(result?.details.storeDir, sandbox.storeDir);
  } finally {
    process.env = realEnv;
  }
}

async function tryInPi(tarball: string): Promise<void> {
  const env = { ...npmEnv, PI_CODING_AGENT_DIR: sandbox.agentDir, PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
  await mustRun(process.execPath, [sandbox.piPath, "install", `npm:${manifest.name}@file:${tarball}`], {
    cwd: sandbox.cwd,
    env,
  });
  sandbox.extensions = [];
  const { stdout, stderr } = await sandbox.slash("path");
  assert.equal(stderr, "", "Pi printed a warning.");
  assert(stdout.includes(sandbox.storeDir), stdout);
  const [result] = await sandbox.session([vent({ summary: "The release check records this vent" })]);
  assert.match(result?.text ?? "", /^Recorded/);
}

try {
  await check(".copier-answers.yml agrees with package.json", checkIdentity);
  const tarball = await check("the tarball holds its code, docs and scripts, and nothing stray", pack);
  const prefix = join(sandbox.home, "prefix");
  await check("it installs under a temporary prefix", () =>
    mustRun("npm", ["install", "--prefix", prefix, tarball], { env: npmEnv }),
  );
  await check("the registered tool answers `path` with no credentials", () => smokeTool(prefix));
  await check("the installed command runs", () =>
    mustRun(join(prefix, "node_modules/.bin/agent-vent"), ["path"], { env: sandbox.env }),
  );
  if (!process.argv.includes("--quick"))
    await check("installed into Pi, it runs /agent_vent path and records", () => tryInPi(tarball));
} finally {
  sandbox.close();
}
