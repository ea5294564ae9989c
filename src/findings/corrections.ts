// What worked instead: whether a later call tries the failed thing again, what it changed, and whether sessions agree.
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { getOrCreate } from "../support/collections.ts";
import {
  baseName,
  commandOf,
  folderOf,
  isReadOnly,
  likeliestSteps,
  parseSteps,
  pathOf,
  resolvePath,
  type Step,
  subjectOf,
  toolName,
} from "./command.ts";
import type { Diagnosis } from "./diagnose.ts";
import type { Problem, RetryChange } from "./problem.ts";
import { isAkin, isRetry, wordChanges } from "./word-changes.ts";

export interface Vote extends RetryChange {
  /** The failed tool itself proposed it, so one session is enough. */
  isSuggested?: boolean;
  /** It leaves out a value or a file, and counts only if sessions do not agree on those. */
  isLoose?: boolean;
}

interface Tally {
  vote: Vote;
  sessions: Set<unknown>;
}

/** Getting through by switching a safeguard off is nothing to pass on. */
const UNSAFE =
  /(?:^| )(?:sudo|rm|p?kill|Stop-Process|taskkill|chmod|git reset|-[fk])(?:$| )|-(?:no-verify|no-gpg|force|insecure|admin|break-system|skip|ignore|unsafe|danger|lock=false|auto-approve)|HUSKY|SKIP/;
