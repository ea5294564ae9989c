import { basename } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf } from "../../grammar/field.ts";
import { issueGrant } from "../../store/grants.ts";
import { isoTime } from "../../support/time.ts";
import { setupView } from "../../views/setup.ts";
import { defineAction } from "../action.ts";

export const setup = defineAction({
  usage: "setup [client] [mode]",
  about: "Register the MCP server and skills with other agents; --remove undoes it",
  section: "Maintain",
  role: "person",
  worksPastLimit: true,
  params: Params({
    client: Optional(oneOf("client", ["claude", "codex", "cursor"])),
    mode: Optional(oneOf("mode", ["remove"], { aliases: ["remove"] })),
  }),
  async run({ client, mode }, { env, cliPath }) {
    const { setUpClients } = await import("../../agents/setup/setup.ts");
    // Full paths, because a desktop client does not get the shell's PATH. Pi itself may be no Node binary.
    const node = basename(process.execPath).startsWith("node") ? process.execPath : "node";
    const server = cliPath ? { command: node, args: [cliPath, "mcp"] } : { command: "agent-vent", args: ["mcp"] };
    return { changes: await setUpClients({ client, remove: mode === "remove", server, env }) };
  },
  view: setupView,
  hasFailed: ({ changes }) => changes.some(({ outcome }) => outcome === "failed"),
});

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
