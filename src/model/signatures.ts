import { anyOf } from "../support/patterns.ts";

/** Words that any failure may hold, so that sharing one shows nothing. */
const COMMON_WORDS = new Set(
  `the a an and or but so of in on at to for from with by as is are was be been has have had do does did no not it its
  this that when while after before if you your we my can cannot could would unable please use run try again yet first
  already such any error err fatal fail failed failure failing exception warning command found find missing file
  directory path exist exited code line tool bash shell module named script unknown invalid unrecognized option flag
  argument permission denied timed out address connection refused request status http message without return returned
  requested url redacted`.split(/\s+/),
);

/** Signatures that many unrelated causes lead to. */
const GENERAL = anyOf(
  [
    /<path>|<text>/, // what was at fault has been left out
    /^(?:read|edit|write|grep|glob|find|ls|apply_patch): (?!.*(?:option|predicate))/, // a file tool's error
    /timed? ?out|exited with code|conflict|(?:syntax|parse) error|^usage:|without a message|validation/,
    /^(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name)Error\b/,
    /\b404\b|^(?:curl|webfetch): .*\b[45]\d\d$/, // an HTTP status with no endpoint
  ],
  "i",
);

/** The lower-case words of a text, placeholders left out. `pre-commit` and `node_modules` are one word each. */
export function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/(?<![<\p{L}\p{N}])\p{L}(?:[\p{L}\p{N}_+-]*[\p{L}\p{N}+])/gu));
}

export function distinctiveWords(text: string): Set<string> {
  const isCommon = (word: string): boolean => COMMON_WORDS.has(word) || COMMON_WORDS.has(word.replace(/s$/, ""));
  return new Set([...wordsOf(text)].filter((word) => !isCommon(word)));
}

export function countShared(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...some].filter((word) => others.has(word)).length;
}

/** Whether a signature names one cause, so that two vents which share it are about the same problem. */
export function isSpecific(signature: string): boolean {
  // A signature that starts with a backtick starts with its subject.
  if (signature.startsWith("`")) return true;
  if (signature.endsWith(": command not found")) return !signature.startsWith("<");
  return !GENERAL.test(signature) && distinctiveWords(signature).size > 0;
}
