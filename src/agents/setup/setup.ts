// Installs our server, hooks and skills in other agents, and removes them again.
import { errorText } from "../../support/errors.ts";
import { explainWriteError } from "../../support/files.ts";
import type { Agent } from "../agent.ts";
import { AGENTS } from "../table.ts";
import { type Client, SERVER_PART, type Server, type SetupOutcome, type SetupPart } from "./client.ts";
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
  /** The environment variables that the user's config names, which the server must be given too. */
  variables?: readonly string[];
  /** The settings that the user had before us. An install adds to it, and a removal leaves them. */
  userHad: Set<string>;
}

export interface NamedClient extends Client {
  name: string;
  agent: Agent;
}

const NONE_INSTALLED = 'No other agent was found, and Pi needs no setup. To set one up anyway, name it: "setup codex".';
const NOT_OURS = "This file was not written by setup, so it was left alone.";

export function clientsIn(env: NodeJS.ProcessEnv): Promise<NamedClient[]> {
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
    if (options.client !== undefined && options.client !== client.name) continue;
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
