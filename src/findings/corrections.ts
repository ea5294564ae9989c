// What worked instead: whether a later call tries the failed thing again, what it changed, and whether sessions agree.
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { getOrCreate } from "../support/collections.ts";
import {
  baseName,
  commandName,
  commandOf,
  folderOf,
  likeliestSteps,
  onlyLooks,
  parseSteps,
  pathOf,
  resolvePath,
  type Step,
  subjectOf,
  toolName,
} from "./command.ts";
import type { Problem, RetryChange } from "./problem.ts";

export interface Vote extends RetryChange {
  /** The failed tool itself proposed it, so one session is enough. */
  isSuggested?: boolean;
}

interface Tally {
  vote: Vote;
  sessions: Set<unknown>;
}

/** Getting through by switching a safeguard off is nothing to pass on. */
const UNSAFE =
  /(?:^| )(?:sudo|rm|p?kill|chmod|git reset|--no-verify|--no-gpg-sign|--force|--insecure|--admin|--break-system-packages|-[fk])(?:$|[ =])|HUSKY|SKIP/;
const FORMATS = /\b(?:fix|format|fmt|write|spotlessApply)\b/;
const SUGGESTING = /^.*(?:hint:|tip:|did you mean|\b(?:try|use|run) ['"`-]).*(?:\n\s+\S+$)?/gim;
const MAX_NEEDLE = 40;

/** A failed call, against which later calls are held. */
export class Attempt {
  /** Bytes that the line of a retry holds, at least one of them. */
  readonly needles: string[];
  private readonly call: Call;
  private readonly problem: Problem;
  private readonly cwd: string;
  private readonly output: string;
  private readonly step: Step | undefined;
  /** Whether the call itself named a missing path, so that a retry names another. */
  private readonly seeksPath: boolean;

  constructor(call: Call, problem: Problem, cwd: string, output: string) {
    this.call = call;
    this.problem = problem;
    this.cwd = cwd;
    this.output = output;
    [this.step] = likeliestSteps(stepsIn(call), `${problem.source} ${problem.subject}`);
    const { step } = this;
    const words = step ? [step.program, ...step.args.slice(0, 1)] : [call.tool];
    this.seeksPath = problem.kind === "missing-path" && (!step || subjectOf(call).includes(baseName(problem.subject)));
    this.needles = (this.seeksPath ? [stemOf(problem.subject)] : words).map((word) => word.slice(0, MAX_NEEDLE));
  }

  /** A path that the failed tool offered in place of the missing one. It looked at the disk, so no retry is needed. */
  get offered(): Vote[] {
    const name = this.problem.kind === "missing-path" && /Did you mean (\S+)\?/.exec(this.output)?.[1];
    return name ? [{ kind: "path", from: "", to: resolvePath(this.problem.subject, "..", name) }] : [];
  }

  /**
   * Undefined unless `next` tries the same thing again. Empty if it changes nothing that could be told to others.
   * `between` is the call that came before it, if there was only one since the failure.
   */
  changesIn(next: Call, between?: Call): Vote[] | undefined {
    const changes = this.seeksPath
      ? this.otherPath(next)
      : this.step
        ? this.otherCommand(this.step, next, between)
        : this.otherName(next);
    const suggested = new Set(
      changes?.length
        ? this.output
            .match(SUGGESTING)
            ?.join(" ")
            .split(/[\s'"`?,]+/)
        : [],
    );
    const isSuggested = ({ to }: Vote): boolean =>
      to !== "" &&
      baseName(to)
        .split(" ")
        .every((word) => suggested.has(word));
    return changes
      ?.filter(({ to }) => !UNSAFE.test(to))
      .map((change) => (isSuggested(change) ? { ...change, isSuggested: true } : change));
  }

  /** The same name in another folder, or the same stem in the same folder. */
  private otherPath(next: Call): Vote[] | undefined {
    const missing = this.problem.subject;
    const folder = folderOf(next, this.cwd);
    const paths = stepsIn(next).flatMap(({ words, folders, preparations, program }) =>
      [...preparations.flatMap((each) => each.split(" ")), ...words]
        .filter((word) => word.includes("/") || !/^(?:find|fd|rg|grep)$/.test(program))
        .map((word) => resolvePath(folder, ...folders, word)),
    );
    const named = pathOf(next);
    if (named && !/^write/i.test(next.tool)) paths.push(resolvePath(folder, named));
    const isSibling = (path: string): boolean =>
      resolvePath(path, "..") === resolvePath(missing, "..") && stemOf(path) === stemOf(missing);
    const to = paths.find((path) => !path.includes("*") && (baseName(path) === baseName(missing) || isSibling(path)));
    return to === undefined ? undefined : to === missing ? [] : [{ kind: "path", from: "", to }];
  }

  private otherName(next: Call): Vote[] | undefined {
    if (toolName(next.tool) !== toolName(this.call.tool)) return undefined;
    if ((commandOf(next) ?? pathOf(next)) !== (commandOf(this.call) ?? pathOf(this.call))) return undefined;
    const [from, to] = [this.problem.subject, subjectOf(next)];
    return this.problem.kind === "unknown-name" && to !== from && isAkin(from, to) ? [{ from, to }] : [];
  }

  private otherCommand(failed: Step, next: Call, between: Call | undefined): Vote[] | undefined {
    const steps = stepsIn(next);
    const retry = steps.find((step) => isRetry(failed, step));
    if (!retry) return undefined;
    const ran = stepsIn(this.call).map(({ words }) => words.join(" "));
    const isNew = (step: Step): boolean => !step.isPiped && !onlyLooks(step) && !ran.includes(step.words.join(" "));
    const formatter = [...stepsIn(between), ...steps].find((step) => isNew(step) && FORMATS.test(recipeOf(step)));
    if (/^(?:unformatted|lint-rule|commit-hook)$/.test(this.problem.kind))
      return formatter ? [runFirst(recipeOf(formatter))] : [];

    const words = this.otherWords(failed, retry);
    if (words.length > 0 || failed.args.join() !== retry.args.join()) return words;
    // The step itself is unchanged, so what mended it lies around it.
    const [before, after] = [
      resolvePath(folderOf(this.call, this.cwd), ...failed.folders),
      resolvePath(folderOf(next, this.cwd), ...retry.folders),
    ];
    const earlier = [...stepsIn(between), ...steps.slice(0, steps.indexOf(retry))].findLast(isNew);
    return [
      ...(before === after ? [] : [{ kind: "folder", from: "", to: after } as const]),
      ...retry.preparations.filter((each) => !failed.preparations.includes(each)).map(runFirst),
      ...(earlier ? [runFirst(recipeOf(earlier, this.problem.subject))] : []),
      ...argumentChanges(this.call, next),
    ];
  }

  private otherWords(failed: Step, retry: Step): Vote[] {
    const { kind, subject, detail } = this.problem;
    const changes = [...launchChange(failed, retry), ...flagChanges(failed, retry)];
    const refused = kind === "rewritten" ? detail : subject;
    if (kind === "unknown-option" || kind === "rewritten")
      return changes.filter(({ from }) => from === refused || from === failed.program);
    const renamed = retry.args[failed.args.indexOf(subject)];
    const isRenamed = renamed && !retry.words.includes(subject) && isAkin(subject, renamed);
    return isRenamed
      ? [{ from: subject, to: renamed }]
      : kind.startsWith("missing-") || kind === "unknown-command"
        ? changes.filter(({ from, to }) => !`${from}${to}`.startsWith("-"))
        : changes;
  }
}

/** The change that most sessions made, if at least two did and no other comes close. */
export function agreedChange(votes: readonly { session: unknown; vote: Vote }[]): RetryChange | undefined {
  const tallies = new Map<string, Tally>();
  for (const { session, vote } of votes) {
    const tally = getOrCreate(tallies, `${vote.from}\n${vote.to}`, () => ({ vote, sessions: new Set() }));
    tally.sessions.add(session);
    if (vote.isSuggested) tally.vote = vote;
  }
  const voters = new Set(votes.map(({ session }) => session)).size;
  // The failed tool's own advice counts as one more session, and wins a tie.
  const support = ({ vote, sessions }: Tally): number => sessions.size + (vote.isSuggested ? 1.1 : 0);
  const [best] = [...tallies.values()]
    .filter((tally) => support(tally) >= Math.max(2, voters / 2))
    .sort((a, b) => support(b) - support(a));
  return best && { kind: best.vote.kind, from: best.vote.from, to: best.vote.to };
}

function stepsIn(call: Call | undefined): readonly Step[] {
  return parseSteps((call && commandOf(call)) ?? "");
}

function runFirst(to: string): Vote {
  return { kind: "first", from: "", to };
}

/** A step without the files and names that it was given this once, other than `subject`. */
function recipeOf(step: Step, subject?: string): string {
  const { words, args } = step;
  const launch = words.slice(0, words.length - args.length).filter((word) => !word.includes("="));
  const subcommands = commandName(step).split(" ").slice(1);
  const kept = args.filter(
    (word) => subcommands.includes(word) || word === subject || /^--?[a-z][\w-]*$|^up$/.test(word),
  );
  return [...launch, ...kept.filter((word) => !/^-[mC]$/.test(word))].join(" ");
}

/** Switches and choices that the tool was given anew, such as leave to run outside a sandbox. */
function argumentChanges(failed: Call, next: Call): Vote[] {
  return Object.entries(fieldsOf(next.input))
    .filter(([name, value]) => fieldsOf(failed.input)[name] !== value && /^(?:true|[a-z]+_[a-z_]+)$/.test(`${value}`))
    .map(([name, value]) => ({ kind: "argument", from: "", to: `${name}: ${JSON.stringify(value)}` }));
}

function isRetry(failed: Step, next: Step): boolean {
  const shared = failed.words.filter((word) => next.words.includes(word)).length;
  if (failed.program === next.program) {
    const [before, after] = [commandName(failed), commandName(next)];
    return (
      !next.args.includes("--help") && (before === after || isAkin(before.replace(/.* /, ""), after.replace(/.* /, "")))
    );
  }
  // `pnpm test`, then `npm test`.
  const keepsArguments = failed.args.length > 0 && shared * 2 >= Math.max(failed.words.length, next.words.length - 1);
  return keepsArguments && !onlyLooks(next);
}

/** What stands before the first argument: `pnpm` to `npm`, `pytest` to `uv run pytest`, or a wrapper left out. */
function launchChange(failed: Step, retry: Step): Vote[] {
  const [first] = failed.args;
  const launch = ({ words, args, program }: Step): string => {
    const end = program === failed.program || first === undefined ? words.length - args.length : words.indexOf(first);
    return end < 0
      ? "?"
      : words
          .slice(0, end)
          .filter((word) => !word.includes("="))
          .join(" ");
  };
  const [from, to] = [launch(failed), launch(retry)];
  if (from === to || to === "?") return [];
  // `python -m pytest` to `python3 -m pytest` changes one word, and `timeout 9 make` to `make` drops one.
  const [launcher = "", ...rest] = from.split(" ");
  if (rest.length > 0 && to.replace(/^\S+ /, "") === rest.join(" "))
    return [{ from: launcher, to: to.replace(/ .*/, "") }];
  return [launcher === "timeout" && from.endsWith(` ${to}`) ? { from: launcher, to: "" } : { from, to }];
}

/** Options and variables that were added, dropped, or put in another's place. */
function flagChanges(failed: Step, retry: Step): Vote[] {
  const isFlag = (word: string): boolean => /^(?:--?[a-zA-Z]|[A-Z_]+=)/.test(word);
  const isNew = (word = ""): boolean => !isFlag(word) && !failed.words.includes(word) && /^[\w,.-]+$/.test(word);
  const dropped = failed.words.filter((word) => isFlag(word) && !retry.words.includes(word));
  const added = retry.words.flatMap((word, index) => {
    if (!isFlag(word) || failed.words.includes(word)) return [];
    // `-tags x` and `-tags=x` are one change.
    const [value, next] = retry.words.slice(index + 1);
    return word.length > 2 && !word.includes("=") && isNew(value) && !isNew(next) ? `${word}=${value}` : word;
  });
  const [from] = dropped;
  if (from && dropped.length === 1 && added.length === 1) return [{ from, to: added[0] as string }];
  const keepsRest = failed.words.every((word) => isFlag(word) || retry.words.includes(word));
  return [
    ...added.map((to) => ({ from: "", to })),
    ...(keepsRest && added.length === 0 ? dropped.map((each) => ({ from: each, to: "" })) : []),
  ];
}

function isAkin(one: string, other: string): boolean {
  const squashed = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
  return squashed(one).includes(squashed(other)) || squashed(other).includes(squashed(one));
}

function stemOf(path: string): string {
  return baseName(path).replace(/(?<=.)\.\w+$/, "");
}
