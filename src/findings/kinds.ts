// The kinds of failure. Each says how a failure of its kind is signed, titled and put as a rule.
// A signature starts with its subject in backticks, unless the tools' own words already name it.
import { PITFALLS } from "./pitfalls.ts";
import { advice, capital, type Facts, type KindName, type Problem, type RetryChange, remedy } from "./problem.ts";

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
  /** Whether a retry's change can be what mended it. Unless given, any can. */
  isMendedBy?(change: RetryChange, detail: string | undefined): boolean;
  /** The correction that comes with the kind itself. */
  correction?(facts: Facts): string | undefined;
}

const NEVER = Number.POSITIVE_INFINITY;
const NAMES_LISTED = 3;
/** Words of a complaint that states what a tool never does. */
const LIMIT = /\b(?:can ?not be|can not|must(?! be logged)|may not|not allowed|not supported|only|deprecated)\b/i;

const inFolder = ({ folder }: Facts): string => (folder ? ` in ${folder}/` : "");
const scriptWord = ({ source }: Facts): string =>
  source === "make" ? "make target" : /^(?:npm|pnpm|yarn|bun|composer)\b/.test(source) ? "script" : "task";
const otherSubcommand = (facts: Facts): string =>
  facts.change?.from === facts.subject ? ` Run \`${facts.source} ${facts.change.to}\` instead.` : advice(facts);
const withDetail = (text: string, detail: string | undefined): string => (detail ? `${text}: ${detail}` : text);
/** A rule that states the failure, and then the correction if there is one. */
const stating = (fact: (facts: Facts) => string) => (facts: Facts) => `${fact(facts)}.${advice(facts)}`;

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

/** A complaint in its own words. Its subject is its one spelling, and its detail the same with every name left blank. */
const complaint: KindWording = {
  signature: ({ source, detail }) => `\`${source.split(" ")[0]}\` fails: ${detail}`,
  title: ({ source, quote, quotes: [commonest], detail = "" }) =>
    `\`${source}\` fails: ${quote ?? (/^…|…$/.test(detail) && commonest ? `${commonest}, and the like` : detail)}`,
  rule({ source, quote, detail = "", change }) {
    const words = quote ?? detail.replace(/:? …$/, "");
    if (change) return `If \`${source}\` fails with “${words}”, ${remedy(change)}.`;
    return LIMIT.test(words) ? `Avoid the calls that \`${source}\` refuses with “${words}”.` : undefined;
  },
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
    sessions: NEVER,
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
    rule: (facts) => {
      const { subject, source, change } = facts;
      const isUnwrapped = change?.from === source && change.to === "";
      const mend = isUnwrapped ? ` Run \`${subject}\` directly, without \`${source}\`.` : otherSubcommand(facts);
      return `\`${source}\` has no \`${subject}\` subcommand.${mend}`;
    },
  },
  "unknown-option": {
    signature: ({ subject, source }) => `${source}: unknown option '${subject}'`,
    title: ({ subject, source }) => `\`${source} ${subject}\` is not supported`,
    rule: stating(({ subject, source }) => `\`${source}\` does not take \`${subject}\` here`),
    sessions: 2,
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
    isMendedBy: () => false,
    signature: ({ subject, source }) => `\`${source}\` gets HTTP ${subject}`,
    title: ({ subject, source, detail }) => `\`${source}\` gets HTTP ${subject.replace(/ from .*/, "")} from ${detail}`,
  },
  /** `subject` names one of PITFALLS; `detail` is the glob, if one is at fault. */
  pitfall: {
    correction: ({ subject }) => PITFALLS[subject]?.correction,
    signature: ({ subject }) => `\`${subject}\`: known pitfall`,
    title: ({ subject, source, detail }) =>
      PITFALLS[subject]?.title +
      (subject === "zsh ?" && source ? ` given to \`${source}\`` : detail ? `, mostly \`${detail}\`` : ""),
    rule: ({ subject }) => PITFALLS[subject]?.rule,
  },
  /** `source` is the hook, policy or permission that refused; `detail` is its reason. */
  blocked: {
    sessions: 3,
    signature: ({ subject, source }) => `\`${subject}\` is denied by ${source}`,
    title: ({ subject, source, detail }) => withDetail(`${capital(source)} denies \`${subject}\``, detail),
    rule: stating(({ subject, source, detail }) => withDetail(`${capital(source)} denies \`${subject}\` here`, detail)),
    family: {
      signature: ({ source, detail }) => withDetail(`Calls are denied by ${source}`, detail),
      title: ({ source, subjects, detail }) => withDetail(`${capital(source)} denies ${listed(subjects)}`, detail),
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
    isMendedBy: ({ kind }, detail = "") => kind === "first" && /format|lint/.test(detail),
    signature: ({ subject }) => `\`${subject}\` is refused by a git hook`,
    title: ({ subject, detail }) =>
      `A git hook keeps refusing \`${subject}\`${detail ? `, mostly over ${detail}` : ""}`,
    rule: (facts) =>
      facts.detail &&
      `A git hook refuses \`${facts.subject}\` over ${facts.detail}.${advice(facts) || (facts.detail.endsWith("rewrites") ? " Add them again and repeat it." : " Check that first.")}`,
  },
  "lint-rule": {
    isOrdinary: true,
    isCrowding: true,
    isMendedBy: () => false,
    sessions: 3,
    weight: 0.5,
    signature: ({ subject }) => `\`${subject}\`: lint rule fails`,
    title: ({ subject, quote, detail }) => withDetail(`The lint rule \`${subject}\` keeps failing`, quote ?? detail),
    rule: ({ subject, quote, detail }) =>
      `Write code that passes the lint rule \`${subject}\`${detail ? ` (“${quote ?? detail}”)` : ""}.`,
  },
  unformatted: {
    isOrdinary: true,
    sessions: 3,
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
  /** Its output is in no log. */
  background: {
    sessions: 2,
    weight: 0.3,
    signature: ({ subject }) => `\`${subject}\` fails in the background`,
  },
  /** Any other complaint. */
  message: { ...complaint, signature: ({ subject }) => subject, family: complaint, needsDetail: true, sessions: 3 },
  /** The project's own code failing is the work itself, until it fails alike in several sessions. */
  "own-program": {
    ...complaint,
    signature: ({ source, detail }) => `\`${source}\` stops with: ${detail}`,
    needsDetail: true,
    sessions: 3,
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

/** `a`, `b` and 3 others. */
function listed(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_LISTED).map((name) => `\`${name}\``);
  const others = names.length - shown.length;
  return new Intl.ListFormat("en-GB").format(others > 0 ? [...shown, `${others} more`] : shown);
}
