// Whether a step tries a failed one again, and which of its words it changed.
import { commandName, isReadOnly, type Step } from "./command.ts";
import type { Problem, RetryChange } from "./problem.ts";

/** `suggested` are names that the failed tool offered for its subcommand. */
export function isRetry(failed: Step, next: Step, suggested: ReadonlySet<string>): boolean {
  if (failed.program === next.program) {
    const [before = "", after = ""] = [failed, next].map((step) => commandName(step).replace(/.* /, ""));
    return (
      (isAkin(before, after) || suggested.has(after)) &&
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
  const launch = launchChange(failed, retry);
  const flags = flagChanges(failed, retry);
  if (kind === "unknown-option" || kind === "rewritten") {
    const refused = kind === "rewritten" ? detail : subject;
    if (retry.args.some((word) => word.split("=")[0] === refused)) return launch;
    return [{ from: refused, to: flags.find(({ from }) => from.split("=")[0] === refused)?.to ?? "" }];
  }
  const [dropped, added] = [onlyIn(failed, retry), onlyIn(retry, failed)];
  const [from = "", to = ""] = [dropped.find((word) => isNamedIn(complaint, word)), added[0]];
  if (from && added.length === 1) return [{ from, to }];
  if (/^missing-|^unknown-command$/.test(kind)) return [...launch, ...flags.filter(({ to }) => /^\w+=/.test(to))];
  // A step that is given something else to work on says nothing of its options.
  if (dropped.length > 0) return launch;
  const isOneMore = added.length === 1 && flags.length === 0;
  return [...launch, ...flags, ...(isOneMore ? [{ from: "", to }] : [])];
}

/** Whether a complaint is about this argument. A common word such as `test` could stand in any complaint. */
export function isNamedIn(complaint: string, word: string): boolean {
  const value = word.replace(/^.*\bname=/, "");
  const isQuoted = ["'", '"', "`"].some((quote) => complaint.includes(`${quote}${value}${quote}`));
  return isQuoted || (/^[^-].*[^a-z]/.test(value) && complaint.includes(value));
}

/** One name holds the other, or they share most of their words. */
export function isAkin(one: string, other: string): boolean {
  const [a = [], b = []] = [one, other].map((name) =>
    name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase()),
  );
  const [joinedA, joinedB] = [a.join(""), b.join("")];
  const shared = a.filter((part) => b.includes(part)).length;
  return joinedA.includes(joinedB) || joinedB.includes(joinedA) || shared * 2 > Math.max(a.length, b.length);
}

/** The arguments, other than options and their values, that one step has and the other has not. */
function onlyIn({ args }: Step, other: Step): string[] {
  const isOwnOption = (word = ""): boolean => isFlag(word) && !word.includes("=") && !other.args.includes(word);
  const isValue = (index: number): boolean => isOwnOption(args[index - 1]) && (args[index - 1] ?? "").length > 2;
  return args.filter((word, index) => !isFlag(word) && !other.args.includes(word) && !isValue(index));
}

/** What stands before the first argument: `pnpm` to `npm`, `pytest` to `uv run pytest`, or a wrapper left out. */
function launchChange(failed: Step, retry: Step): RetryChange[] {
  const [first] = failed.args;
  const [from, to] = [failed, retry].map(({ words, args, program }) => {
    const end = program === failed.program || first === undefined ? words.length - args.length : words.indexOf(first);
    return end < 0
      ? undefined
      : words
          .slice(0, end)
          .filter((word) => !word.includes("="))
          .join(" ");
  });
  if (from === undefined || to === undefined || from === to) return [];
  // `python -m pytest` to `python3 -m pytest` changes one word, and `timeout 9 make` to `make` drops one.
  const [, launcher = "", rest] = /^(\S+)( .+)$/.exec(from) ?? [];
  const [before, after] = [from.split(" "), to.split(" ")];
  const changed = before.flatMap((word, index) =>
    word === after[index] ? [] : { from: word, to: after[index] ?? "" },
  );
  if (before.length === after.length && changed.length === 1) return changed;
  if (rest && to.endsWith(rest)) return [{ from: launcher, to: to.slice(0, -rest.length) }];
  return [launcher === "timeout" && from.endsWith(` ${to}`) ? { from: launcher, to: "" } : { from, to }];
}

/** Options and variables that were added, dropped, or put in another's place. */
function flagChanges(failed: Step, retry: Step): RetryChange[] {
  const isNew = (word = ""): boolean => !isFlag(word) && !failed.words.includes(word) && /^[\w,.-]+$/.test(word);
  const dropped = failed.words.filter((word) => isFlag(word) && !retry.words.includes(word));
  const added = retry.words.flatMap((word, index) => {
    if (!isFlag(word) || failed.words.includes(word)) return [];
    // `-tags x` and `-tags=x` are one change.
    const [value, next] = retry.words.slice(index + 1);
    return word.length > 2 && !word.includes("=") && isNew(value) && !isNew(next) ? `${word}=${value}` : word;
  });
  const [[from], [to]] = [dropped, added];
  if (from && to && dropped.length === 1 && added.length === 1) return [{ from, to }];
  return to ? added.map((each) => ({ from: "", to: each })) : dropped.map((each) => ({ from: each, to: "" }));
}

function isFlag(word: string): boolean {
  return /^(?:--?[a-zA-Z]|[A-Z_]+=)/.test(word);
}
