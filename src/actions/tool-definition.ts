// The `agent_vent` tool as Pi and MCP both describe it. It is sent with every model request, so every word counts.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { TSchema } from "sinclair-typebox";
import { loadConfig } from "../exchange/channels/config.ts";
import { rulesOf } from "../grammar/field.ts";
import { nameOf } from "../grammar/syntax.ts";
import { clean } from "../membrane/text.ts";
import { TOOL_NAME } from "../model/vocabulary.ts";
import { mapValues, unique } from "../support/collections.ts";
import { checkoutOf } from "../support/git.ts";
import { type Caller, isAllowed } from "./action.ts";
import { ventFields } from "./record/fields.ts";
import { ACTIONS } from "./table.ts";

const GUIDANCE =
  "Log recurring friction locally for the user to review. Vent when the same failure hits twice, you repeat a " +
  "workaround, or you lose ten minutes; at most once a turn, after the task. Not for one-off slips, ordinary " +
  "failing tests or progress notes. Leave out secrets and raw logs. Only summary is needed.";
const FIELD_DESCRIPTIONS: Record<string, string> = {
  summary: "The problem, in one sentence",
  workaround: "What got you past it",
  recurrenceKey: "Only a key that this tool gave you",
};
const PROJECT_EXAMPLES = [".agent-vent.md", ".ventrox.md"];
const EXAMPLES_LIMIT = 1000;
const MAX_EXAMPLES_BYTES = 2 ** 20;
const CHANNEL_DESCRIPTION_LIMIT = 120;

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: { type: "object"; properties: Record<string, object> };
}

export function plainToolDefinition(caller: Pick<Caller, "role" | "via">): ToolDefinition {
  const actions = unique(ACTIONS.filter((action) => isAllowed(action, caller)).map(nameOf));
  const argsExample = caller.role === "reporter" ? '"<id> minutes=20"' : 'review "show <key>", search "<words>"';
  const properties = {
    ...mapValues(ventFields, declaredSchema),
    action: { type: "string", enum: actions },
    args: { type: "string", description: `Words after the action, as in ${argsExample}` },
  };
  return { name: TOOL_NAME, description: GUIDANCE, parameters: { type: "object", properties } };
}

/** The plain definition, with the user's own channels and examples added. */
export async function toolDefinition(
  caller: Pick<Caller, "role" | "via" | "env">,
  storeDir: string,
  examplesOfProject?: string,
): Promise<ToolDefinition> {
  const { name, description, parameters } = plainToolDefinition(caller);
  const examples = [examplesOfProject, examplesIn(caller.env.PI_AGENT_VENT_EXAMPLES)].filter(Boolean);
  return {
    name,
    description: examples.length > 0 ? `${description}\nExamples of good vents: ${examples.join("\n")}` : description,
    parameters: {
      ...parameters,
      properties: { ...parameters.properties, ...(await channelField(storeDir, caller.env)) },
    },
  };
}

/** Length limits are left out: a host would reject a call that goes over one, whereas we only shorten the text. */
function declaredSchema(schema: TSchema, name: string): object {
  const { choices } = rulesOf(schema);
  if (choices) return { type: "string", enum: choices };
  if (schema.type === "array") return { type: "array", items: { type: "string" } };
  return { type: schema.type, ...(FIELD_DESCRIPTIONS[name] && { description: FIELD_DESCRIPTIONS[name] }) };
}

async function channelField(storeDir: string, env: NodeJS.ProcessEnv): Promise<{ channel?: object }> {
  // A broken config is reported with each vent and by doctor. It must not keep the tool from loading.
  const { channels = [], defaultChannel } = (await loadConfig(storeDir, env).catch(() => undefined)) ?? {};
  if (channels.length < 2) return {};
  const described = channels.map(
    ({ name, description }) =>
      `${name}${name === defaultChannel ? " (default)" : ""}: ${clean(description, CHANNEL_DESCRIPTION_LIMIT)}`,
  );
  return { channel: { type: "string", enum: channels.map(({ name }) => name), description: described.join("; ") } };
}

export function projectExamples(folder: string): string | undefined {
  const { worktree } = checkoutOf(folder);
  return PROJECT_EXAMPLES.map((name) => examplesIn(join(worktree, name), worktree)).find(Boolean);
}

/** A cloned repository could link its file to anything on this machine, so it must lie `within` the project. */
function examplesIn(path = "", within?: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_EXAMPLES_BYTES) return undefined;
    if (within && !realpathSync(path).startsWith(within + sep)) return undefined;
    return clean(readFileSync(path, "utf8"), EXAMPLES_LIMIT);
  } catch {
    // Examples are optional, so an unreadable file must not keep the tool from loading.
    return undefined;
  }
}
