// Builds long regular expressions from short ones, and reads their matches.

/** One expression that matches wherever any of `patterns` does. Their own flags are ignored. */
export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}

/** Any of `patterns` after one `^`, which is much faster than a `^` in each. */
export function atLineStart(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(?:${anyOf(patterns).source})`);
}

/** The first group that captured something. In a list of alternatives, that is the group of the one that matched. */
export function captured(pattern: RegExp, text: string): string | undefined {
  return pattern.exec(text)?.slice(1).find(Boolean);
}

/** The whole line on which `pattern` first matches. */
export function lineWith(pattern: RegExp, text: string): string | undefined {
  const at = text.search(pattern);
  if (at < 0) return undefined;
  const end = text.indexOf("\n", at);
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end);
}

/** The first group of every match. */
export function allCaptured(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map(([, group = ""]) => group);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
