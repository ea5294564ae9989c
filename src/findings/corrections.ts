// What worked instead: whether a later call tries the failed thing again, what it changed, and whether sessions agree.
import type { Call } from "../agents/log-format.ts";
import { getOrCreate } from "../support/collections.ts";
import {
  baseName,
  commandName,
  commandOf,
  folderOf,
  likeliestStep,
  parseSteps,
  pathOf,
  resolvePath,
  type Step,
  subjectOf,
  toolName,
} from "./command.ts";
import type { Problem, WordChange } from "./kinds.ts";

export interface Vote extends WordChange {
  /** The failed tool itself proposed it, so one session is enough. */
  isSuggested?: boolean;
}

/** Programs that only look around: running one in place of another is no correction. */
const LOOKS = /^(?:ls|cat|head|tail|which|type|command|find|pwd|man|[ef]?grep|rg)$/;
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

  constructor(call: Call, problem: Problem, cwd: string, output: string) {
    this.call = call;
    this.problem = problem;
    this.cwd = cwd;
    this.output = output;
    this.step = likeliestStep(parseSteps(commandOf(call) ?? ""), `${problem.source} ${problem.subject}`);
    const { step } = this;
    const words = step ? [step.program, ...step.args.slice(0, 1)] : [call.tool];
    this.needles = (problem.kind === "missing-path" ? [stemOf(problem.subject)] : words).map((word) =>
      word.slice(0, MAX_NEEDLE),
    );
  }

  /** A path that the failed tool offered in place of the missing one. It looked at the disk, so no retry is needed. */
  get offered(): Vote[] {
    const name = this.problem.kind === "missing-path" && /Did you mean (\S+)\?/.exec(this.output)?.[1];
    return name ? [{ from: "", to: resolvePath(this.problem.subject, "..", name) }] : [];
  }

  /** Undefined unless `next` tries the same thing again. Empty if it changes nothing that could be told to others. */
  changesIn(next: Call): Vote[] | undefined {
    const changes =
      this.problem.kind === "missing-path"
        ? this.otherPath(next)
        : this.step
          ? this.otherWords(this.step, next)
          : this.otherName(next);
    const suggested = new Set(
      changes?.length
        ? this.output
            .match(SUGGESTING)
            ?.join(" ")
            .split(/[\s'"`?,]+/)
        : [],
    );
    return changes?.map((change) =>
      suggested.has(baseName(change.to)) && change.to ? { ...change, isSuggested: true } : change,
    );
  }

  /** The same name in another folder, or the same stem in the same folder. */
  private otherPath(next: Call): Vote[] | undefined {
    const missing = this.problem.subject;
    const folder = folderOf(next, this.cwd);
    const paths = parseSteps(commandOf(next) ?? "").flatMap(({ words, folders, program }) =>
      words
        .filter((word) => word.includes("/") || !/^(?:find|fd|rg|grep)$/.test(program))
        .map((word) => resolvePath(folder, ...folders, word)),
    );
    const named = pathOf(next);
    if (named && !/^write/i.test(next.tool)) paths.push(resolvePath(folder, named));
    const isSibling = (path: string): boolean =>
      resolvePath(path, "..") === resolvePath(missing, "..") && stemOf(path) === stemOf(missing);
    const to = paths.find((path) => !path.includes("*") && (baseName(path) === baseName(missing) || isSibling(path)));
    return to === undefined ? undefined : to === missing ? [] : [{ from: "", to }];
  }

  private otherName(next: Call): Vote[] | undefined {
    if (toolName(next.tool) !== toolName(this.call.tool)) return undefined;
    const [from, to] = [this.problem.subject, subjectOf(next)];
    return this.problem.kind === "unknown-name" && to !== from && isAkin(from, to) ? [{ from, to }] : [];
  }

  private otherWords(failed: Step, next: Call): Vote[] | undefined {
    const retry = parseSteps(commandOf(next) ?? "").find((step) => isRetry(failed, step));
    if (!retry) return undefined;
    const { kind, subject } = this.problem;
    const changes = [...launchChange(failed, retry), ...flagChanges(failed, retry)];
    if (kind === "unknown-option") return changes.filter(({ from }) => from === subject || from === failed.program);
    const renamed = retry.args[failed.args.indexOf(subject)];
    const isRenamed = renamed && !retry.words.includes(subject) && isAkin(subject, renamed);
    return isRenamed
      ? [{ from: subject, to: renamed }]
      : kind.startsWith("missing-") || kind === "unknown-command"
        ? launchChange(failed, retry)
        : changes;
  }
}

/** The change that most sessions made, if at least two did and no other comes close. */
export function agreedChange(votes: readonly { session: unknown; vote: Vote }[]): WordChange | undefined {
  const tallies = new Map<string, { vote: Vote; sessions: Set<unknown> }>();
  for (const { session, vote } of votes) {
    const tally = getOrCreate(tallies, `${vote.from}\n${vote.to}`, () => ({ vote, sessions: new Set() }));
    tally.sessions.add(session);
    if (vote.isSuggested) tally.vote = vote;
  }
  const voters = new Set(votes.map(({ session }) => session)).size;
  const [best] = [...tallies.values()]
    .filter(({ vote, sessions }) => (vote.isSuggested || sessions.size >= 2) && sessions.size * 2 >= voters)
    .sort((a, b) => b.sessions.size - a.sessions.size);
  return best && { from: best.vote.from, to: best.vote.to };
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
  return keepsArguments && !LOOKS.test(next.program);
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
  return from === to || to === "?" ? [] : [{ from, to }];
}

/** Options and variables that were added, dropped, or put in another's place. */
function flagChanges(failed: Step, retry: Step): Vote[] {
  const isFlag = (word: string): boolean => /^(?:--?[a-zA-Z]|[A-Z_]+=)/.test(word);
  const isNew = (word = "-"): boolean => !isFlag(word) && !failed.words.includes(word) && /^[\w,.-]+$/.test(word);
  const dropped = failed.words.filter((word) => isFlag(word) && !retry.words.includes(word));
  const added = retry.words.flatMap((word, index) => {
    if (!isFlag(word) || failed.words.includes(word)) return [];
    // `-tags x` and `-tags=x` are one change.
    return word.length > 2 && !word.includes("=") && isNew(retry.words[index + 1])
      ? `${word}=${retry.words[index + 1]}`
      : word;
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
