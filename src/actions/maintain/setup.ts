import { basename } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { AGENTS } from "../../agents/table.ts";
import { loadConfig } from "../../exchange/channels/config.ts";
import { oneOf } from "../../grammar/field.ts";
import { CacheFile } from "../../store/cache.ts";
import { issueGrant } from "../../store/grants.ts";
import { homeOf } from "../../support/paths.ts";
import { isoTime } from "../../support/time.ts";
import { setupView } from "../../views/setup.ts";
import { defineAction } from "../action.ts";

const CLIENTS = AGENTS.flatMap(({ setup }) => setup?.name ?? []);
/** A client can also be chosen by the name that its agent has in vents. */
const CLIENT_SPELLINGS = Object.fromEntries(AGENTS.flatMap(({ name, setup }) => (setup ? [[name, setup.name]] : [])));

export const setup = defineAction({
  usage: "setup [client] [mode]",
  about: "Give other agents the tool, the briefing and hints; remove undoes it",
  section: "Maintain",
  role: "person",
  worksPastLimit: true,
  params: Params({
    client: Optional(oneOf("client", CLIENTS, { spellings: CLIENT_SPELLINGS })),
    mode: Optional(oneOf("mode", ["remove"], { aliases: ["remove"] })),
  }),
  async run({ client, mode }, { env, cliPath, db }) {
    const { setUpClients } = await import("../../agents/setup/setup.ts");
    // Full paths, because a desktop client does not get the shell's PATH. A compiled Pi cannot stand in for Node.
    const node = basename(process.execPath).startsWith("node") ? process.execPath : "node";
    const server = cliPath ? { command: node, args: [cliPath, "mcp"] } : { command: "agent-vent", args: ["mcp"] };
    const earlierSettings = new CacheFile<{ name: string }>(db.store.paths.storeDir, "settings-before-setup.jsonl");
    const userHad = new Set(earlierSettings.read().map(({ name }) => name));
    const variables = await headerVariables(db.store.paths.storeDir, env);
    const report = await setUpClients({ client, remove: mode === "remove", server, env, variables, userHad });
    await earlierSettings.replace([...userHad].map((name) => ({ name })));
    return { ...report, home: homeOf(env) };
  },
  view: setupView,
  hasFailed: ({ changes }) => changes.some(({ outcome }) => outcome === "failed"),
});

/** The variables that hold webhooks' headers. Anything but a conventional name may be a secret, put there by mistake. */
async function headerVariables(storeDir: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  // A broken config is for `doctor` to report.
  const { channels = [] } = (await loadConfig(storeDir, env).catch(() => undefined)) ?? {};
  const headers = channels
    .flatMap(({ sinks }) => sinks)
    .flatMap((sink) => (sink.type === "webhook" ? sink.headers : []));
  return headers.map((header) => header.env).filter((name) => /^[A-Z][A-Z0-9_]*$/.test(name));
}

export const grant = defineAction({
  usage: "grant",
  about: "Print a one-use token that lets one MCP server review",
  section: "Maintain",
  role: "person",
  // Pi would keep the token in its session file.
  interfaces: ["cli"],
  worksPastLimit: true,
  isVerbatim: true,
  params: Params({}),
  run(_, { db }) {
    const { token, expiresAt } = issueGrant(db.store.paths.storeDir);
    return { token, expiresAt: isoTime(expiresAt) };
  },
  view: ({ token }) => token,
});
