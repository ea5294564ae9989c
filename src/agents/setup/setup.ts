// Wires us into other agents, takes us out again, and checks what is there.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { errorText } from "../../support/errors.ts";
import { explainWriteError } from "../../support/files.ts";
import type { Agent } from "../agent.ts";
import { AGENTS } from "../table.ts";
import { type Client, isTable, SERVER_PART, type Server, type SetupOutcome, type SetupPart } from "./client.ts";
import { skillParts } from "./skills.ts";

export interface ClientChange {
  client: string;
  /** "MCP server", "hooks", or "skill" and its name. */
  what: string;
  path?: string;
  outcome: SetupOutcome;
  reason?: string;
}

export interface SetupReport {
  changes: ClientChange[];
  /** What only the user can do. */
  nextSteps: string[];
}

interface SetupOptions {
  /** Without one, every client that is installed. */
  client?: string;
  remove: boolean;
  server: Server;
  env: NodeJS.ProcessEnv;
  /** Those that the user's config names, which the server must be given too. */
  variables?: readonly string[];
  /** The settings that the user had before us. An install adds to it, and a removal leaves them. */
  userHad: Set<string>;
}

interface NamedClient extends Client {
  name: string;
  agent: Agent;
}

const NONE_INSTALLED = 'No other agent was found, and Pi needs no setup. To set one up anyway, name it: "setup codex".';
const NOT_OURS = "This file was not written by setup, so it was left alone.";

function clientsIn(env: NodeJS.ProcessEnv): Promise<NamedClient[]> {
  return Promise.all(
    AGENTS.flatMap((agent) => {
      const { setup } = agent;
      return setup ? setup.client(env).then((client) => ({ ...client, name: setup.name, agent })) : [];
    }),
  );
}

/** One client's failure does not stop the others. */
export async function setUpClients(options: SetupOptions): Promise<SetupReport> {
  const report: SetupReport = { changes: [], nextSteps: [] };
  for (const client of await clientsIn(options.env)) {
    if (client.name !== (options.client ?? client.name)) continue;
    const changes = await setUp(client, options);
    report.changes.push(...changes);
    const isInPlace = !options.remove && changes.every(({ outcome, path }) => path && outcome !== "failed");
    // A changed hook has to be trusted anew.
    const hasNewHooks = changes.some(({ what, outcome }) => what === "hooks" && outcome === "updated");
    if (isInPlace && client.hookAdvice && (hasNewHooks || !(await client.runsHooks?.()))) {
      report.nextSteps.push(`${client.agent.title}: ${client.hookAdvice}`);
    }
  }
  if (report.changes.every(({ path }) => !path)) report.nextSteps.push(NONE_INSTALLED);
  return report;
}

async function setUp(client: NamedClient, options: SetupOptions): Promise<ClientChange[]> {
  const { remove, server, userHad, variables } = options;
  // Removal goes ahead regardless, since a client that was uninstalled leaves our files behind.
  if (!client.installed && !options.client && !remove) {
    return [{ client: client.name, what: SERVER_PART, outcome: "skipped", reason: "Not installed." }];
  }
  const changes: ClientChange[] = [];
  for (const part of [...client.parts(server, userHad, variables), ...skillParts(client.skillsDir)]) {
    changes.push({ client: client.name, what: part.what, path: part.path, ...(await attempt(part, remove)) });
    // Hooks and skills would call a server that is not there.
    if (!remove && changes[0]?.outcome === "failed") break;
  }
  return changes;
}

async function attempt(part: SetupPart, remove: boolean): Promise<Pick<ClientChange, "outcome" | "reason">> {
  try {
    const outcome = await (remove ? part.remove() : part.install());
    return outcome === "skipped" ? { outcome, reason: NOT_OURS } : { outcome };
  } catch (error) {
    return { outcome: "failed", reason: errorText(explainWriteError(error, part.path)) };
  }
}

export interface AgentWiring {
  agent: string;
  title: string;
  /** Only "broken" is a fault: the other two gaps may be the user's choice. */
  state: "wired" | "not set up" | "hooks off" | "broken";
  problem?: string;
  mend?: string;
}

/** For `doctor`: each agent that is installed or has our server. It starts no program and changes no file. */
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
    const [, ...others] = await gapsOf(client, { command: "", args: [] });
    const hasHooks = others.some(({ outcome }) => outcome !== "added");
    if (hasHooks) return { state: "broken", problem: `${title} has our hooks, but not the server they call.`, mend };
    return { state: "not set up", problem: `${title} is installed, but not set up.`, mend };
  }
  // Its own entry is the measure, since this process may run on another Node.
  const server = { command: String(entry.command), args: Array.isArray(entry.args) ? entry.args.map(String) : [] };
  const gone = [server.command, ...server.args].find((word) => isAbsolute(word) && !existsSync(word));
  if (gone) return { state: "broken", problem: `${title} starts our server with ${gone}, which is gone.`, mend };
  const gap = (await gapsOf(client, server)).find(({ outcome }) => outcome !== "unchanged");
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

function gapsOf(client: Client, server: Server): Promise<(SetupPart & { outcome: SetupOutcome })[]> {
  return Promise.all(
    client.parts(server, new Set()).map(async (part) => ({ ...part, outcome: await part.install(true) })),
  );
}
