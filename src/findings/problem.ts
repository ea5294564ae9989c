// What went wrong in a call, what is known of it over many calls, and how its correction is put into words.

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
  /** The thing that failed. A path is absolute until it is placed in its project. */
  subject: string;
  /** The command or tool that it failed in. */
  source: string;
  /** What a title may add. It can differ within one signature, and then the commonest is shown. */
  detail?: string;
  /** A complaint as it was worded. It is shown if most failures have the same. */
  quote?: string;
  /** The complaint may tell of a mistake in the code. Then it will not come back in the same words. */
  isDoubtful?: boolean;
}

/** What a later call changed, and so got through. An empty `from` adds a word, and an empty `to` drops one. */
export interface RetryChange {
  /** Unless given, it is a change of words. Else `to` is another path, a command to run first, a folder to run in or a tool's argument. */
  kind?: "path" | "first" | "folder" | "argument";
  from: string;
  to: string;
}

export interface Facts extends Problem {
  /** Commonest first. */
  subjects: string[];
  quotes: string[];
  /** A call that failed so. */
  example?: { call: string };
  change?: RetryChange;
  /** The folder below the project's root in which every one of the failures happened. */
  folder?: string;
}

/** What to do about it, as the end of a sentence. `named` is what the sentence has named already. */
export function remedy({ kind, from, to }: RetryChange, named?: string): string {
  if (kind === "first") return `run \`${to}\` first`;
  if (kind === "folder") return to === "." ? "run it in the project's root" : `run it in \`${to}/\``;
  if (kind === "argument") return `call it with \`${to}\``;
  if (to === "") return `leave out \`${from}\``;
  return from === "" ? `add \`${to}\`` : `use \`${to}\` instead${from === named ? "" : ` of \`${from}\``}`;
}

/** The sentence that puts a correction, with a space before it. */
export function advice({ change, subject }: Facts): string {
  return change ? ` ${capital(remedy(change, subject))}.` : "";
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
