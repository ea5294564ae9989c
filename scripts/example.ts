// Writes an invented home folder, with checkouts, agents' logs and a store, to try the commands on.
// Usage: npm run example [-- --no-store]
import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeDemoLogs } from "./support/demo-logs.ts";
import { writeDemoHome } from "./support/demo-store.ts";
import { CLI } from "./support/run.ts";

const home = realpathSync(mkdtempSync(join(tmpdir(), "vent-example-")));
if (process.argv.includes("--no-store")) writeDemoLogs(home);
else await writeDemoHome(home);
console.log(`cd ${join(home, "shop-api")}`);
console.log(`agent-vent() { env -i HOME=${home} TERM="$TERM" ${process.execPath} ${CLI} "$@"; }`);
