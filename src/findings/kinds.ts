// The kinds of failure. Each gives the signature, title and rule for its failures, and says when they make a finding.
// A signature starts with its subject in backticks, unless it is a tool's own message, which already names the subject.
import { firstWord } from "./command.ts";
import { PITFALLS } from "./pitfalls.ts";
import {
  capitalise,
  type Facts,
  type KindName,
  type Problem,
  type RetryChange,
  remedy,
  remedySentence,
} from "./problem.ts";

export interface KindWording {
  signature(problem: Problem): string;
  /** By default, the signature. */
  title?(facts: Facts): string;
  /** It must claim no more than the failures show. By default, the title and the correction, if there is one. */
  rule?(facts: Facts): string | undefined;
  /** The share of its cost that a fix is likely to save. By default, all. */
  weight?: number;
}

export interface Kind extends KindWording {
  /** Its subject is a path. */
  isPath?: boolean;
  /** How many sessions must have one subject fail before that is a finding. By default, one. */
  minSessions?: number;
  /** Failures that make no finding are counted as routine slips under this name. Without it, they are noise. */
  slip?: string;
  /** Subjects with too few sessions of their own are pooled into one finding with this wording. */
  family?: KindWording;
  /** A subject is a finding only if it has at least half of all failures of this kind. */
  needsMajority?: boolean;
  /** Its wording always uses the commonest detail, even if few failures share it. */
  needsDetail?: boolean;
  /** One fix, such as running the linter earlier, mends all of a project's findings of this kind. */
  sharesOneFix?: boolean;
  /** It is a normal part of the work, so it leads to no nudge. */
  isOrdinary?: boolean;
  /** Its retries show no correction, so a scan does not look for them. */
  skipsRetries?: boolean;
  /** Whether a retry's change can be what mended it. By default, any change can. */
  isMendedBy?(change: RetryChange, detail: string | undefined): boolean;
  /** A correction that is known in advance, not learnt from retries. */
  correction?(facts: Facts): string | undefined;
}

const NEVER = Number.POSITIVE_INFINITY;
const NAMES_LISTED = 3;
/** Words with which an error states a lasting restriction, as in "tags are not allowed". */
const RESTRICTION = /\b(?:can ?not be|can not|must(?! be logged)|may not|not allowed|not supported|only|deprecated)\b/i;

/** The wording of a failure that is known only by its error message. `detail` is that message with `…` for each name. */
const BY_MESSAGE: KindWording = {
  signature: ({ source, detail }) => `\`${firstWord(source)}\` fails: ${detail}`,
  title({ source, quote, quotes: [commonest], detail = "" }) {
    // A message that starts or ends with a blank says too little, so a real one stands in for it.
    const general = /^…|…$/.test(detail) && commonest ? `${commonest}, and the like` : detail;
    return `\`${source}\` fails: ${quote ?? general}`;
  },
  rule({ source, quote, detail = "", change }) {
    const words = quote ?? detail.replace(/:? …$/, "");
    if (change) return `If \`${source}\` fails with “${words}”, ${remedy(change)}.`;
    return RESTRICTION.test(words) ? `Avoid the calls that \`${source}\` refuses with “${words}”.` : undefined;
  },
};

