import { join } from "node:path";
import { errorText } from "../../support/errors.ts";
import { AGENTS } from "../table.ts";
import type { Client, ClientName, Server, SetupOutcome } from "./client.ts";
import { SKILLS, syncSkill } from "./skills.ts";

export interface ClientChange {
  client: ClientName;
  /** "MCP server", or "skill" and its name. */
  what: string;
  path?: string;
  outcome: SetupOutcome;
  reason?: string;
}

interface SetupOptions {
  /** Without one, every client that is installed. */
  client?: ClientName;
  remove: boolean;
  server: Server;
  env: NodeJS.ProcessEnv;
}

const SERVER = "MCP server";
const NOT_OURS = "This file was not written by setup, so it was left alone.";

/** Registers the MCP server and installs the skills, or undoes both. One client's failure does not stop the others. */
export async function setUpClients(options: SetupOptions): Promise<ClientChange[]> {
  const all = await Promise.all(AGENTS.flatMap((agent) => agent.client?.(options.env) ?? []));
  const chosen = all.filter(({ name }) => name === (options.client ?? name));
  return (await Promise.all(chosen.map((client) => setUp(client, options)))).flat();
}

async function setUp(client: Client, options: SetupOptions): Promise<ClientChange[]> {
  const { remove, server } = options;
  // Removal goes ahead regardless, since a client that was uninstalled leaves our skills behind.
  if (!client.installed && !options.client && !remove) {
    return [{ client: client.name, what: SERVER, outcome: "skipped", reason: "Not installed." }];
  }

  const registration = await attempt(client, SERVER, client.configFile, () =>
    remove ? client.unregister() : client.register(server),
  );
  // The skills would teach a tool that is not there.
  if (registration.outcome === "failed" && !remove) return [registration];

  const skills = SKILLS.map((skill) => {
    const path = join(client.skillsDir, skill.name, "SKILL.md");
    return attempt(client, `skill ${skill.name}`, path, () => syncSkill(skill, path, remove));
  });
  return [registration, ...(await Promise.all(skills))];
}

async function attempt(
  client: Client,
  what: string,
  path: string,
  act: () => Promise<SetupOutcome>,
): Promise<ClientChange> {
  const subject = { client: client.name, what, path };
  try {
    const outcome = await act();
    return outcome === "skipped" ? { ...subject, outcome, reason: NOT_OURS } : { ...subject, outcome };
  } catch (error) {
    return { ...subject, outcome: "failed", reason: errorText(error) };
  }
}
