// What went wrong in a call of an agent's own tools, and in any call that was not allowed to run.
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import {
  baseName,
  commandName,
  commandOf,
  likeliestSteps,
  onlyLooks,
  parseSteps,
  pathOf,
  resolvePath,
  type Step,
  subjectOf,
} from "./command.ts";
import type { KindName, Problem } from "./problem.ts";

/** In order. Each is about the file that the call names. */
const FILE_COMPLAINTS: [RegExp, KindName][] = [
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
const UNKNOWN_NAMES: Record<string, RegExp> = {
  skill: /^Unknown (?:skill|slash command): \/?(\S+)|^Skill "?([^\s"]+)"? (?:was )?not found/,
  "agent type": /^Agent type '([^']+)' not found/,
  tool: /^(?:Error: )?(?:No such tool available: (\S+)|Tool "?([^\s"]+)"? (?:not found|does not exist)|unsupported call: (\S+))/,
};
const BAD_ARGUMENT =
  /^InputValidationError.*\n(?<message>.*?`(?<name>[^`]+)`.*)|^Validation failed for tool.*\n\s*- (?<other>\/?(?<field>[\w./]+):.*)/;
/** The list that a schema library gives. */
const SCHEMA_ISSUE =
  /^.*(?:InputValidationError|Invalid arguments).*\[\n[\s\S]*?"path": \[([^\]]*)\][\s\S]*?"message": "(.*)"/;
/** Who refused a call. The group is the reason given, if any. */
const REFUSALS: [RegExp, string][] = [
  [/^Hook \S+ denied this tool|^PreToolUse:\S+ hook (?:blocking )?error[^:\n]*: (?:\[.*?\]: )?(.*)/, "a hook"],
  [/^(?:Tool execution blocked|\W{0,3}BLOCKED): (.*)/, "a hook"],
  [/^Blocked(?: by \w+)?: (.*)|^Tool execution denied by policy|was blocked\. For security, (.*)/, "a policy"],
  [/^Permission for this action (?:has been|was) denied(?:.*? Reason: (.*))?/, "a permission rule"],
  [/^Permission to \w+ .* (?:has been|was) (?:auto-)?denied|denied by your permission settings/s, "a permission rule"],
  [/requested permissions to|^This (?:Bash )?command .*requires? approval/, "a permission prompt that nobody answered"],
];
const OBJECTION = /\b(?:no|not|never|don['’]?t|dont|stop|instead|always|use|shouldn['’]t)\b/i;
const SHORT_REMARK = 60;
const REJECTED =
  /^(?:The user doesn't want to proceed|Permission for this tool use was denied|(?:exec command )?rejected by user)/;
const SEARCH_TOOL = /^(?:glob|grep|find|grep_search|search_file_content)$/i;
const ID_SEGMENT = /^(?:\d+|[\da-f-]{12,}|[${:<].*|.*\d{4}.*)$/;

/** A call that a hook, a policy or the user did not let run. */
export function refusalIn(text: string, call: Call): Problem | undefined {
  const steps = parseSteps(commandOf(call) ?? "").filter(({ isPiped }) => !isPiped);
  // With no word from the refuser, the last step is the one that the others prepare.
  const stepFor = (reason = ""): Step | undefined => likeliestSteps(steps, reason).at(-1);
  if (REJECTED.test(text)) {
    const words = /user said:\s*(.+)/.exec(text)?.[1];
    const step = stepFor(words);
    if (!step || onlyLooks(step)) return undefined;
    const subject = commandName(step);
    return {
      kind: "rejected",
      subject,
      source: call.tool,
      detail: words && objects(words, subject) ? words : undefined,
    };
  }
  for (const [pattern, source] of REFUSALS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const reason = match.slice(1).find(Boolean);
    if (reason?.startsWith("sleep ")) return { kind: "blocked", subject: "sleep", source };
    const step = stepFor(reason);
    // Reading is denied for the sake of the file, and that is nearly always a hidden one.
    const paths = step ? (onlyLooks(step) ? step.args : []) : [pathOf(call) ?? ""];
    const file = paths.map(baseName).find((name) => /^\.\w/.test(name));
    const name = step ? commandName(step) : commandOf(call)?.split(" ")[0] || call.tool;
    const subject = file ? `${name} ${file}` : name;
    return { kind: "blocked", subject, source, detail: reason?.replace(/\.$/, "") };
  }
  return undefined;
}

/** Whether a person objects to the command, and does not just ask something or turn to other work. */
function objects(words: string, command: string): boolean {
  const isAboutIt = words.length <= SHORT_REMARK || words.toLowerCase().includes(command.replace(/.* /, ""));
  return isAboutIt && OBJECTION.test(words) && !words.endsWith("?");
}

/** Undefined when the complaint is of no kind that has a subject. */
export function toolProblem(text: string, call: Call, cwd: string): Problem | undefined {
  const { tool: source } = call;
  for (const [what, pattern] of Object.entries(UNKNOWN_NAMES)) {
    const subject = pattern.exec(text)?.slice(1).find(Boolean);
    if (subject) return { kind: "unknown-name", subject, source: what };
  }
  const { message, name, other, field } = BAD_ARGUMENT.exec(text)?.groups ?? {};
  if (name ?? field) return { kind: "tool-argument", subject: name ?? field ?? "", source, detail: message ?? other };
  const [, keys, issue] = SCHEMA_ISSUE.exec(text) ?? [];
  const key = keys?.match(/[a-z]\w*/gi)?.join(".");
  if (key) return { kind: "tool-argument", subject: key, source, detail: `\`${key}\`: ${issue}` };
  const program = /^.*ENOENT.*spawn '([^']+)'/.exec(text)?.[1];
  if (program) return { kind: "missing-helper", subject: baseName(program), source };

  const [firstLine = ""] = text.split("\n", 1);
  const named =
    /(?:not found|not exist|lines in|access|read file(?: to update)?):? '?((?:\w:)?[/\\].*?)(?:'|:(?: |$)|\. Note|$)/.exec(
      firstLine,
    )?.[1];
  const path = named ?? pathOf(call);
  const kind = FILE_COMPLAINTS.find(([pattern]) => pattern.test(firstLine))?.[1];
  if (kind && path) return { kind, subject: resolvePath(cwd, path), source };
  const status = /(?:status(?: code)?|HTTP):? ([45]\d\d)\b/i.exec(firstLine)?.[1];
  return status && /^https?:/.test(subjectOf(call)) ? endpointProblem(status, subjectOf(call), source) : undefined;
}

