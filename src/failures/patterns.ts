/** One expression that matches wherever any of `patterns` does, with `^` and `$` at each line. */
export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), `m${flags}`);
}

/** Any of `patterns` at the start of a line. One shared anchor is much faster than one for each. */
export function startingLine(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(?:${anyOf(patterns).source})`);
}

/** The whole line on which `pattern` first matches. */
export function lineWith(pattern: RegExp, text: string): string | undefined {
  const at = text.search(pattern);
  if (at < 0) return undefined;
  const end = text.indexOf("\n", at);
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end);
}
