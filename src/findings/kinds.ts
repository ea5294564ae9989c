// The kinds of failure. Each says how a failure of its kind is signed, titled and put as a rule.
// A signature starts with its subject in backticks, unless the tools' own words already name it.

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
  | "unknown-name"
  | "tool-argument"
  | "endpoint"
  | "glob"
  | "blocked"
  | "rejected"
  | "commit-hook"
  | "lint-rule"
  | "unformatted"
  | "timeout"
  | "silent-exit"
  | "message"
  | "own-program"
  | "edit-mismatch"
  | "edit-unread"
  | "edit-stale"
  | "folder-read"
  | "conflict"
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
}

/** What a later call changed, and so got through. An empty `from` adds a word, and an empty `to` drops one. */
export interface WordChange {
  from: string;
  to: string;
}

export interface Facts extends Problem {
  change?: WordChange;
  /** The folder below the project's root in which every one of the failures happened. */
  folder?: string;
}

export interface KindWording {
  signature(problem: Problem): string;
  /** The signature, unless given. */
  title?(facts: Facts): string;
  /** Says only what the failures show. Without one, the title and a correction make the rule. */
  rule?(facts: Facts): string | undefined;
  /** How much of its cost a fix is likely to save. */
  weight?: number;
}

export interface Kind extends KindWording {
  /** Its subject is a path. */
  isPath?: boolean;
  /** How many sessions it takes to be a finding. */
  sessions?: number;
  /** Below that it is counted under this name as a routine slip. With no name it is noise, or joins its family. */
  slip?: string;
  /** Subjects that fail alike, and in too few sessions each, make one finding. */
  family?: KindWording;
  /** One subject is a finding only if it draws most failures of this kind. */
  needsMajority?: boolean;
  /** Its wording always has the commonest detail, typical or not. */
  needsDetail?: boolean;
  /** One habit mends several subjects of this kind at once. */
  isCrowding?: boolean;
  /** A normal part of the work, so that no agent is nudged over it. */
  isOrdinary?: boolean;
  /** Its retries teach nothing, so a scan does not look for them. */
  skipsRetries?: boolean;
  /** The correction that comes with the kind itself. */
  correction?(facts: Facts): string | undefined;
}

const NEVER = Number.POSITIVE_INFINITY;

const inFolder = ({ folder }: Facts): string => (folder ? ` in ${folder}/` : "");
const withDetail = (text: string, detail: string | undefined): string => (detail ? `${text}: ${detail}` : text);
/** A rule that states the failure, and then the correction if there is one. */
const stating = (fact: (facts: Facts) => string) => (facts: Facts) => `${fact(facts)}.${advice(facts.change)}`;

/** A slip that is a finding only when one file draws most of them. */
const fileSlip = (slip: string, complaint: string): Kind => ({
  isPath: true,
  sessions: 4,
  slip,
  weight: 0.2,
  needsMajority: true,
  skipsRetries: true,
  signature: ({ subject }) => `\`${subject}\`: ${complaint}`,
  title: ({ subject }) => `${subject}: ${complaint}`,
});
const plainSlip = (slip: string): Kind => ({
  sessions: NEVER,
  slip,
  skipsRetries: true,
  signature: ({ subject }) => subject,
});

const GLOB_ADVICE: Record<string, string> = {
  "an unquoted `?` in a URL": "Quote every URL that has a `?` in it.",
  "an unquoted glob in an option": "Quote globs that are meant for the program, as in `--include='*.ts'`.",
  "unquoted square brackets": "Quote every path or argument that has square brackets in it.",
  "a glob with no match": "Use `find` for files that may not exist; `2>/dev/null` does not help.",
};

