import type { Call } from "../agents/log-format.ts";
import { clean, clip } from "../membrane/text.ts";
import { memoize } from "../support/memoize.ts";
import { causeOf, isCheckReport, isStopped, wallIn } from "./cause.ts";
import { commandOf, mainProgram, toolName } from "./command.ts";
import { readOutput } from "./output.ts";
import { generalise, respell } from "./spellings.ts";

export { HINT_PREFIX } from "./output.ts";

/** A tool call and its result, from a live session. */
export interface FinishedCall extends FailedCall {
  /** Whether the agent flagged it as failed. Undefined where the agent does not say. */
  isError: boolean | undefined;
  cwd: string;
}

/**
 * The signatures of a call that went wrong, whatever its exit code. The first is its own; any others are wider ones that
 * also cover it, such as that of a missing folder above its missing file. None if there was no friction.
 */
export function signaturesOf(call: FinishedCall): string[] {
  const signature = call.isError ? signatureOf(call) : undefined;
  return signature ? [signature] : [];
}

export interface FailedCall {
  tool: string;
  input: unknown;
  output: string;
}

const MAX_SIGNATURE = 120;
const MAX_LINE = 400;
const OWN_TOOL = /agent[_-]vent$/;
/** A full stop or a colon that ends a line leads only to advice and to quotations of the input. */
const FIRST_SENTENCE = /^.{12,}?(?=\.\s|\.$|:$)/;

/** One short, redacted line that is equal for failures with the same cause. Undefined when the failure is not friction. */
export function signatureOf(call: FailedCall): string | undefined {
  return diagnose(call.output, () => call)?.signature;
}

export interface Diagnosis {
  signature: string;
  /** The output without its wrapping, and the line of it that gave the signature. Neither is redacted. */
  text: string;
  line: string;
}

/** Most noise shows in the output alone, so the call, which a scan has to search for, is asked for only after that. */
export function diagnose(printed: string, findCall: () => Call): Diagnosis | undefined {
  const { output, wall, isOrdinary } = examine(printed);
  if (isStopped(output) || (isOrdinary && output.exitCode !== undefined)) return undefined;

  const call = findCall();
  const tool = toolName(call.tool);
  if (OWN_TOOL.test(tool)) return undefined;
  const { text } = output;
  const command = commandOf(call);
  if (command === undefined) {
    const line = firstMessage(text);
    return { signature: spellForTool(`${tool}\n${line}`), text, line };
  }
  const line = isOrdinary ? undefined : (wall ?? causeOf(output, command));
  if (line === undefined) return undefined;
  return { signature: spellForShell(`${mainProgram(command, line) ?? tool}\n${line}`), text, line };
}

const examine = memoize((printed) => {
  const output = readOutput(printed);
  const wall = wallIn(output);
  return { output, wall, isOrdinary: wall === undefined && isCheckReport(output.text) };
});
const spellForTool = speller(toolSignature);
const spellForShell = speller(respell);

/** Makes a function from a source's name, with the source's complaint on the next line, to a signature. */
function speller(spell: (line: string, source: string) => string): (lines: string) => string {
  return memoize((lines) => {
    // Redaction comes first: a secret whose digits were taken out would no longer be recognised.
    const [source = "", line = ""] = lines.split("\n").map((part) => clean(part, MAX_LINE));
    return clip(spell(line, source), MAX_SIGNATURE);
  });
}

/** A tool states its complaint first. A heading such as `Validation failed:` or a JSON body goes on below. */
function firstMessage(text: string): string {
  const [first = "", second = ""] = text.split("\n", 2);
  if (/^[[{]/.test(first)) return /"(?:message|error|detail)"\s*:\s*"((?:[^"\\\n]|\\.)+)"/.exec(text)?.[1] ?? first;
  return /^#|^\w+:$|(?:failed|error)(?: for tool \S+| due to [\w ]+)?:?$/i.test(first) ? `${first} ${second}` : first;
}

function toolSignature(message: string, tool: string): string {
  const sentence = (FIRST_SENTENCE.exec(message)?.[0] ?? message)
    .replace(/^Error: /, "")
    .replace(/find edits\[\d+\]/, "find the exact text")
    .replace(/of edits\[\d+\]/, "of the text")
    .replace(/((?:text|lines) in|not found:|not exist:|edit file:|made to) \S.*/, "$1 <path>");
  const cause = generalise(sentence) || "failed without a message";
  return cause.startsWith(`${tool} `) ? `${tool}:${cause.slice(tool.length)}` : `${tool}: ${cause}`;
}
