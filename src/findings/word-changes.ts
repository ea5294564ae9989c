// Whether a step tries a failed one again, and which of its words it changed.
import { commandName, isReadOnly, lastWord, launchWords, type Step } from "./command.ts";
import type { Problem, RetryChange } from "./problem.ts";

/** `suggested` are names that the failed tool offered for its subcommand. */
export function isRetry(failed: Step, next: Step, suggested: ReadonlySet<string>): boolean {
  if (failed.program === next.program) {
    const subcommand = lastWord(commandName(next));
    return (
      (isSimilarName(lastWord(commandName(failed)), subcommand) || suggested.has(subcommand)) &&
      isReadOnly(failed) === isReadOnly(next) &&
      failed.args.includes("--help") === next.args.includes("--help")
    );
  }
  // `pnpm test`, then `npm test`.
  const shared = failed.words.filter((word) => next.words.includes(word)).length;
  const keepsArguments = failed.args.length > 0 && shared * 2 >= Math.max(failed.words.length, next.args.length);
  return keepsArguments && !isReadOnly(next);
}

/** The changes that can have mended `problem`. `complaint` is the output that told of it. */
export function wordChanges(failed: Step, retry: Step, problem: Problem, complaint: string): RetryChange[] {
  const { kind, subject, detail = "" } = problem;
  const launch = launchChanges(failed, retry);
  const flags = flagChanges(failed, retry);
  if (kind === "unknown-option" || kind === "rewritten") {
    const refused = kind === "rewritten" ? detail : subject;
    const isRefused = (word: string): boolean => word.split("=")[0] === refused;
    if (retry.args.some(isRefused)) return launch;
    return [{ from: refused, to: flags.find(({ from }) => isRefused(from))?.to ?? "" }];
  }

  const dropped = operandsOnlyIn(failed, retry);
  const added = operandsOnlyIn(retry, failed);
  const onlyAdded = added.length === 1 ? added[0] : undefined;
  const blamed = dropped.find((word) => isNamedIn(complaint, word));
  if (blamed && onlyAdded !== undefined) return [{ from: blamed, to: onlyAdded }];
  if (kind.startsWith("missing-") || kind === "unknown-command") {
    // No option makes a missing thing exist, but a variable such as PATH can.
    const variables = flags.filter(({ to }) => /^\w+=/.test(to));
    return [...launch, ...variables];
  }
  // A retry on other input shows nothing about its options.
  if (dropped.length > 0) return launch;
  if (onlyAdded !== undefined && flags.length === 0) return [...launch, { from: "", to: onlyAdded }];
  return [...launch, ...flags];
}

/** Whether an error message is about this argument. A plain word such as `test` counts only in quotes. */
export function isNamedIn(complaint: string, word: string): boolean {
  const value = word.replace(/^.*\bname=/, "");
  const isQuoted = ["'", '"', "`"].some((quote) => complaint.includes(`${quote}${value}${quote}`));
  const isDistinctive = /^[^-].*[^a-z]/.test(value);
  return isQuoted || (isDistinctive && complaint.includes(value));
}

/** One name holds the other, or they share most of their words. */
export function isSimilarName(one: string, other: string): boolean {
  const a = wordsOfName(one);
  const b = wordsOfName(other);
  if (a.join("").includes(b.join("")) || b.join("").includes(a.join(""))) return true;
  const shared = a.filter((word) => b.includes(word)).length;
  return shared > Math.max(a.length, b.length) / 2;
}

/** `typeCheck` and `type-check` both give `type` and `check`. */
function wordsOfName(name: string): string[] {
  return name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The arguments, other than options and their values, that one step has and the other has not. */
function operandsOnlyIn({ args }: Step, other: Step): string[] {
  const isOwn = (word: string): boolean => !other.args.includes(word);
  return args.filter((word, index) => {
    const previous = args[index - 1] ?? "";
    const isOptionValue = mayTakeValue(previous) && isOwn(previous);
    return isOwn(word) && !isFlag(word) && !isOptionValue;
  });
}

/** A change before the first argument: `pnpm` to `npm`, `pytest` to `uv run pytest`, or a wrapper left out. */
function launchChanges(failed: Step, retry: Step): RetryChange[] {
  const from = launchOf(failed, failed);
  const to = launchOf(retry, failed);
  if (from === undefined || to === undefined || from === to) return [];

  // `python -m pytest` to `python3 -m pytest`
  const before = from.split(" ");
  const after = to.split(" ");
  const pairs = before.map((word, index) => ({ from: word, to: after[index] ?? "" }));
  const changed = pairs.filter((pair) => pair.from !== pair.to);
  if (before.length === after.length && changed.length === 1) return changed;

  // `npx tsc` to `pnpm exec tsc`
  const [, launcher = "", rest] = /^(\S+)( .+)$/.exec(from) ?? [];
  if (rest && to.endsWith(rest)) return [{ from: launcher, to: to.slice(0, -rest.length) }];

  // `timeout 9 make` to `make`
  if (launcher === "timeout" && from.endsWith(` ${to}`)) return [{ from: launcher, to: "" }];
  return [{ from, to }];
}

/** The words of `step` that stand where the program and launchers of `failed` do, without variables. */
function launchOf(step: Step, failed: Step): string | undefined {
  const [firstArgument] = failed.args;
  if (step.program === failed.program || firstArgument === undefined) return launchWords(step).join(" ");
  const end = step.words.indexOf(firstArgument);
  return end < 0 ? undefined : launchWords(step, end).join(" ");
}

/** Options and variables that were added, dropped, or put in another's place. */
function flagChanges(failed: Step, retry: Step): RetryChange[] {
  const isNewValue = (word = ""): boolean => !isFlag(word) && !failed.words.includes(word) && /^[\w,.-]+$/.test(word);
  const dropped = failed.words.filter((word) => isFlag(word) && !retry.words.includes(word));
  const added = retry.words.flatMap((word, index) => {
    if (!isFlag(word) || failed.words.includes(word)) return [];
    // `-tags x` is written as `-tags=x`, so that both spellings count as one change.
    const [value, next] = retry.words.slice(index + 1);
    return mayTakeValue(word) && isNewValue(value) && !isNewValue(next) ? `${word}=${value}` : word;
  });
  if (added.length === 0) return dropped.map((from) => ({ from, to: "" }));
  const [replaced = ""] = dropped.length === 1 && added.length === 1 ? dropped : [];
  return added.map((to) => ({ from: replaced, to }));
}

/** An option or a variable: `-v`, `--tags=x` or `CI=1`. */
function isFlag(word: string): boolean {
  return /^(?:--?[a-zA-Z]|[A-Z_]+=)/.test(word);
}

/** An option of several letters with no value attached, so that the next word may be its value. */
function mayTakeValue(word: string): boolean {
  return isFlag(word) && word.length > 2 && !word.includes("=");
}