export const KINDS: Record<KindName, Kind> = {
  "missing-path": {
    isPath: true,
    sessions: 2,
    slip: "missing files",
    weight: 0.6,
    signature: ({ subject }) => `\`${subject}\` does not exist`,
    title: ({ subject }) => `${subject} does not exist`,
    rule: stating(({ subject }) => `There is no \`${subject}\``),
  },
  /** It counts only as one more failure under a folder that is known to be missing. */
  "empty-search": {
    isPath: true,
    sessions: NEVER,
    skipsRetries: true,
    signature: ({ subject }) => `\`${subject}\` has no match`,
  },
  "wrong-folder": {
    sessions: 2,
    slip: "missing files",
    signature: ({ subject }) => `\`${subject}/…\` is used from inside \`${subject}/\``,
    title: ({ subject, source }) => `\`${source} ${subject}/…\` is run from inside ${subject}/`,
    rule: ({ subject }) =>
      `The shell stays in the folder of the last \`cd\`. Go back to the project's root before using paths that start with \`${subject}/\`.`,
  },
  "denied-path": {
    needsDetail: true,
    isPath: true,
    sessions: 2,
    signature: ({ subject }) => `\`${subject}\` is not accessible`,
    title: ({ subject, source, detail }) => withDetail(`\`${source}\` cannot use ${subject}`, detail),
    family: { signature: ({ source, detail }) => withDetail(`\`${source}\` is refused access to files`, detail) },
  },
  "too-large": {
    isPath: true,
    sessions: 2,
    slip: "files too large to read",
    signature: ({ subject }) => `\`${subject}\` is too large to read`,
    title: ({ subject }) => `${subject} is too large to read whole`,
    rule: ({ subject }) => `\`${subject}\` is too large to read whole. Search it, or read it in parts.`,
  },
  "missing-command": {
    signature: ({ subject }) => `${subject}: command not found`,
    title: ({ subject }) => `The command \`${subject}\` is not found`,
    rule: stating(({ subject }) => `\`${subject}\` is not on the PATH here`),
  },
  "missing-module": {
    signature: ({ subject, detail }) => `${detail} '${subject}'`,
    title: ({ subject, source }) => `\`${source}\` cannot find the module \`${subject}\``,
    rule: stating(({ subject, source }) => `Plain \`${source}\` cannot load \`${subject}\` here`),
  },
  "missing-script": {
    signature: ({ subject }) => `Missing script: "${subject}"`,
    title: (facts) => `\`${facts.source}\` has no script \`${facts.subject}\`${inFolder(facts)}`,
    rule: stating((facts) => `There is no \`${facts.subject}\` script for \`${facts.source}\`${inFolder(facts)}`),
  },
  "unknown-command": {
    signature: ({ subject, source }) => `\`${source} ${subject}\`: no such subcommand`,
    rule: ({ subject, source, change }) =>
      change?.from === source && change.to === ""
        ? `\`${source}\` has no \`${subject}\` subcommand. Run \`${subject}\` directly, without \`${source}\`.`
        : `\`${source}\` has no \`${subject}\` subcommand.${advice(change)}`,
  },
  /** `detail` is the program that really ran, when a hook or an alias put one in between. */
  "unknown-option": {
    signature: ({ subject, source }) => `${source}: unknown option '${subject}'`,
    title: ({ subject, source, detail }) =>
      `\`${source} ${subject}\` is ${detail ? `rewritten to \`${detail}\`, which refuses it` : "not supported"}`,
    rule: stating(({ subject, source }) => `\`${source}\` does not take \`${subject}\` here`),
  },
  /** `source` says what was asked for: a skill, an agent type or a tool. */
  "unknown-name": {
    signature: ({ subject, source }) => `\`${subject}\`: no such ${source}`,
    title: ({ subject, source }) => `The ${source} \`${subject}\` does not exist`,
    rule: stating(({ subject, source }) => `There is no ${source} named \`${subject}\``),
  },
  "tool-argument": {
    needsDetail: true,
    sessions: 2,
    slip: "malformed tool calls",
    weight: 0.5,
    signature: ({ subject, source }) => `\`${source}\` gets a bad \`${subject}\``,
    title: ({ source, detail }) => withDetail(`\`${source}\` is called wrongly`, detail),
  },
  /** `subject` is a status and an endpoint's fixed words; `detail` is the endpoint with its ids taken out. */
  endpoint: {
    needsDetail: true,
    weight: 0.8,
    signature: ({ subject, source }) => `\`${source}\` gets HTTP ${subject}`,
    title: ({ subject, source, detail }) => `\`${source}\` gets HTTP ${subject.replace(/ from .*/, "")} from ${detail}`,
  },
  /** `subject` is one of GLOB_ADVICE; `detail` is the glob. */
  glob: {
    correction: ({ subject }) => (subject.includes("unquoted") ? "quote it" : undefined),
    signature: ({ subject }) => `\`zsh\` refuses ${subject}`,
    title: ({ subject, source, detail }) =>
      `zsh refuses ${subject}${subject.includes("URL") ? ` given to \`${source}\`` : detail ? `, mostly \`${detail}\`` : ""}`,
    rule: ({ subject }) => `The shell is zsh, which stops at ${subject}. ${GLOB_ADVICE[subject]}`,
  },
  /** `source` is the hook, policy or permission that refused; `detail` is its reason. */
  blocked: {
    sessions: 3,
    signature: ({ subject, source }) => `\`${subject}\` is denied by ${source}`,
    title: ({ subject, source, detail }) => withDetail(`${capital(source)} denies \`${subject}\``, detail),
    rule: ({ subject, source, change }) => `${capital(source)} denies \`${subject}\` here.${advice(change)}`,
    family: {
      signature: ({ source, detail }) => withDetail(`Calls are denied by ${source}`, detail),
      title: ({ source, detail }) => withDetail(`${capital(source)} denies various calls`, detail),
      weight: 0.2,
    },
  },
  /** `detail` is what the person said. */
  rejected: {
    sessions: 3,
    weight: 0.15,
    isOrdinary: true,
    skipsRetries: true,
    needsDetail: true,
    signature: ({ subject }) => `\`${subject}\` is rejected by the user`,
    title: ({ subject, detail }) => withDetail(`The user keeps rejecting \`${subject}\``, detail && `“${detail}”`),
    rule: ({ subject, detail }) => detail && `Ask before running \`${subject}\`.`,
  },
  "commit-hook": {
    isOrdinary: true,
    sessions: 2,
    weight: 0.5,
    signature: ({ subject }) => `\`${subject}\` is refused by a git hook`,
    title: ({ subject, detail }) =>
      `A git hook keeps refusing \`${subject}\`${detail ? `, mostly over ${detail}` : ""}`,
    rule: ({ subject, detail }) =>
      detail && `A git hook refuses \`${subject}\` over ${detail}. Check that before you run it.`,
  },
  "lint-rule": {
    isOrdinary: true,
    isCrowding: true,
    sessions: 3,
    weight: 0.5,
    signature: ({ subject }) => `\`${subject}\`: lint rule fails`,
    title: ({ subject, detail }) => withDetail(`The lint rule \`${subject}\` keeps failing`, detail),
    rule: ({ subject, detail }) =>
      `Write code that passes the lint rule \`${subject}\`${detail ? ` (“${detail}”)` : ""}.`,
  },
  unformatted: {
    isOrdinary: true,
    sessions: 3,
    weight: 0.5,
    signature: ({ subject }) => `\`${subject}\` finds unformatted code`,
    title: ({ subject, source }) => `\`${source}\` keeps failing on code that ${subject} has not formatted`,
    rule: ({ subject, source }) => `Format changed files with ${subject} before running \`${source}\`.`,
  },
  timeout: {
    signature: ({ subject }) => `\`${subject}\` times out`,
    rule: ({ subject }) =>
      `\`${subject}\` can outlast the shell's timeout. Give it a longer one, or run it in the background.`,
  },
  /** A failure that has only an exit code to show. */
  "silent-exit": {
    weight: 0.1,
    signature: ({ subject, source }) => `${source}: exited with code ${subject}`,
    title: ({ subject, source }) => `\`${source}\` exits with code ${subject} and no message`,
  },
  /** Any other complaint. `subject` is its one spelling, and `detail` the same without the call's own arguments. */
  message: {
    needsDetail: true,
    sessions: 3,
    signature: ({ subject }) => subject,
    title: ({ subject, source }) => `\`${source}\` fails: ${bareMessage(subject, source)}`,
    family: {
      signature: ({ source, detail }) => `\`${source.split(" ")[0]}\` fails: ${detail}`,
      title: ({ source, detail }) => `\`${source}\` fails: ${detail}`,
    },
  },
  /** The project's own code failing is the work itself, until it fails alike in several sessions. */
  "own-program": {
    sessions: 3,
    slip: "errors in scripts",
    signature: ({ subject }) => subject,
    title: ({ subject, source }) => `\`${source}\` fails: ${bareMessage(subject, source)}`,
  },
  "edit-mismatch": fileSlip("edits that did not match", "edits keep missing their text"),
  "edit-unread": fileSlip("edits before a read", "it is edited before it is read"),
  "edit-stale": fileSlip("edits of a changed file", "it changes between a read and an edit"),
  "folder-read": plainSlip("folders read as files"),
  conflict: plainSlip("conflicts"),
  "script-error": plainSlip("errors in scripts"),
};

/** The sentence that puts a correction, with a space before it. */
export function advice(change: WordChange | undefined): string {
  if (!change) return "";
  if (change.to === "") return ` Leave out \`${change.from}\`.`;
  return change.from === "" ? ` Add \`${change.to}\`.` : ` Use \`${change.to}\` instead of \`${change.from}\`.`;
}

/** A complaint without the words that only say that it is one, or whose it is. */
export function bareMessage(message: string, source: string): string {
  const program = source.split(" ")[0]?.toLowerCase();
  const [first = "", ...rest] = message.split(": ");
  const isLabel = rest.length > 0 && (first.toLowerCase() === program || /^(?:error|fatal|remote)$/i.test(first));
  return isLabel ? bareMessage(rest.join(": "), source) : message;
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
