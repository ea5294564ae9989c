// What worked instead: whether a later call tries the failed thing again, what it changed, and whether sessions agree.
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { getOrCreate } from "../support/collections.ts";
import { captured } from "../support/patterns.ts";
import {
  baseName,
  commandOf,
  folderOf,
  isReadOnly,
  likeliestSteps,
  pathOf,
  resolvePath,
  type Step,
  stepsIn,
  subjectOf,
  toolName,
} from "./command.ts";
import type { Diagnosis } from "./diagnose.ts";
import type { KindName, Problem, RetryChange } from "./problem.ts";
import { isRetry, isSimilarName, wordChanges } from "./word-changes.ts";

/** One session's evidence that a change mends a failure. */
export interface Vote extends RetryChange {
  /** The failed tool itself proposed it, so one session is enough. */
  isSuggested?: boolean;
  /** Another vote without its values and file names. It counts only if sessions do not agree on the exact one. */
  isGeneral?: boolean;
}

interface Tally {
  vote: Vote;
  sessions: Set<unknown>;
}

/** Changes that get past a failure by force, or by switching a safeguard off. They are never passed on. */
const UNSAFE =
  /(?:^| )(?:sudo|rm|p?kill|Stop-Process|taskkill|chmod|git reset|-[fk])(?:$| )|-(?:no-verify|no-gpg|force|insecure|admin|break-system|skip|ignore|unsafe|danger|lock=false|auto-approve)|HUSKY|SKIP/;
