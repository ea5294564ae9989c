// Each branch is loaded on need, because a hook runs after every one of an agent's tool calls.
const argv = process.argv.slice(2);

async function runCommand(): Promise<void> {
  const { loadBundle } = await import("./load-bundle.ts");
  const core = loadBundle(__dirname, "core", argv.includes("record") ? "record" : "cli");
  process.exitCode = await core.exports.run(argv, process.env, __filename);
  if (!core.isCached && process.exitCode === 0) core.saveCache();
}

if (argv[0] === "hook") void import("./hook.ts").then(({ runHook }) => runHook(__dirname, argv[1]));
else void runCommand();
