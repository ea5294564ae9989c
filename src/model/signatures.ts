/** Words that any failure or any complaint may hold, and that so tell two walls apart in no way. */
const COMMON =
  /^(?:the|an?|and|or|but|so|of|in|on|at|to|for|from|with|by|as|is|are|was|be|been|has|have|had|do|does|did|not?|it|its|this|that|when|while|after|before|if|you|your|we|my|can|cannot|could|would|unable|please|use|run|try|again|yet|first|already|such|any|error|err|fatal|fail(?:ed|ure|ing)?|exception|warning|command|found|find|missing|file|directory|path|exist|exited|code|line|tool|bash|shell|module|named|script|unknown|invalid|unrecognized|option|flag|argument|permission|denied|timed|out|address|connection|refused|request|status|http|message|without|return(?:ed)?|requested|url|redacted)s?$/;

/** The lower-case words of a text, placeholders left out. `pre-commit` and `node_modules` are one word each. */
export function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/(?<![<\p{L}\p{N}])\p{L}(?:[\p{L}\p{N}_+-]*[\p{L}\p{N}+])/gu));
}

export function distinctiveWords(text: string): Set<string> {
  return new Set([...wordsOf(text)].filter((word) => !COMMON.test(word)));
}

export function countShared(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...some].filter((word) => others.has(word)).length;
}

/** Walls that many unrelated causes lead to. */
const GENERAL =
  /<path>|<text>|^(?:read|edit|write|grep|glob|find|ls|apply_patch): (?!.*(?:option|predicate))|timed? ?out|exited with code|conflict|(?:syntax|parse) error|^usage:|^(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name)Error\b|\b404\b|^(?:curl|webfetch): .*\b[45]\d\d$|without a message|validation/i;

/** Whether a signature names one cause, so that two vents which share it are about the same wall. */
export function isSpecific(signature: string): boolean {
  if (signature.startsWith("`")) return true;
  return signature.endsWith(": command not found")
    ? !signature.startsWith("<")
    : !GENERAL.test(signature) && distinctiveWords(signature).size > 0;
}
