// Each branch is loaded on need, because a hook runs after every one of an agent's tool calls.
const argv = process.argv.slice(2);

async function runCommand(): Promise<void> {
  const { loadBundle } = await import("./load-bundle.ts");
  const {
    exports: core,
    isCached,
    saveCache,
  } = loadBundle(__dirname, "core", argv.includes("record") ? "record" : "cli");
  process.exitCode = await core.run(argv, process.env, __filename);
  if (!isCached && process.exitCode === 0) saveCache();
}

void (argv[0] === "hook" ? import("./hook.ts").then(({ runHook }) => runHook(__dirname, argv[1])) : runCommand());