const MENDED_BY_FORMATTING: readonly KindName[] = ["unformatted", "lint-rule", "commit-hook"];
const FORMATTING_COMMAND = /\b(?:fix|format|fmt|write|spotless:?[aA]pply|ktlintFormat)\b/;
/** A line of advice such as "did you mean", with the indented name that may follow it. */
const SUGGESTION = /^.*(?:hint:|tip:|did you mean|\b(?:try|use|run) ['"`-]).*(?:\n\s+\S+$)?/gim;
/** `true`, or a choice such as `require_escalated`. */
const SWITCH_VALUE = /^(?:true|[a-z]+_[a-z_]+)$/;
const MAX_NEEDLE = 40;
const MAX_COMPLAINT = 400;
/** A log line with a command or an edit holds one of these. `dit"` ends both "Edit" and "edit". */
const COMMAND_OR_EDIT = ["command", "cmd", 'dit"', "apply_patch"];
/** The failed tool's own suggestion counts as one more session, and a little over, so that it wins a tie. */
const SUGGESTION_SUPPORT = 1.1;

/** A failed call, to compare later calls with. */
export class Attempt {
  /** A later call can matter only if its log line holds one of these texts. */
  readonly needles: string[];
  private readonly call: Call;
  private readonly problem: Problem;
  private readonly cwd: string;
  private readonly diagnosis: Diagnosis;
  /** The words of any advice that came with the failure. */
  private readonly suggested: ReadonlySet<string>;
  /** The step that failed, if the call was a command. */
  private readonly step: Step | undefined;
  /** Whether the call itself named a missing path, so that a retry would name another. */
  private readonly seeksPath: boolean;

  constructor(call: Call, diagnosis: Diagnosis, cwd: string) {
    const [problem] = diagnosis.problems as [Problem];
    const [step] = likeliestSteps(stepsIn(call), `${problem.source} ${problem.subject}`);
    const suggestions = diagnosis.text.match(SUGGESTION)?.join(" ");
    this.call = call;
    this.problem = problem;
    this.cwd = cwd;
    this.diagnosis = diagnosis;
    this.suggested = new Set(suggestions?.split(/[\s'"`?,]+/));
    this.step = step;
    this.seeksPath = problem.kind === "missing-path" && (!step || subjectOf(call).includes(baseName(problem.subject)));
    if (this.seeksPath) this.needles = [stemOf(problem.subject).slice(0, MAX_NEEDLE)];
    // Any other command or edit may be what lets a command succeed.
    else this.needles = step ? COMMAND_OR_EDIT : [call.tool];
  }

  /** A path that the failed tool offered in place of the missing one. It looked at the disk, so no retry is needed. */
  get offered(): Vote[] {
    const name = this.problem.kind === "missing-path" && captured(/Did you mean (\S+)\?/, this.diagnosis.text);
    return name ? [{ kind: "path", from: "", to: resolvePath(this.problem.subject, "..", name) }] : [];
  }

  /**
   * Undefined unless `next` tries the same thing again. Empty if it changes nothing that could be told to others.
   * `between` are the calls since the failure.
   */
  changesIn(next: Call, between: readonly Call[]): Vote[] | undefined {
    return this.allChangesIn(next, between)
      ?.filter(({ to }) => !UNSAFE.test(to))
      .map((change) => (this.wasSuggested(change) ? { ...change, isSuggested: true } : change));
  }

  private allChangesIn(next: Call, between: readonly Call[]): Vote[] | undefined {
    if (this.seeksPath) return this.pathChanges(next);
    return this.step ? this.commandChanges(this.step, next, between) : this.nameChanges(next);
  }

  private wasSuggested({ to }: Vote): boolean {
    const words = baseName(to).split(" ");
    return to !== "" && words.every((word) => this.suggested.has(word));
  }

  private pathChanges(next: Call): Vote[] | undefined {
    const missing = this.problem.subject;
    const to = pathsReadBy(next, this.cwd).find((path) => !path.includes("*") && mayReplace(missing, path));
    if (to === undefined) return undefined;
    return to === missing ? [] : [{ kind: "path", from: "", to }];
  }

  private nameChanges(next: Call): Vote[] | undefined {
    if (toolName(next.tool) !== toolName(this.call.tool)) return undefined;
    if ((commandOf(next) ?? pathOf(next)) !== (commandOf(this.call) ?? pathOf(this.call))) return undefined;
    const from = this.problem.subject;
    const to = subjectOf(next);
    return this.problem.kind === "unknown-name" && to !== from && isSimilarName(from, to) ? [{ from, to }] : [];
  }

  private commandChanges(failed: Step, next: Call, between: readonly Call[]): Vote[] | undefined {
    const { kind } = this.problem;
    const steps = stepsIn(next);
    const isMisnamed = kind === "missing-script" || kind === "unknown-command";
    const retry = steps.find((step) => isRetry(failed, step, isMisnamed ? this.suggested : new Set()));
    if (!retry) return undefined;
    const newSteps = this.newStepsAmong([...between.flatMap(stepsIn), ...steps.slice(0, steps.indexOf(retry) + 1)]);
    if (MENDED_BY_FORMATTING.includes(kind)) {
      const commands = newSteps.map(withoutFiles);
      return commands.filter((command) => FORMATTING_COMMAND.test(command)).map(runFirst);
    }

    const { text, line } = this.diagnosis;
    const complaint = text.slice(text.indexOf(line)).slice(0, MAX_COMPLAINT);
    const changes = wordChanges(failed, retry, this.problem, complaint);
    if (changes.length > 0 || failed.args.join() !== retry.args.join()) {
      return changes.flatMap((change) => withGeneralForm(change, change.to.replace(/^(--[\w-]+=).+/, "$1…")));
    }

    // The step itself is unchanged, so the fix was its folder, an earlier step or an argument of the tool.
    const oldFolder = resolvePath(folderOf(this.call, this.cwd), ...failed.folders);
    const newFolder = resolvePath(folderOf(next, this.cwd), ...retry.folders);
    const moves: Vote[] = oldFolder === newFolder ? [] : [{ kind: "folder", from: "", to: newFolder }];
    return [
      ...moves,
      ...retry.preparations.filter((each) => !failed.preparations.includes(each)).map(runFirst),
      ...newSteps.flatMap((step) => withGeneralForm(runFirst(step.words.join(" ")), withoutFiles(step))),
      ...argumentChanges(this.call, next),
    ];
  }

  /** The steps that did something which the failed call did not. One with a quoted text is too particular to pass on. */
  private newStepsAmong(steps: readonly Step[]): Step[] {
    const ranBefore = stepsIn(this.call).map(({ words }) => words.join(" "));
    return steps.filter(
      (step) =>
        !step.isPiped &&
        !isReadOnly(step) &&
        !ranBefore.includes(step.words.join(" ")) &&
        !step.words.some((word) => /\s/.test(word)),
    );
  }
}

/** The best supported change, if at least two sessions made it, and at least half of those that changed anything. */
export function agreedChange(votes: readonly { session: unknown; vote: Vote }[]): RetryChange | undefined {
  const tallies = new Map<string, Tally>();
  for (const { session, vote } of votes) {
    const tally = getOrCreate(tallies, `${vote.from}\n${vote.to}`, () => ({ vote, sessions: new Set() }));
    tally.sessions.add(session);
    if (vote.isSuggested) tally.vote = vote;
  }
  const voters = new Set(votes.map(({ session }) => session)).size;
  const support = ({ vote, sessions }: Tally): number => sessions.size + (vote.isSuggested ? SUGGESTION_SUPPORT : 0);
  const agreed = [...tallies.values()]
    .filter((tally) => support(tally) >= Math.max(2, voters / 2))
    .sort((a, b) => support(b) - support(a));
  const best = agreed.find(({ vote }) => !vote.isGeneral) ?? agreed[0];
  return best && { kind: best.vote.kind, from: best.vote.from, to: best.vote.to };
}

/** Every word of a call that may be an existing path, resolved. */
function pathsReadBy(call: Call, cwd: string): string[] {
  const folder = folderOf(call, cwd);
  const paths = stepsIn(call).flatMap(({ words, folders, preparations, program }) => {
    // In a search, a word with no slash is what is searched for.
    const searches = /^(?:find|fd|rg|grep)$/.test(program);
    return [...preparations.flatMap((each) => each.split(" ")), ...words]
      .filter((word) => word.includes("/") || !searches)
      .map((word) => resolvePath(folder, ...folders, word));
  });
  const named = pathOf(call);
  return named && !/^write/i.test(call.tool) ? [...paths, resolvePath(folder, named)] : paths;
}

/** A missing `src/db.ts` may turn out to be `lib/db.ts`, `src/db.js` or `src/db/index.ts`. */
function mayReplace(missing: string, path: string): boolean {
  return (
    baseName(path) === baseName(missing) ||
    (stemOf(path) === stemOf(missing) && baseName(path).includes(".")) ||
    resolvePath(path, "..") === resolvePath(missing, "..", stemOf(missing))
  );
}

function withGeneralForm(vote: Vote, general: string): Vote[] {
  return general === vote.to ? [vote] : [vote, { ...vote, to: general, isGeneral: true }];
}

function runFirst(command: string): Vote {
  return { kind: "first", from: "", to: command };
}

function withoutFiles({ words, args }: Step): string {
  return words.filter((word) => !args.includes(word) || !/[./]/.test(word)).join(" ");
}

/** The switches that only the retry gave to the tool, such as permission to run outside a sandbox. */
function argumentChanges(failed: Call, next: Call): Vote[] {
  return Object.entries(fieldsOf(next.input))
    .filter(([name, value]) => fieldsOf(failed.input)[name] !== value && SWITCH_VALUE.test(`${value}`))
    .map(([name, value]) => ({ kind: "argument", from: "", to: `${name}: ${JSON.stringify(value)}` }));
}

/** A file's name without its extension. */
function stemOf(path: string): string {
  return baseName(path).replace(/(?<=.)\.\w+$/, "");
}
