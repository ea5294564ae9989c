// Which project a session's folder belongs to, also when that folder is not on this machine.
import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { projectOf } from "../ledger/projects.ts";
import { getOrCreate, unique } from "../support/collections.ts";
import { checkoutOf, mainFolderOf } from "../support/git.ts";
import { baseName, resolvePath } from "./command.ts";
import { KINDS } from "./kinds.ts";
import type { Problem } from "./problem.ts";

export interface Place {
  /** Empty when the log names no folder. */
  project: string;
  /** The root of the worktree, as the log spells it. */
  root: string;
  /** A folder on this machine that holds the project's files. */
  checkout?: string;
}

interface SessionStart {
  cwd?: string;
  repo?: string;
  /** Files that the session touched. */
  paths: readonly string[];
}

const NESTED_WORKTREE = /^(?:\.\w+\/|\.)worktrees\/[^/]+(?:\/|$)/;
const HOME = /^(?:\w:)?\/(?:(?:Users|home)\/[^/]+|root)(?=\/|$)/;
/** A tool's cache has a new file for every call, so a path outside the project is cut to its first few names. */
const OUTSIDE_DEPTH = 3;
const MAX_PATHS_TRIED = 40;
const TELLING_NAMES = 8;

/** The place of a folder that is on this machine, or that has left a checkout above or beside it. */
export function placeOnDisk(folder: string): Place | undefined {
  if (existsSync(folder) && /^(?:\/|\w:)/.test(folder)) {
    const { worktree } = checkoutOf(folder);
    const root = resolvePath(folder, relative(realpathSync(folder), worktree));
    return { project: projectOf(folder), root, checkout: worktree };
  }
  const { worktree } = checkoutOf(folder);
  if (worktree === folder || !existsSync(worktree)) return undefined;
  return { project: projectOf(folder), root: mainFolderOf(folder) === folder ? worktree : folder, checkout: worktree };
}

export class PlaceFinder {
  private readonly onDisk = new Map<string, Place | null>();
  private readonly placed = new Map<string, Place>();
  /** What is known of the folders that are not here, by their name. Another person's clone usually has the same one. */
  private readonly absent = new Map<string, { root: string; repo?: string; paths: string[]; twin?: Place | null }>();
  private readonly checkouts: Place[];

  /** `nearby` are folders that the caller is in or named, which an absent folder may be a copy of. */
  constructor(sessions: readonly SessionStart[], nearby: readonly string[]) {
    this.checkouts = nearby.flatMap((folder) => this.findOnDisk(resolvePath(folder)) ?? []);
    for (const { cwd, repo, paths } of sessions) {
      if (!cwd || this.findOnDisk(cwd)) continue;
      const root = mainFolderOf(cwd);
      const known = getOrCreate(this.absent, repo ?? baseName(root), () => ({ root, repo, paths: [] as string[] }));
      if (root < known.root) known.root = root;
      const inside = paths.map((path) => relativeToRoot(resolvePath(cwd, path), cwd)).filter(isInside);
      if (known.paths.length < MAX_PATHS_TRIED) known.paths.push(...inside);
    }
  }

  /** `cwd` is where a call ran, if that is not where its session started. */
  of({ cwd: start, repo }: SessionStart, cwd?: string): Place {
    if (!start) return (cwd && this.findOnDisk(cwd)) || { project: "", root: "" };
    const home =
      this.findOnDisk(start) ?? getOrCreate(this.placed, `${start}\n${repo}`, () => this.placeAbsent(start, repo));
    if (!cwd || isInside(relativeToRoot(cwd, home.root))) return home;
    return this.findOnDisk(cwd) ?? { ...home, root: cwd };
  }

  private findOnDisk(folder: string): Place | undefined {
    return getOrCreate(this.onDisk, folder, () => placeOnDisk(folder) ?? null) ?? undefined;
  }

  private placeAbsent(folder: string, repo: string | undefined): Place {
    const name = baseName(mainFolderOf(folder));
    const known = this.absent.get(repo ?? name) ?? { root: folder, paths: [] };
    const namesakes = [...this.onDisk.values()].flatMap((place) =>
      place && (place.project === repo || baseName(place.root) === name) ? place : [],
    );
    known.twin ??=
      unique([...this.checkouts, ...namesakes]).find((place) => isCopy(place, name, repo, unique(known.paths))) ?? null;
    const sameName = [...this.absent.values()].find((other) => other.repo && baseName(other.root) === name);
    return known.twin
      ? { ...known.twin, root: folder }
      : { project: repo ?? sameName?.repo ?? known.root, root: folder };
  }
}

/** Whether a checkout is of the project that an absent folder held: by its remote, or by the files and the name that they share. */
function isCopy(
  { project, checkout = "" }: Place,
  name: string,
  repo: string | undefined,
  paths: readonly string[],
): boolean {
  if (repo && project !== checkout && !existsSync(project)) return project === repo;
  const found = paths.filter((path) => existsSync(join(checkout, path)));
  const hasName = [checkout, project].some((each) => baseName(each) === name);
  if (hasName) return paths.length < 3 || found.length > 0;
  // Any project may have a src/index.ts. Few have the same deep paths.
  return found.join("/").split("/").length >= TELLING_NAMES && found.length * 2 >= paths.length;
}

/** A problem with its path made relative to the project, so that it reads the same in every clone and worktree. */
export function placeProblem(problem: Problem, { root }: Place, cwd: string): Problem {
  if (!KINDS[problem.kind].isPath) return problem;
  const subject = relativeToRoot(problem.subject, root);
  const folder = relativeToRoot(cwd, root);
  if (problem.kind === "missing-path" && isInside(folder) && `${subject}/`.startsWith(`${folder}/${folder}/`)) {
    return { ...problem, kind: "wrong-folder", subject: folder };
  }
  const isCut = problem.kind === "denied-path" && !isInside(subject);
  return {
    ...problem,
    subject: isCut ? subject.split("/").slice(0, OUTSIDE_DEPTH).join("/") : subject.replace(/^\.git\/.*/, ".git"),
  };
}

/** `.` for the root itself. A path outside it stays absolute, with `~` for anyone's home folder. */
export function relativeToRoot(path: string, root: string): string {
  if (path === root) return ".";
  for (const base of root === "" ? [] : [root, mainFolderOf(root)]) {
    if (path.startsWith(`${base}/`)) return path.slice(base.length + 1).replace(NESTED_WORKTREE, "") || ".";
  }
  return path.replace(HOME, "~");
}

export function isInside(path: string): boolean {
  return !/^(?:[/~$]|\w:|\.\.?(?:\/|$))/.test(path);
}

/** The folders above a path in its project, the outermost first. */
export function foldersAbove(path: string): string[] {
  return isInside(path) ? [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)) : [];
}

/** Undefined when the project's files are not on this machine. */
export function existsIn({ checkout }: Place, path: string): boolean | undefined {
  return checkout && isInside(path) ? existsSync(join(checkout, path)) : undefined;
}
