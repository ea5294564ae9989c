// What went wrong in a call of an agent's own tools, such as `read` or `edit`.
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { captured } from "../support/patterns.ts";
import { baseName, pathOf, resolvePath, subjectOf } from "./command.ts";
import { firstLine } from "./output.ts";
import type { KindName, Problem } from "./problem.ts";

/** Errors about the file that a call names. The first that matches is taken. */
const FILE_ERRORS: [RegExp, KindName][] = [
  [/exceeds (?:the )?maximum allowed|(?:file|content) (?:is )?too large|File size exceeds/i, "too-large"],
  [/EISDIR|(?:Path )?is a directory/i, "folder-read"],
  [
    /^(?:Error: )?(?:(?:File|Path|Directory|Search path) (?:does not exist|not found)|ENOENT(?!.*spawn))|Failed to read file .*No such file|Could not edit file.*ENOENT/i,
    "missing-path",
  ],
  [/has not been read|must (?:first )?read/i, "edit-unread"],
  [/modified since|unexpectedly modified|has changed since/i, "edit-stale"],
  [
    /to replace|Could not find (?:the exact|edits)|\d+ (?:occurrences|matches)|No changes (?:to make|made)|^apply_patch verification|No match found|Failed to edit|edits\[\d+\]/i,
    "edit-mismatch",
  ],
];
/** The absolute path in "File not found: /a/b.ts" or "ENOENT: no such file or directory, access '/a/b.ts'". */
const PATH_IN_ERROR =
  /(?:not found|not exist|lines in|access|read file(?: to update)?):? '?((?:\w:)?[/\\].*?)(?:'|:(?: |$)|\. Note|$)/;
/** By what was asked for. Each captures the name. */
const UNKNOWN_NAMES: Record<string, RegExp> = {
  skill: /^Unknown (?:skill|slash command): \/?(\S+)|^Skill "?([^\s"]+)"? (?:was )?not found/,
  "agent type": /^Agent type '([^']+)' not found/,
  tool: /^(?:Error: )?(?:No such tool available: (\S+)|Tool "?([^\s"]+)"? (?:not found|does not exist)|unsupported call: (\S+))/,
};
/** Each captures the argument's `name` and the `message` about it, from the line after a heading. */
const BAD_ARGUMENT = [
  /^InputValidationError.*\n(?<message>.*?`(?<name>[^`]+)`.*)/, // The required parameter `path` is missing
  /^Validation failed for tool.*\n\s*- (?<message>\/?(?<name>[\w./]+):.*)/, // - /path: must be string
];
/** The `path` and `message` of the first issue in a JSON list from a schema library. */
const SCHEMA_ISSUE =
  /^.*(?:InputValidationError|Invalid arguments).*\[\n[\s\S]*?"path": \[([^\]]*)\][\s\S]*?"message": "(.*)"/;
const NOT_SPAWNED = /^.*ENOENT.*spawn '([^']+)'/;
const HTTP_STATUS = /(?:status(?: code)?|HTTP):? ([45]\d\d)\b/i;
const SEARCH_TOOL = /^(?:glob|grep|find|grep_search|search_file_content)$/i;
/** What follows a glob's fixed folders: all from the first name with a wildcard, or else the last name. */
const AFTER_FIXED_FOLDERS = /[^/]*[*?{[].*|[^/]*$/;
/** A URL's scheme, credentials, query and fragment, or the first slash of a bare path. */
const AROUND_HOST_AND_PATH = /^\w+:\/\/(?:[^/]*@)?|^\/|[?#].*/g;
/** A number, a hash, a variable such as `$id` or `{id}`, or a name with four digits in a row. */
const ID_SEGMENT = /^(?:\d+|[\da-f-]{12,}|[${:<].*|.*\d{4}.*)$/;

/** Undefined when the error is of no known kind. */
export function toolProblem(text: string, call: Call, cwd: string): Problem | undefined {
  const line = firstLine(text);
  return (
    unknownName(text) ??
    badArgument(text, call) ??
    missingHelper(text, call) ??
    fileProblem(line, call, cwd) ??
    failedRequest(line, call)
  );
}

function unknownName(text: string): Problem | undefined {
  for (const [source, pattern] of Object.entries(UNKNOWN_NAMES)) {
    const subject = captured(pattern, text);
    if (subject) return { kind: "unknown-name", subject, source };
  }
  return undefined;
}

function badArgument(text: string, { tool: source }: Call): Problem | undefined {
  for (const pattern of BAD_ARGUMENT) {
    const { name, message } = pattern.exec(text)?.groups ?? {};
    if (name) return { kind: "tool-argument", subject: name, source, detail: message };
  }
  const [, path, message] = SCHEMA_ISSUE.exec(text) ?? [];
  const name = path?.match(/[a-z]\w*/gi)?.join(".");
  return name ? { kind: "tool-argument", subject: name, source, detail: `\`${name}\`: ${message}` } : undefined;
}

function missingHelper(text: string, { tool: source }: Call): Problem | undefined {
  const program = captured(NOT_SPAWNED, text);
  return program ? { kind: "missing-helper", subject: baseName(program), source } : undefined;
}

function fileProblem(line: string, call: Call, cwd: string): Problem | undefined {
  const kind = FILE_ERRORS.find(([pattern]) => pattern.test(line))?.[1];
  const path = captured(PATH_IN_ERROR, line) ?? pathOf(call);
  return kind && path ? { kind, subject: resolvePath(cwd, path), source: call.tool } : undefined;
}

function failedRequest(line: string, call: Call): Problem | undefined {
  const status = captured(HTTP_STATUS, line);
  if (!status) return undefined;
  const url = subjectOf(call);
  return /^https?:/.test(url) ? endpointProblem(status, url, call.tool) : undefined;
}

/** A search that found nothing, with the folder that it looked in. */
export function emptySearch(text: string, call: Call, cwd: string): Problem | undefined {
  if (!text.startsWith("No files found") || !SEARCH_TOOL.test(call.tool)) return undefined;
  const { pattern, glob } = fieldsOf(call.input);
  const wanted = /^(?:glob|find)$/i.test(call.tool) ? pattern : glob;
  const folder = typeof wanted === "string" ? wanted.replace(AFTER_FIXED_FOLDERS, "") : "";
  const subject = resolvePath(cwd, pathOf(call) ?? ".", folder);
  return subject === cwd ? undefined : { kind: "empty-search", subject, source: call.tool };
}

/** Two URLs are one subject if they start with the same few segments, ids aside. */
export function endpointProblem(status: string, url: string, source: string): Problem {
  const [host = "", ...path] = url.replace(AROUND_HOST_AND_PATH, "").split("/");
  const length = segmentsInSubject(host, status);
  const fixed = [host, ...path.filter((segment) => !ID_SEGMENT.test(segment))];
  const template = [host, ...path.map((segment) => (ID_SEGMENT.test(segment) ? "{id}" : segment))];
  return {
    kind: "endpoint",
    subject: `${status} from ${fixed.slice(0, length).join("/")}`,
    source,
    detail: length === 1 ? host : template.join("/"),
  };
}

function segmentsInSubject(host: string, status: string): number {
  // GitHub's API paths start with `repos/<owner>/<name>`, and the endpoint comes after that.
  if (host === "repos") return 5;
  // A 404 or an API's error is about one endpoint. A website that refuses one page usually refuses all.
  return status === "404" || /^(?:localhost|127\.|api\.)/.test(host) ? 3 : 1;
}
