// What the failures of one finding have in common.
import { countOf, unique } from "../support/collections.ts";
import { baseName, firstWord } from "./command.ts";
import { agreedChange, type Vote } from "./corrections.ts";
import { byFrequency, type Gathered, type Hit } from "./gather.ts";
import { KINDS } from "./kinds.ts";
import type { Example } from "./logs/failure-recorder.ts";
import { existsIn, isInside, relativeToRoot } from "./places.ts";
import type { Facts, KindName } from "./problem.ts";

/** The share of failures that must have a value before it is shown as theirs. */
const SOME = 0.3;
const MOST = 0.6;
const EXTENSION = /\.\w+$/;

export function factsOf({ kind, hits }: Gathered): Facts {
  const { needsDetail, isMendedBy = () => true } = KINDS[kind];
  const subjects = byFrequency(hits.map(({ problem }) => problem.subject));
  const quotes = hits.map(({ problem }) => problem.quote);
  const details = hits.map(({ problem }) => problem.detail);
  const detail = needsDetail ? byFrequency(details)[0] : typical(details, SOME);
  const [folder, ...otherFolders] = unique(hits.map(({ failure }) => failure.folder));
  const votes = hits.flatMap((hit) =>
    (hit.failure.logged.followed?.votes ?? [])
      .flatMap((vote) => placeVote(vote, hit) ?? [])
      .filter((vote) => isMendedBy(vote, detail))
      .map((vote) => ({ session: hit.failure.session, vote })),
  );
  return {
    kind,
    subject: subjects[0] ?? "",
    subjects,
    quotes: byFrequency(quotes),
    example: exampleOf(hits),
    source: sourceOf(kind, hits),
    detail,
    quote: typical(quotes, MOST),
    change: agreedChange(votes),
    folder: folder !== undefined && otherFolders.length === 0 && isInside(folder) ? folder : undefined,
  };
}

/** The latest example, preferring one from the commonest command, then one with no other problem, then one with a fix. */
export function exampleOf(hits: readonly Hit[]): Example | undefined {
  const [source] = byFrequency(hits.map(({ problem }) => problem.source));
  const merit = ({ failure, problem }: Hit): number =>
    4 * Number(problem.source === source) +
    2 * Number(failure.problems.length === 1) +
    Number(failure.logged.example?.workedNext !== undefined);
  const withExample = hits.filter(({ failure }) => failure.logged.example);
  return withExample.sort((a, b) => merit(a) - merit(b)).at(-1)?.failure.logged.example;
}

/** The commonest command, or just `git` if one message comes from `git add` and `git commit` alike. */
function sourceOf(kind: KindName, hits: readonly Hit[]): string {
  const sources = hits.map(({ problem }) => problem.source);
  const [commonest = ""] = byFrequency(sources);
  const isSpread = (kind === "message" || kind === "denied-path") && !typical(sources, MOST);
  return isSpread ? firstWord(commonest) : commonest;
}

/** The commonest value, if it is the only one or comes twice and has this share. */
function typical(values: readonly (string | undefined)[], share: number): string | undefined {
  const [commonest] = byFrequency(values);
  const needed = Math.min(values.length, Math.max(2, values.length * share));
  return countOf(values, (each) => each === commonest) >= needed ? commonest : undefined;
}

/** The vote with its path made relative to the project. Undefined if it does not apply to this hit. */
function placeVote(vote: Vote, hit: Hit): Vote | undefined {
  if (vote.kind !== "folder" && vote.kind !== "path") return vote;
  const path = relativeToRoot(vote.to, hit.failure.place.root);
  if (vote.kind === "folder") return path === "." || isInside(path) ? { ...vote, to: path } : undefined;
  const to = hit.problem.kind === "missing-path" ? replacementOf(hit, path) : undefined;
  return to === undefined ? undefined : { ...vote, from: hit.problem.subject, to };
}

/**
 * What to use in place of a hit's missing path, given the path that `worked`. The hit may be on a folder: if `lib` is
 * missing, `lib/db.ts` was sought and `src/db.ts` worked, it is `src`.
 */
function replacementOf({ problem, failure }: Hit, worked: string): string | undefined {
  const sought = failure.problems[0]?.subject.slice(problem.subject.length) ?? "";
  // The file may have another extension there too, as under `java` and `kotlin`.
  const extension = EXTENSION.exec(worked)?.[0];
  const tail = extension ? sought.replace(EXTENSION, extension) : sought;
  if (!worked.endsWith(tail) || worked === tail || baseName(worked) === "") return undefined;
  return existsIn(failure.place, worked) === false ? undefined : worked.slice(0, worked.length - tail.length);
}
