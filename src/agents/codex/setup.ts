// `codex mcp add` replaces the server's whole table, with the user's approvals in it, so config.toml is edited here.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify, TomlError } from "smol-toml";
import { unique } from "../../support/collections.ts";
import {
  type Client,
  filePart,
  leftAlone,
  programOnPath,
  readIfPresent,
  SERVER_NAME,
  SERVER_PART,
  type Server,
  valueAt,
} from "../setup/client.ts";
import {
  hookEntry,
  jsonPart,
  ourHookIn,
  readJson,
  type SettingsEntry,
  serverHook,
  shellHook,
} from "../setup/json-settings.ts";

const HOOK_TIMEOUT_S = 10;
/** Codex gives a server only the variables that its entry names. */
const VARIABLES = [
  ..."DIR CONFIG PROJECT SECRET EXAMPLES BRIEFING HINTS NUDGES MAX_PER_SESSION MAX_PER_10MIN"
    .split(" ")
    .map((name) => `PI_AGENT_VENT_${name}`),
  ...["CODEX_HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"],
];
const OUR_PATH = ["mcp_servers", SERVER_NAME];
/** The header of our table, which captures `]`, or of one inside it, such as a tool's approval, which captures `.`. */
const OUR_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*["']?agent-vent["']?\s*(\]|\.)/;
/** Splits a file into its tables, each starting at its `[header]` line. */
const BEFORE_HEADER = /^(?=[ \t]*\[.*\][ \t]*(?:#.*)?$)/m;
/** The blank lines and comments at a table's end. */
const CLOSING_COMMENTS = /(?<=\n)(?:[ \t]*(?:#.*)?\r?\n)*$/;
const LAST_BLANK_LINE = /(?<=^|\n)\r?\n$/;

type Table = Record<string, unknown>;

export function codexClient(folder: string, env: NodeJS.ProcessEnv): Client {
  const config = join(folder, "config.toml");
  const hooksFile = join(folder, "hooks.json");
  const setting = async (path: string[]): Promise<unknown> =>
    valueAt(parsed((await readIfPresent(config)) ?? ""), path);
  return {
    // Its editor extension and desktop app put no command on PATH.
    installed: existsSync(config) || programOnPath("codex", env) !== undefined,
    skillsDir: join(folder, "skills"),
    parts: (server, userHad, variables = []) => [
      filePart(SERVER_PART, config, (text) => withServer(text ?? "", server, variables), withoutServer),
      jsonPart("hooks", hooksFile, hooks(server), userHad),
    ],
    serverEntry: () => setting(OUR_PATH),
    async runsHooks() {
      const [, , group, , index] = ourHookIn(await readJson(hooksFile), "SessionStart") ?? [];
      const state = await setting(["hooks", "state", `${hooksFile}:session_start:${group}:${index}`]);
      return valueAt(state, ["trusted_hash"]) !== undefined && valueAt(state, ["enabled"]) !== false;
    },
    trusts: async (project) => (await setting(["projects", project, "trust_level"])) === "trusted",
    hookAdvice: "It runs a hook only once you trust it. Start codex, and accept the hooks when it asks.",
  };
}

function hooks(server: Server): SettingsEntry[] {
  const fields = ["tool_name", "tool_input", "tool_use_id", "tool_response", "transcript_path"];
  return [
    // The server may not be up yet. `required = true` would wait for it, but keep Codex from starting without it.
    hookEntry("SessionStart", shellHook(server, "codex"), HOOK_TIMEOUT_S),
    hookEntry("SubagentStart", shellHook(server, "codex"), HOOK_TIMEOUT_S),
    hookEntry("PostToolUse", serverHook(fields), HOOK_TIMEOUT_S, "Bash"),
  ];
}

function withServer(text: string, server: Server, variables: readonly string[]): string {
  const entry = (valueAt(parsed(text), OUR_PATH) ?? {}) as Table;
  const wanted: Table = {
    ...server,
    env_vars: unique([...(Array.isArray(entry.env_vars) ? entry.env_vars : []), ...VARIABLES, ...variables]),
    default_tools_approval_mode: entry.default_tools_approval_mode ?? "approve",
  };
  const changes = Object.entries(wanted).filter(([key, value]) => JSON.stringify(entry[key]) !== JSON.stringify(value));
  if (changes.length === 0) return text;

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const tables = text.split(BEFORE_HEADER);
  if (!tables.some(isOurTable)) tables.push(emptyTableAfter(text, newline));
  const index = tables.findIndex(isOurTable);
  let table = tables[index] as string;
  // Each new line goes just under the header, so they are added last first.
  for (const [key, value] of changes.reverse()) {
    const line = stringify({ [key]: value }).trim();
    if (key in entry) table = table.replace(assignmentOf(key), () => line);
    else table = table.replace(/\].*/, (headerEnd) => headerEnd + newline + line);
  }
  const edited = tables.with(index, table).join("");
  assertOnlyOursChanged(text, edited, { ...entry, ...wanted });
  return edited;
}

function isOurTable(table: string): boolean {
  return OUR_HEADER.exec(table)?.[1] === "]";
}

/** Our header, to append to `text` after a blank line. A file with no line end at its end stays that way. */
function emptyTableAfter(text: string, newline: string): string {
  const header = `[${OUR_PATH.join(".")}]`;
  if (text === "") return header + newline;
  return lacksFinalNewline(text) ? newline + newline + header : newline + header + newline;
}

/** `key = value`, where the value may be a list over several lines. */
function assignmentOf(key: string): RegExp {
  return new RegExp(String.raw`^[ \t]*${key}[ \t]*=[ \t]*(?:\[[\s\S]*?\](?=[ \t]*(?:#.*)?$)|.*)`, "m");
}

function withoutServer(text: string | undefined): string | undefined {
  if (text === undefined || valueAt(parsed(text), OUR_PATH) === undefined) return text;
  let edited = "";
  for (const table of text.split(BEFORE_HEADER)) {
    if (!OUR_HEADER.test(table)) edited += table;
    // The blank line above our table goes too. Comments at its end are about the next table, and stay.
    else edited = edited.replace(LAST_BLANK_LINE, "") + (CLOSING_COMMENTS.exec(table)?.[0] ?? "");
  }
  assertOnlyOursChanged(text, edited, undefined);
  return (lacksFinalNewline(text) ? edited.replace(/\r?\n$/, "") : edited) || undefined;
}

function lacksFinalNewline(text: string): boolean {
  return text !== "" && !text.endsWith("\n");
}

/** The edits know only TOML's usual layout, so each result is parsed and checked. */
function assertOnlyOursChanged(before: string, after: string, ours: Table | undefined): void {
  const meaning = (config: Table, entry: unknown): string => {
    const servers = { ...(config.mcp_servers as Table), [SERVER_NAME]: undefined };
    const fields = entry && Object.entries(entry).sort(([a], [b]) => a.localeCompare(b));
    return JSON.stringify([{ ...config, mcp_servers: undefined }, servers, fields]);
  };
  try {
    const result = parse(after);
    if (meaning(result, valueAt(result, OUR_PATH)) === meaning(parse(before), ours)) return;
  } catch {
    // An edit that broke the file has the same cause, and gets the same message.
  }
  throw leftAlone(`lists its servers in another form than [mcp_servers.<name>] tables`);
}

function parsed(text: string): Table {
  try {
    return parse(text);
  } catch (error) {
    // The parser's message quotes the line, which may hold another server's key.
    throw error instanceof TomlError ? leftAlone(`is not valid TOML (line ${error.line})`) : error;
  }
}
