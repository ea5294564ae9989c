// The types that describe what went wrong in a call, and the wording of a correction.

export type KindName =
  | "missing-path"
  | "empty-search"
  | "wrong-folder"
  | "denied-path"
  | "too-large"
  | "missing-command"
  | "missing-module"
  | "missing-script"
  | "unknown-command"
  | "unknown-option"
  | "rewritten"
  | "unknown-name"
  | "missing-helper"
  | "tool-argument"
  | "endpoint"
  | "pitfall"
  | "blocked"
  | "rejected"
  | "commit-hook"
  | "lint-rule"
  | "unformatted"
  | "timeout"
  | "silent-exit"
  | "background"
  | "message"
  | "own-program"
  | "edit-mismatch"
  | "edit-unread"
  | "edit-stale"
  | "folder-read"
  | "conflict"
  | "empty-commit"
  | "script-error";

/** One thing that went wrong in a call. Its text is redacted. */
export interface Problem {
  kind: KindName;
  /** The thing that failed. A path is absolute until `placeProblem` makes it relative to its project. */
  subject: string;
  /** The command or tool that it failed in. */
  source: string;
  /** More for the title. Failures with one signature may differ in it, and then the commonest is shown. */
  detail?: string;
  /** The error message as it was printed. It is shown if most failures have the same one. */
  quote?: string;
  /** The error may come from a mistake in the code being written, so it counts only if other sessions have it too. */
  isDoubtful?: boolean;
}

/** What a successful retry changed. An empty `from` adds a word, and an empty `to` drops one. */
export interface RetryChange {
  /** What `to` is: another path, a command to run first, a folder to run in, or a tool's argument. By default, a word. */
  kind?: "path" | "first" | "folder" | "argument";
  from: string;
  to: string;
}

/** What the failures of one finding have in common. Its title and rule are written from this. */
export interface Facts extends Problem {
  /** Both lists are commonest first. */
  subjects: string[];
  quotes: string[];
  /** One of the calls that failed. */
  example?: { call: string };
  change?: RetryChange;
  /** The folder below the project's root in which every one of the failures happened. */
  folder?: string;
}

/** A change as an instruction, such as "run `make` first". `named` is a word that the sentence has already named. */
export function remedy({ kind, from, to }: RetryChange, named?: string): string {
  if (kind === "first") return `run \`${to}\` first`;
  if (kind === "folder") return to === "." ? "run it in the project's root" : `run it in \`${to}/\``;
  if (kind === "argument") return `call it with \`${to}\``;
  if (to === "") return `leave out \`${from}\``;
  if (from === "") return `add \`${to}\``;
  return from === named ? `use \`${to}\` instead` : `use \`${to}\` instead of \`${from}\``;
}

/** The correction as a sentence to append, with a space before it. Empty if there is none. */
export function remedySentence({ change, subject }: Facts): string {
  return change ? ` ${capitalise(remedy(change, subject))}.` : "";
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A search that finds nothing may have been a search of a missing folder. */
export function asMissingPath(problem: Problem): Problem {
  return problem.kind === "empty-search" ? { ...problem, kind: "missing-path" } : problem;
}