const FORMATS = /\b(?:fix|format|fmt|write|spotless:?[aA]pply|ktlintFormat)\b/;
const SUGGESTING = /^.*(?:hint:|tip:|did you mean|\b(?:try|use|run) ['"`-]).*(?:\n\s+\S+$)?/gim;
const MAX_NEEDLE = 40;
const MAX_COMPLAINT = 400;
const COMMAND_OR_EDIT = ["command", "cmd", 'dit"', "apply_patch"];

/** A failed call, against which later calls are held. */
export class Attempt {
  /** A later call matters only if its line holds one of these. */
  readonly needles: string[];
  private readonly call: Call;
  private readonly problem: Problem;
  private readonly cwd: string;
  private readonly diagnosis: Diagnosis;
  /** The words of any advice that came with the failure. */
  private readonly suggested: ReadonlySet<string>;
  private readonly step: Step | undefined;
  /** Whether the call itself named a missing path, so that a retry names another. */
  private readonly seeksPath: boolean;

  constructor(call: Call, diagnosis: Diagnosis, cwd: string) {
    const [problem] = diagnosis.problems as [Problem];
    this.call = call;
    this.problem = problem;
    this.cwd = cwd;
    this.diagnosis = diagnosis;
    this.suggested = new Set(
      diagnosis.text
        .match(SUGGESTING)
        ?.join(" ")
        .split(/[\s'"`?,]+/),
    );
    [this.step] = likeliestSteps(stepsIn(call), `${problem.source} ${problem.subject}`);
    const { step } = this;
    this.seeksPath = problem.kind === "missing-path" && (!step || subjectOf(call).includes(baseName(problem.subject)));
    // After a command, any other command or an edit may be what lets it succeed.
    this.needles = this.seeksPath
      ? [stemOf(problem.subject).slice(0, MAX_NEEDLE)]
      : step
        ? COMMAND_OR_EDIT
        : [call.tool];
  }

  /** A path that the failed tool offered in place of the missing one. It looked at the disk, so no retry is needed. */
  get offered(): Vote[] {
    const name = this.problem.kind === "missing-path" && /Did you mean (\S+)\?/.exec(this.diagnosis.text)?.[1];
    return name ? [{ kind: "path", from: "", to: resolvePath(this.problem.subject, "..", name) }] : [];
  }

  /**
   * Undefined unless `next` tries the same thing again. Empty if it changes nothing that could be told to others.
   * `between` are the calls since the failure.
   */
  changesIn(next: Call, between: readonly Call[]): Vote[] | undefined {
    const changes = this.seeksPath
      ? this.otherPath(next)
      : this.step
        ? this.otherCommand(this.step, next, between)
        : this.otherName(next);
    const isSuggested = ({ to }: Vote): boolean =>
      to !== "" &&
      baseName(to)
        .split(" ")
        .every((word) => this.suggested.has(word));
    return changes
      ?.filter(({ to }) => !UNSAFE.test(to))
      .map((change) => (isSuggested(change) ? { ...change, isSuggested: true } : change));
  }

  /** The same stem in another folder, with another ending, or as a folder. */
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
    const isSame = (path: string): boolean =>
      baseName(path) === baseName(missing) ||
      (stemOf(path) === stemOf(missing) && baseName(path).includes(".")) ||
      resolvePath(path, "..") === resolvePath(missing, "..", stemOf(missing));
    const to = paths.find((path) => !path.includes("*") && isSame(path));
    return to === undefined ? undefined : to === missing ? [] : [{ kind: "path", from: "", to }];
  }

  private otherName(next: Call): Vote[] | undefined {
    if (toolName(next.tool) !== toolName(this.call.tool)) return undefined;
    if ((commandOf(next) ?? pathOf(next)) !== (commandOf(this.call) ?? pathOf(this.call))) return undefined;
    const [from, to] = [this.problem.subject, subjectOf(next)];
    return this.problem.kind === "unknown-name" && to !== from && isAkin(from, to) ? [{ from, to }] : [];
  }

  private otherCommand(failed: Step, next: Call, between: readonly Call[]): Vote[] | undefined {
    const steps = stepsIn(next);
    const isMisnamed = this.problem.kind === "missing-script" || this.problem.kind === "unknown-command";
    const retry = steps.find((step) => isRetry(failed, step, isMisnamed ? this.suggested : new Set()));
    if (!retry) return undefined;
    const ran = stepsIn(this.call).map(({ words }) => words.join(" "));
    const newSteps = [...between.flatMap(stepsIn), ...steps.slice(0, steps.indexOf(retry) + 1)].filter(
      (step) =>
        !step.isPiped &&
        !isReadOnly(step) &&
        !ran.includes(step.words.join(" ")) &&
        !step.words.some((word) => /\s/.test(word)),
    );
    if (/^(?:unformatted|lint-rule|commit-hook)$/.test(this.problem.kind)) {
      return newSteps
        .map(withoutFiles)
        .filter((command) => FORMATS.test(command))
        .map(runFirst);
    }
    const { text, line } = this.diagnosis;
    const words = wordChanges(failed, retry, this.problem, text.slice(text.indexOf(line)).slice(0, MAX_COMPLAINT));
    if (words.length > 0 || failed.args.join() !== retry.args.join())
      return words.flatMap((vote) => withLoose(vote, vote.to.replace(/^(--[\w-]+=).+/, "$1…")));

    // The step itself is unchanged, so what mended it lies around it.
    const [before, after] = [
      resolvePath(folderOf(this.call, this.cwd), ...failed.folders),
      resolvePath(folderOf(next, this.cwd), ...retry.folders),
    ];
    return [
      ...(before === after ? [] : [{ kind: "folder", from: "", to: after } as const]),
      ...retry.preparations.filter((each) => !failed.preparations.includes(each)).map(runFirst),
      ...newSteps.flatMap((step) => withLoose(runFirst(step.words.join(" ")), withoutFiles(step))),
      ...argumentChanges(this.call, next),
    ];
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
    .sort((a, b) => Number(Boolean(a.vote.isLoose)) - Number(Boolean(b.vote.isLoose)) || support(b) - support(a));
  return best && { kind: best.vote.kind, from: best.vote.from, to: best.vote.to };
}

function stepsIn(call: Call): readonly Step[] {
  return parseSteps(commandOf(call) ?? "");
}

function withLoose(vote: Vote, to: string): Vote[] {
  return to === vote.to ? [vote] : [vote, { ...vote, to, isLoose: true }];
}

function runFirst(to: string): Vote {
  return { kind: "first", from: "", to };
}

function withoutFiles({ words, args }: Step): string {
  return words.filter((word) => !args.includes(word) || !/[./]/.test(word)).join(" ");
}

/** Switches and choices that the tool was given anew, such as leave to run outside a sandbox. */
function argumentChanges(failed: Call, next: Call): Vote[] {
  return Object.entries(fieldsOf(next.input))
    .filter(([name, value]) => fieldsOf(failed.input)[name] !== value && /^(?:true|[a-z]+_[a-z_]+)$/.test(`${value}`))
    .map(([name, value]) => ({ kind: "argument", from: "", to: `${name}: ${JSON.stringify(value)}` }));
}

function stemOf(path: string): string {
  return baseName(path).replace(/(?<=.)\.\w+$/, "");
}