/** A search that found nothing, with the folder that it looked in. */
export function emptySearch(text: string, call: Call, cwd: string): Problem | undefined {
  if (!text.startsWith("No files found") || !SEARCH_TOOL.test(call.tool)) return undefined;
  const { pattern, glob } = fieldsOf(call.input);
  const wanted = /^(?:glob|find)$/i.test(call.tool) ? pattern : glob;
  const folder = typeof wanted === "string" ? wanted.replace(/[^/]*[*?{[].*|[^/]*$/, "") : "";
  const subject = resolvePath(cwd, pathOf(call) ?? ".", folder);
  return subject === cwd ? undefined : { kind: "empty-search", subject, source: call.tool };
}

/** Endpoints are one subject if they start with the same few fixed words, whatever ids stand between. */
export function endpointProblem(status: string, url: string, source: string): Problem {
  const segments = url.replace(/^\w+:\/\/(?:[^/]*@)?|^\/|[?#].*/g, "").split("/");
  const [host = ""] = segments;
  // A site refuses its whole self, and a repository's API starts with three words that say nothing.
  const length = host === "repos" ? 5 : status === "404" || /^(?:localhost|127\.|api\.)/.test(host) ? 3 : 1;
  const words = segments.filter((segment, index) => index === 0 || !ID_SEGMENT.test(segment)).slice(0, length);
  const shape = segments.map((segment, index) => (index > 0 && ID_SEGMENT.test(segment) ? "{id}" : segment));
  return {
    kind: "endpoint",
    subject: `${status} from ${words.join("/")}`,
    source,
    detail: length === 1 ? host : shape.join("/"),
  };
}