export const KINDS: Record<KindName, Kind> = {
  "missing-path": {
    isPath: true,
    minSessions: 2,
    slip: "missing files",
    weight: 0.6,
    signature: ({ subject }) => `\`${subject}\` does not exist`,
    title: ({ subject }) => `${subject} does not exist`,
    rule: stating(({ subject }) => `There is no \`${subject}\``),
  },
  /** It counts only as one more failure under a folder that is known to be missing. */
  "empty-search": {
    isPath: true,
    minSessions: NEVER,
    skipsRetries: true,
    signature: ({ subject }) => `\`${subject}\` has no match`,
  },
  "wrong-folder": {
    minSessions: 2,
    slip: "missing files",
    signature: ({ subject }) => `\`${subject}/…\` is used from inside \`${subject}/\``,
    title: ({ subject, source }) => `\`${source} ${subject}/…\` is run from inside ${subject}/`,
    rule: ({ subject }) =>
      `The shell stays in the folder of the last \`cd\`. Go back to the project's root before using paths that start with \`${subject}/\`.`,
  },
  "denied-path": {
    needsDetail: true,
    isPath: true,
    minSessions: 2,
    signature: ({ subject }) => `\`${subject}\` is not accessible`,
    title: ({ subject, source, detail }) => withDetail(`\`${source}\` cannot use ${subject}`, detail),
    family: { signature: ({ source, detail }) => withDetail(`\`${source}\` is refused access to files`, detail) },
  },
  "too-large": {
    isPath: true,
    minSessions: 2,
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
    minSessions: NEVER,
    family: {
      signature: ({ source }) => `\`${source}\` cannot find modules`,
      title: ({ source, subjects }) => `\`${source}\` cannot find the modules ${listed(subjects)}`,
      rule: stating(({ source, subjects }) => `Plain \`${source}\` cannot load ${listed(subjects)} here`),
    },
  },
  "missing-script": {
    signature: ({ subject }) => `Missing script: "${subject}"`,
    title: (facts) => `\`${facts.source} ${facts.subject}\`: no such ${scriptWord(facts)}${inFolder(facts)}`,
    rule: (facts) =>
      `There is no \`${facts.subject}\` ${scriptWord(facts)}${inFolder(facts)}.${otherSubcommand(facts)}`,
  },
  "unknown-command": {
    signature: ({ subject, source }) => `\`${source} ${subject}\`: no such subcommand`,
    rule(facts) {
      const { subject, source, change } = facts;
      const dropsWrapper = change?.from === source && change.to === "";
      const mend = dropsWrapper ? ` Run \`${subject}\` directly, without \`${source}\`.` : otherSubcommand(facts);
      return `\`${source}\` has no \`${subject}\` subcommand.${mend}`;
    },
  },
  "unknown-option": {
    signature: ({ subject, source }) => `${source}: unknown option '${subject}'`,
    title: ({ subject, source }) => `\`${source} ${subject}\` is not supported`,
    rule: stating(({ subject, source }) => `\`${source}\` does not take \`${subject}\` here`),
    minSessions: 2,
    family: {
      signature: ({ source }) => `\`${source}\` is given unknown options`,
      title: ({ source, subjects }) => `\`${source}\` is given options that it does not have: ${listed(subjects)}`,
      rule: ({ source }) => `Look up the options of \`${source}\` before you use one.`,
      weight: 0.7,
    },
  },
  /** A hook or an alias ran `source` in place of `subject`. `detail` is the option that it refused. */
  rewritten: {
    needsDetail: true,
    signature: ({ subject, source }) => `\`${subject}\` is rewritten to \`${source}\``,
    title: ({ subject, source, detail }) => `\`${subject} ${detail}\` is rewritten to \`${source}\`, which refuses it`,
    rule: stating(
      ({ subject, source, detail }) =>
        `A hook or alias turns \`${subject}\` into \`${source}\`, which does not take \`${detail}\``,
    ),
  },
  /** A program that one of the agent's own tools needs. */
  "missing-helper": {
    signature: ({ subject }) => `\`${subject}\` cannot be started by a tool`,
    title: ({ subject, source }) => `The \`${source}\` tool cannot start \`${subject}\`: that file is gone`,
  },
  /** `source` says what was asked for: a skill, an agent type or a tool. */
  "unknown-name": {
    signature: ({ subject, source }) => `\`${subject}\`: no such ${source}`,
    title: ({ subject, source }) => `The ${source} \`${subject}\` does not exist`,
    rule: stating(({ subject, source }) => `There is no ${source} named \`${subject}\``),
  },
  "tool-argument": {
    needsDetail: true,
    minSessions: 2,
    slip: "malformed tool calls",
    weight: 0.5,
    signature: ({ subject, source }) => `\`${source}\` gets a bad \`${subject}\``,
    title: ({ source, detail }) => withDetail(`\`${source}\` is called wrongly`, detail),
  },
  /** `subject` is a status and an endpoint's fixed words; `detail` is the endpoint with its ids taken out. */
  endpoint: {
    needsDetail: true,
    weight: 0.8,
    isMendedBy: () => false,
    signature: ({ subject, source }) => `\`${source}\` gets HTTP ${subject}`,
    title: ({ subject, source, detail }) => `\`${source}\` gets HTTP ${subject.replace(/ from .*/, "")} from ${detail}`,
  },
  /** `subject` names one of PITFALLS; `detail` is the glob, if one is at fault. */
  pitfall: {
    correction: ({ subject }) => PITFALLS[subject]?.correction,
    signature: ({ subject }) => `\`${subject}\`: known pitfall`,
    title({ subject, source, detail }) {
      const title = PITFALLS[subject]?.title ?? subject;
      if (subject === "zsh ?" && source) return `${title} given to \`${source}\``;
      return detail ? `${title}, mostly \`${detail}\`` : title;
    },
    rule: ({ subject }) => PITFALLS[subject]?.rule,
  },
  /** `source` is the hook, policy or permission that refused; `detail` is its reason. */
  blocked: {
    minSessions: 3,
    signature: ({ subject, source }) => `\`${subject}\` is denied by ${source}`,
    title: ({ subject, source, detail }) => withDetail(`${capitalise(source)} denies \`${subject}\``, detail),
    rule: stating(({ subject, source, detail }) =>
      withDetail(`${capitalise(source)} denies \`${subject}\` here`, detail),
    ),
    family: {
      signature: ({ source, detail }) => withDetail(`Calls are denied by ${source}`, detail),
      title: ({ source, subjects, detail }) => withDetail(`${capitalise(source)} denies ${listed(subjects)}`, detail),
      weight: 0.2,
    },
  },
  /** `detail` is what the person said. */
  rejected: {
    minSessions: 3,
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
    minSessions: 2,
    weight: 0.5,
    isMendedBy: ({ kind }, detail = "") => kind === "first" && /format|lint/.test(detail),
    signature: ({ subject }) => `\`${subject}\` is refused by a git hook`,
    title: ({ subject, detail }) =>
      `A git hook keeps refusing \`${subject}\`${detail ? `, mostly over ${detail}` : ""}`,
    rule(facts) {
      const { subject, detail } = facts;
      if (!detail) return undefined;
      const usualRemedy = detail.endsWith("rewrites") ? " Add them again and repeat it." : " Check that first.";
      return `A git hook refuses \`${subject}\` over ${detail}.${remedySentence(facts) || usualRemedy}`;
    },
  },
  "lint-rule": {
    isOrdinary: true,
    sharesOneFix: true,
    isMendedBy: () => false,
    minSessions: 3,
    weight: 0.5,
    signature: ({ subject }) => `\`${subject}\`: lint rule fails`,
    title: ({ subject, quote, detail }) => withDetail(`The lint rule \`${subject}\` keeps failing`, quote ?? detail),
    rule: ({ subject, quote, detail }) =>
      `Write code that passes the lint rule \`${subject}\`${detail ? ` (“${quote ?? detail}”)` : ""}.`,
  },
  unformatted: {
    isOrdinary: true,
    minSessions: 3,
    weight: 0.5,
    isMendedBy: ({ kind }) => kind === "first",
    signature: ({ subject }) => `\`${subject}\` finds unformatted code`,
    title: ({ subject, source }) => `\`${source}\` keeps failing on code that ${subject} has not formatted`,
    rule: ({ subject, source, change }) =>
      `Format changed files with ${change ? `\`${change.to}\`` : subject} before running \`${source}\`.`,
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
  /** A background command, of which the log has only the exit code. */
  background: {
    minSessions: 2,
    weight: 0.3,
    signature: ({ subject }) => `\`${subject}\` fails in the background`,
  },
  /** Any other error message. */
  message: {
    ...BY_MESSAGE,
    signature: ({ subject }) => subject,
    family: BY_MESSAGE,
    needsDetail: true,
    minSessions: 3,
  },
  /** An error in the project's own code is ordinary work, unless several sessions get the same one. */
  "own-program": {
    ...BY_MESSAGE,
    signature: ({ source, detail }) => `\`${source}\` stops with: ${detail}`,
    needsDetail: true,
    minSessions: 3,
    slip: "errors in scripts",
  },
  "edit-mismatch": fileSlip("edits that did not match", "edits keep missing their text"),
  "edit-unread": fileSlip("edits before a read", "it is edited before it is read"),
  "edit-stale": fileSlip("edits of a changed file", "it changes between a read and an edit"),
  "folder-read": plainSlip("folders read as files"),
  conflict: plainSlip("conflicts"),
  "empty-commit": plainSlip("empty commits"),
  "script-error": plainSlip("errors in scripts"),
};

