// Checks, for `doctor`, that what `setup` installed is still there and still works.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { errorText } from "../../support/errors.ts";
import { type Client, isTable, type Server, type SetupOutcome, type SetupPart } from "./client.ts";
import { clientsIn, type NamedClient } from "./setup.ts";

export interface AgentWiring {
  agent: string;
  title: string;
  /** Only "broken" is a fault: the other two gaps may be the user's choice. */
  state: "wired" | "not set up" | "hooks off" | "broken";
  problem?: string;
  mend?: string;
}

/** Covers each agent that is installed or has our server. It starts no program and changes no file. */
export async function checkWiring(env: NodeJS.ProcessEnv): Promise<AgentWiring[]> {
  const checks = (await clientsIn(env)).map(async (client): Promise<AgentWiring[]> => {
    const { name: agent, title } = client.agent;
    const found = await wiringOf(client).catch((error) => ({
      state: "broken" as const,
      problem: `${title}'s settings cannot be checked. ${errorText(error)}`,
      mend: `Then run: agent-vent setup ${client.name}`,
    }));
    return found.state === "not set up" && !client.installed ? [] : [{ agent, title, ...found }];
  });
  return (await Promise.all(checks)).flat();
}

async function wiringOf(client: NamedClient): Promise<Pick<AgentWiring, "state" | "problem" | "mend">> {
  const { title } = client.agent;
  const mend = `Run: agent-vent setup ${client.name}`;
  const entry = await client.serverEntry();
  if (!isTable(entry)) {
    const [_server, ...others] = await dryRun(client, { command: "", args: [] });
    const hasHooks = others.some(({ outcome }) => outcome !== "added");
    if (hasHooks) return { state: "broken", problem: `${title} has our hooks, but not the server they call.`, mend };
    return { state: "not set up", problem: `${title} is installed, but not set up.`, mend };
  }
  // The parts are compared with the server that the client has, since this process may run on another Node.
  const server = { command: String(entry.command), args: Array.isArray(entry.args) ? entry.args.map(String) : [] };
  const gone = [server.command, ...server.args].find((word) => isAbsolute(word) && !existsSync(word));
  if (gone) return { state: "broken", problem: `${title} starts our server with ${gone}, which is gone.`, mend };
  const gap = (await dryRun(client, server)).find(({ outcome }) => outcome !== "unchanged");
  if (gap) {
    const fault = gap.outcome === "added" ? "Missing from" : "Out of date in";
    return { state: "broken", problem: `${fault} ${title}: our ${gap.what} (${gap.path}).`, mend };
  }
  if ((await client.runsHooks?.()) !== false) return { state: "wired" };
  return {
    state: "hooks off",
    problem: `${title} does not run our hooks, so it is not told the workarounds.`,
    mend: client.hookAdvice,
  };
}

/** What `setup` would do to each part now. */
function dryRun(client: Client, server: Server): Promise<(SetupPart & { outcome: SetupOutcome })[]> {
  return Promise.all(
    client.parts(server, new Set()).map(async (part) => ({ ...part, outcome: await part.install(true) })),
  );
}
