// Our entries in another program's JSON settings: the server, hooks and a permission.
import { isDeepStrictEqual } from "node:util";
import { quote } from "shell-quote";
import { listOf } from "../../support/collections.ts";
import { HOOK_TOOL } from "../hook-format.ts";
import { filePart, isTable, readIfPresent, SERVER_NAME, type Server, type SetupPart, valueAt } from "./client.ts";
import { type JsonPath, JsonText } from "./json-text.ts";

/** The end of a command such as `node /…/cli.cjs hook codex`. */
const OUR_COMMAND = /(?:cli\.cjs|agent-vent)['"]? hook \S+$/;

type JsonObject = Record<string, unknown>;

export interface SettingsEntry {
  /** The object or list that holds it. */
  parent: JsonPath;
  /** The user may have written the very same entry. */
  mayBeUsers?: boolean;
  find(json: JsonText): JsonPath | undefined;
  add(json: JsonText): void;
  /** Brings up to date the fields that must be ours. The user's changes to the others stay. */
  update?(json: JsonText, path: JsonPath): void;
}

export async function readJson(path: string): Promise<JsonText> {
  return new JsonText(await readIfPresent(path));
}

export function serverEntry(server: Server, defaults: JsonObject = {}): SettingsEntry {
  const path = ["mcpServers", SERVER_NAME];
  return {
    parent: ["mcpServers"],
    find: (json) => (json.get(path) === undefined ? undefined : path),
    add: (json) => json.set(path, { ...server, ...defaults }),
    update: (json) => setFields(json, path, { ...defaults, ...(json.get(path) as JsonObject), ...server }),
  };
}

export function listEntry(parent: JsonPath, item: string): SettingsEntry {
  return {
    parent,
    mayBeUsers: true,
    find(json) {
      const index = listOf(json.get(parent)).indexOf(item);
      return index < 0 ? undefined : [...parent, index];
    },
    add: (json) => json.set([...parent, -1], item),
  };
}

/** `timeout` is in the client's own unit. */
export function hookEntry(event: string, hook: JsonObject, timeout: number, matcher?: string): SettingsEntry {
  return {
    parent: ["hooks", event],
    find: (json) => ourHookIn(json, event),
    add: (json) => json.set(["hooks", event, -1], { matcher, hooks: [{ ...hook, timeout }] }),
    update: (json, path) => setFields(json, path, hook),
  };
}

/** The path of our hook for an event: `hooks`, the event, its group's index, `hooks`, its own index. */
export function ourHookIn(json: JsonText, event: string): JsonPath | undefined {
  for (const [index, group] of listOf(json.get(["hooks", event])).entries()) {
    const found = listOf(valueAt(group, ["hooks"])).findIndex(isOurHook);
    if (found >= 0) return ["hooks", event, index, "hooks", found];
  }
  return undefined;
}

/** A hook that starts `agent-vent hook`, as the program and its arguments. */
export function hookProgram({ command, args }: Server, agent: string): Server {
  return { command, args: [...args.slice(0, -1), "hook", agent] };
}

/** The same hook, as one line for a shell. */
export function shellHook(server: Server, agent: string): JsonObject {
  const { command, args } = hookProgram(server, agent);
  return { type: "command", command: quote([command, ...args]) };
}

/** A hook that the running server answers. It is sent these fields of the payload. */
export function serverHook(fields: readonly string[]): JsonObject {
  const input = Object.fromEntries(
    ["hook_event_name", "session_id", "cwd", ...fields].map((name) => [name, `\${${name}}`]),
  );
  return { type: "mcp_tool", server: SERVER_NAME, tool: HOOK_TOOL, input };
}

/** A part made of `entries` in one JSON file. `userHad` gains a name for each thing that removal must leave there. */
export function jsonPart(
  what: string,
  file: string,
  entries: readonly SettingsEntry[],
  userHad: Set<string>,
): SetupPart {
  const nameOf = (path: JsonPath): string => [file, ...path].join(" > ");
  const itemName = ({ parent }: SettingsEntry): string => nameOf([...parent, SERVER_NAME]);

  /** Removal takes away the objects and lists that it empties, but not those that the user had left empty. */
  function noteWhatUserHad(json: JsonText): void {
    for (const entry of entries) {
      if (entry.find(json)) userHad.add(itemName(entry));
      const holders = [entry.parent, ...parentsOf(entry.parent)];
      for (const path of holders) if (isEmpty(json.get(path))) userHad.add(nameOf(path));
    }
  }

  const holdsOurs = (json: JsonText): boolean => entries.some((entry) => !entry.mayBeUsers && entry.find(json));

  function withOurs(text: string | undefined): string {
    const json = new JsonText(text);
    if (!holdsOurs(json)) {
      for (const name of userHad) if (name.startsWith(file)) userHad.delete(name);
      if (text !== undefined) noteWhatUserHad(json);
    }
    for (const entry of entries) {
      const path = entry.find(json);
      if (path) entry.update?.(json, path);
      else entry.add(json);
    }
    return json.text;
  }

  function withoutOurs(text: string | undefined): string | undefined {
    const json = new JsonText(text);
    if (!holdsOurs(json)) return text;
    for (const entry of entries) {
      const path = userHad.has(itemName(entry)) ? undefined : entry.find(json);
      if (!path) continue;
      json.remove(path);
      for (const parent of parentsOf(path)) {
        if (userHad.has(nameOf(parent)) || !isEmpty(json.get(parent))) break;
        json.remove(parent);
      }
    }
    return json.text.trim() === "{}" && !userHad.has(file) ? undefined : json.text;
  }

  return filePart(what, file, withOurs, withoutOurs);
}

function isOurHook(hook: unknown): boolean {
  if (!isTable(hook)) return false;
  if (hook.type === "mcp_tool") return hook.server === SERVER_NAME && hook.tool === HOOK_TOOL;
  return OUR_COMMAND.test([hook.command, ...listOf(hook.args)].join(" "));
}

function setFields(json: JsonText, path: JsonPath, fields: JsonObject): void {
  for (const [name, value] of Object.entries(fields)) {
    if (!isDeepStrictEqual(json.get([...path, name]), value)) json.set([...path, name], value);
  }
}

/** Innermost first. */
function parentsOf(path: JsonPath): JsonPath[] {
  return path.map((_, index) => path.slice(0, -index - 1));
}

/** A group of hooks that has only its matcher left is empty too. */
function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).every((key) => key === "matcher");
}
