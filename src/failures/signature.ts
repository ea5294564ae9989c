import { clean, clip } from "../membrane/text.ts";
import { causeOf, wallIn } from "./cause.ts";
import { type Call, commandOf, mainProgram, toolName } from "./command.ts";
import { generalise } from "./generalise.ts";
import { isCheckReport, isStopped } from "./noise.ts";
import { readOutput } from "./output.ts";
import { respell } from "./spellings.ts";
import { distinctiveWords } from "./words.ts";

export { HINT_PREFIX } from "./output.ts";

export interface FailedCall {
  tool: string;
  input: unknown;
  output: string;
}

const MAX_SIGNATURE = 120;
const MAX_LINE = 400;
const MAX_REMEMBERED = 256;
const OWN_TOOL = /agent[_-]vent$/;
/** A full stop or a colon that ends a line leads only to advice and to quotations of the input. */
const FIRST_SENTENCE = /^.{12,}?(?=\.\s|\.$|:$)/;
/** Walls that many unrelated causes lead to. */
const GENERAL =
  /<path>|<text>|^(?:read|edit|write|grep|glob|find|ls|apply_patch): (?!.*(?:option|predicate))|timed? ?out|exited with code|conflict|(?:syntax|parse) error|^usage:|^(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name)Error\b|\b404\b|^(?:curl|webfetch): .*\b[45]\d\d$|without a message|validation/i;

const spellings = new Map<string, string>();

/** One short, redacted line that is equal for failures with the same cause. Undefined when the failure is not friction. */
export function signatureOf(call: FailedCall): string | undefined {
  return diagnose(call.output, () => call)?.signature;
}

/** Whether a signature names one cause, so that two vents which share it are about the same wall. */
export function isSpecific(signature: string): boolean {
  return signature.endsWith(": command not found")
    ? !signature.startsWith("<")
    : !GENERAL.test(signature) && distinctiveWords(signature).size > 0;
}

export interface Diagnosis {
  signature: string;
  /** The output without its wrapping, and the line of it that gave the signature. Neither is redacted. */
  text: string;
  line: string;
}

/** Most noise shows in the output alone, so the call, which a scan has to search for, is asked for only after that. */
export function diagnose(printed: string, findCall: () => Call): Diagnosis | undefined {
  const output = readOutput(printed);
  if (isStopped(output)) return undefined;
  const wall = wallIn(output);
  const isOrdinary = (): boolean => wall === undefined && isCheckReport(output.text);
  if (output.exitCode !== undefined && isOrdinary()) return undefined;

  const call = findCall();
  const tool = toolName(call.tool);
  const command = commandOf(call);
  if (OWN_TOOL.test(tool) || (command !== undefined && output.exitCode === undefined && isOrdinary())) return undefined;
  const line = command === undefined ? firstMessage(output.text) : (wall ?? causeOf(output, command));
  if (line === undefined) return undefined;

  const signature =
    command === undefined
      ? spelled(toolSignature, line, tool)
      : spelled(respell, line, mainProgram(command, line) ?? tool);
  return { signature, text: output.text, line };
}

/** Walls recur, so most lines have been spelled before. */
function spelled(spell: (line: string, source: string) => string, line: string, source: string): string {
  const key = `${spell === respell} ${source} ${line}`;
  // Redaction comes first: a secret whose digits were taken out would no longer be recognised.
  const signature = spellings.get(key) ?? clip(spell(clean(line, MAX_LINE), clean(source, MAX_LINE)), MAX_SIGNATURE);
  if (spellings.size >= MAX_REMEMBERED) spellings.clear();
  spellings.set(key, signature);
  return signature;
}

/** A tool states its complaint first. A heading such as `Validation failed:` or a JSON body goes on below. */
function firstMessage(text: string): string {
  const [first = "", second = ""] = text.split("\n", 2);
  if (/^[[{]/.test(first)) return /"(?:message|error|detail)"\s*:\s*"((?:[^"\\]|\\.)+)"/.exec(text)?.[1] ?? first;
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