/** A slip that is a finding only when most of its failures are in one file. */
function fileSlip(slip: string, complaint: string): Kind {
  return {
    isPath: true,
    minSessions: 4,
    slip,
    weight: 0.2,
    needsMajority: true,
    skipsRetries: true,
    signature: ({ subject }) => `\`${subject}\`: ${complaint}`,
    title: ({ subject }) => `${subject}: ${complaint}`,
  };
}

/** A slip that is never a finding. */
function plainSlip(slip: string): Kind {
  return { minSessions: NEVER, slip, skipsRetries: true, signature: ({ subject }) => subject };
}

/** A rule that states the failure, and then the correction if there is one. */
function stating(fact: (facts: Facts) => string): (facts: Facts) => string {
  return (facts) => `${fact(facts)}.${remedySentence(facts)}`;
}

/** The correction of a wrong subcommand or script name, which repeats the command. */
function otherSubcommand(facts: Facts): string {
  const { change, source, subject } = facts;
  return change?.from === subject ? ` Run \`${source} ${change.to}\` instead.` : remedySentence(facts);
}

function scriptWord({ source }: Facts): string {
  if (source === "make") return "make target";
  return /^(?:npm|pnpm|yarn|bun|composer)\b/.test(source) ? "script" : "task";
}

function inFolder({ folder }: Facts): string {
  return folder ? ` in ${folder}/` : "";
}

function withDetail(text: string, detail: string | undefined): string {
  return detail ? `${text}: ${detail}` : text;
}

/** `a`, `b`, `c` and 2 more. */
function listed(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_LISTED).map((name) => `\`${name}\``);
  const others = names.length - shown.length;
  return new Intl.ListFormat("en-GB").format(others > 0 ? [...shown, `${others} more`] : shown);
}
