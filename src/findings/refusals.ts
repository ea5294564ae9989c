// Calls that a hook, a policy or the user did not let run.
import type { Call } from "../agents/log-format.ts";
import { captured } from "../support/patterns.ts";
import {
  baseName,
  commandName,
  commandOf,
  firstWord,
  isReadOnly,
  lastWord,
  likeliestSteps,
  pathOf,
  type Step,
  stepsIn,
} from "./command.ts";
import type { Problem } from "./problem.ts";

/** What agents print for a refused call, and who refused it. A pattern captures the reason, if one is given. */
const REFUSALS: [RegExp, string][] = [
  [/^Hook \S+ denied this tool|^PreToolUse:\S+ hook (?:blocking )?error[^:\n]*: (?:\[.*?\]: )?(.*)/, "a hook"],
  [/^(?:Tool execution blocked|\W{0,3}BLOCKED): (.*)/, "a hook"],
  [/^Blocked(?: by \w+)?: (.*)|^Tool execution denied by policy|was blocked\. For security, (.*)/, "a policy"],
  [/^Permission for this action (?:has been|was) denied(?:.*? Reason: (.*))?/, "a permission rule"],
  [/^Permission to \w+ .* (?:has been|was) (?:auto-)?denied|denied by your permission settings/s, "a permission rule"],
  [/requested permissions to|^This (?:Bash )?command .*requires? approval/, "a permission prompt that nobody answered"],
];
const REJECTED =
  /^(?:The user doesn't want to proceed|Permission for this tool use was denied|(?:exec command )?rejected by user)/;
const OBJECTION = /\b(?:no|not|never|don['’]?t|dont|stop|instead|always|use|shouldn['’]t)\b/i;
/** A remark this short is taken to be about the rejected command, even if it does not name it. */
const SHORT_REMARK = 60;

export function refusalIn(text: string, call: Call): Problem | undefined {
  if (REJECTED.test(text)) return rejectedByUser(call, captured(/user said:\s*(.+)/, text));
  const [pattern, source] = REFUSALS.find(([each]) => each.test(text)) ?? [];
  return pattern && source ? blocked(call, source, captured(pattern, text)) : undefined;
}

function rejectedByUser(call: Call, remark: string | undefined): Problem | undefined {
  const step = refusedStep(call, remark);
  if (!step || isReadOnly(step)) return undefined;
  const subject = commandName(step);
  const detail = remark && isObjection(remark, subject) ? remark : undefined;
  return { kind: "rejected", subject, source: call.tool, detail };
}

function blocked(call: Call, source: string, reason: string | undefined): Problem {
  if (reason?.startsWith("sleep ")) return { kind: "blocked", subject: "sleep", source };
  const step = refusedStep(call, reason);
  const name = step ? commandName(step) : firstWord(commandOf(call) ?? "") || call.tool;
  const file = dotFileIn(call, step);
  return { kind: "blocked", subject: file ? `${name} ${file}` : name, source, detail: reason?.replace(/\.$/, "") };
}

/** The step that the reason names. Failing that, the last one, since earlier steps usually only prepare for it. */
function refusedStep(call: Call, reason = ""): Step | undefined {
  const unpiped = stepsIn(call).filter(({ isPiped }) => !isPiped);
  return likeliestSteps(unpiped, reason).at(-1);
}

/** A read is refused because of the file that it reads, and that is nearly always one like `.env`. */
function dotFileIn(call: Call, step: Step | undefined): string | undefined {
  if (step && !isReadOnly(step)) return undefined;
  const paths = step?.args ?? [pathOf(call) ?? ""];
  return paths.map(baseName).find((name) => /^\.\w/.test(name));
}

/** Whether a person objects to the command, and does not just ask something or turn to other work. */
function isObjection(remark: string, command: string): boolean {
  const isAboutIt = remark.length <= SHORT_REMARK || remark.toLowerCase().includes(lastWord(command));
  return isAboutIt && OBJECTION.test(remark) && !remark.endsWith("?");
}
