import { loadCore } from "./load-core.ts";

const argv = process.argv.slice(2);
const { core, isCached, saveCache } = loadCore(__dirname, argv.includes("record") ? "record" : "cli");

void core.run(argv, process.env, __filename).then((exitCode) => {
  process.exitCode = exitCode;
  if (!isCached && exitCode === 0) saveCache();
});
