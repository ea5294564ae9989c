// A failure's signatures. Logs and live hooks share these functions, so that an approved finding matches a live call.
import type { Call } from "../agents/log-format.ts";
import { isSpecific } from "../model/signatures.ts";
import { unique } from "../support/collections.ts";
import { resolvePath } from "./command.ts";
import { diagnose } from "./diagnose.ts";
import { KINDS } from "./kinds.ts";
import { existsIn, foldersAbove, placeOnDisk, placeProblem } from "./places.ts";
import { asMissingPath, type Problem } from "./problem.ts";

export interface FailedCall extends Call {
  output: string;
}

/** A tool call and its result, from a live session. */
export interface FinishedCall extends FailedCall {
  /** Whether the agent flagged it as failed. Undefined where the agent does not say. */
  isError: boolean | undefined;
  cwd: string;
}

export interface LiveFailure {
  /** The first is its own. Any others also cover it, such as that of a missing folder above its missing file. */
  signatures: string[];
  /** It is a normal part of the work, as a linter's complaint is, until it recurs over sessions. */
  isOrdinary: boolean;
}

/** What went wrong in a call, whatever its exit code. Undefined if nothing did that could be a finding. */
export function readFailure(call: FinishedCall): LiveFailure | undefined {
  const cwd = resolvePath(call.cwd);
  const diagnosis = diagnose({ ...call, cwd }, () => call);
  if (!diagnosis) return undefined;
  const needsPlace = diagnosis.problems.some(({ kind }) => KINDS[kind].isPath);
  const place = (needsPlace && placeOnDisk(cwd)) || { project: "", root: cwd };
  const problems = diagnosis.problems
    .map((problem) => placeProblem(problem, place, cwd))
    .filter(({ kind, subject }) => kind !== "empty-search" || existsIn(place, subject) === false)
    .map(asMissingPath);
  if (problems.length === 0) return undefined;
  const isOrdinary = problems.every(({ kind, isDoubtful }) => KINDS[kind].isOrdinary || isDoubtful);
  return {
    signatures: signaturesOfProblems(problems, diagnosis.message, (folder) => !existsIn(place, folder)),
    isOrdinary,
  };
}

/** Every signature under which these problems could be part of a finding. Their paths must be relative to the project. */
export function signaturesOfProblems(
  problems: readonly Problem[],
  message: string | undefined,
  isMissing = (_folder: string): boolean => true,
): string[] {
  const wider = problems.flatMap((problem) => {
    const { signature, family } = KINDS[problem.kind];
    const folders = problem.kind === "missing-path" ? foldersAbove(problem.subject).filter(isMissing) : [];
    return [...folders.map((subject) => signature({ ...problem, subject })), family?.signature(problem) ?? []].flat();
  });
  return unique([...problems.map(signatureOf), ...wider, ...(message ? [message] : [])]);
}

/** A message that many causes share, such as "permission denied", gets its command into the signature. */
export function signatureOf(problem: Problem): string {
  const { signature, family } = KINDS[problem.kind];
  return family && isTooGeneral(problem) ? family.signature(problem) : signature(problem);
}

export function isTooGeneral({ kind, subject }: Problem): boolean {
  return kind === "message" && !isSpecific(subject);
}
