// Plain JavaScript, because a git install runs it with no development tools at hand.
import { execSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const require = createRequire(import.meta.url);
const { build } = loadEsbuild();

/** Importing proper-lockfile would patch `fs` and take over the signals of whatever process we run in. */
const politeLockfile = {
  name: "polite-lockfile",
  setup(bundler) {
    const standIns = {
      "graceful-fs": 'module.exports = require("node:fs");',
      "signal-exit": 'module.exports = (cleanUp) => process.once("exit", cleanUp);',
    };
    bundler.onResolve({ filter: /^(graceful-fs|signal-exit)$/ }, ({ path, importer }) =>
      importer.includes("proper-lockfile") ? { path, namespace: "stand-in" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({ contents: standIns[path] }));
  },
};

/** std-env reads `process.stdout` as it loads, which loads Node's streams. We never ask it about the terminal. */
const quietStdEnv = {
  name: "quiet-std-env",
  setup(bundler) {
    bundler.onLoad({ filter: /std-env.dist/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(/\w+\.stdout\?\.isTTY/g, "false"),
    }));
  },
};

const common = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" };

rmSync(join(root, "dist"), { recursive: true, force: true });
const [core] = await Promise.all([
  build({
    ...common,
    entryPoints: {
      core: "src/interfaces/launch/core.ts",
      hooks: "src/interfaces/hook/hooks.ts",
      "thread-main": "src/findings/logs/thread-main.ts",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    mainFields: ["module", "main"],
    external: ["@modelcontextprotocol/server", "undici", "pi-tui", "yaml"],
    plugins: [politeLockfile, quietStdEnv],
    // Each runs as a plain script, which cannot import.
    supported: { "dynamic-import": false },
    define: { "import.meta.filename": "__filename" },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
  }),
  // CommonJS starts several milliseconds sooner, and the CLI pays for its start on every call.
  build({
    ...common,
    entryPoints: ["src/interfaces/launch/cli.ts"],
    outfile: "dist/cli.cjs",
    banner: { js: "#!/usr/bin/env node" },
    // Its hook entry needs the table of agents, but never their setup code.
    external: ["./src/agents/*/setup.ts"],
    plugins: [quietStdEnv],
  }),
]);
// With the tool's definition built in, Pi can start without loading the core.
const plainTool = require(join(root, "dist/core.cjs")).plainToolDefinition({ via: "tool", role: "agent" });
const define = { PLAIN_TOOL: JSON.stringify(plainTool) };
await build({ ...common, entryPoints: ["src/interfaces/launch/pi.ts"], outfile: "dist/pi.js", format: "esm", define });
writeFileSync(join(root, "dist/pi.d.ts"), 'export * from "../src/interfaces/launch/pi.ts";\n');
chmodSync(join(root, "dist/cli.cjs"), 0o755);
writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), licencesOf(core));

/** `npm install -g git+…` runs this before it has installed any dependency. */
function loadEsbuild() {
  try {
    return require("esbuild");
  } catch {
    execSync("npm install --global=false --prefix . --omit=dev --ignore-scripts", { cwd: root, stdio: "inherit" });
    return require(join(root, "node_modules/esbuild/lib/main.js"));
  }
}

function licencesOf({ metafile }) {
  const inputs = Object.keys(metafile.inputs);
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...packages]
    .sort()
    .map((folder) => {
      const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
      return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, folder, file), "utf8")}`;
    })
    .join("\n\n----\n\n");
}
