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

/** A project that sessions ran in, none of whose folders is on this machine. */
interface AbsentProject {
  root: string;
  repo?: string;
  /** Files that its sessions touched, relative to its root. */
  paths: string[];
  /** A checkout of the same project on this machine. Null if there is none, and undefined until it is looked for. */
  localCopy?: Place | null;
}

/** `.worktrees/fix/` or `.claude/worktrees/fix/`. */
const NESTED_WORKTREE = /^(?:\.\w+\/|\.)worktrees\/[^/]+(?:\/|$)/;
/** `/home/ann`, `/Users/ann`, `C:/Users/ann` or `/root`. */
const HOME = /^(?:\w:)?\/(?:(?:Users|home)\/[^/]+|root)(?=\/|$)/;
/** A tool's cache has a new file for every call, so a denied path outside the project is cut to this many names. */
const OUTSIDE_DEPTH = 3;
const MAX_PATHS_TRIED = 40;
/** Fewer paths than this may all be of files that were deleted since. */
const MIN_PATHS_TO_RULE_OUT = 3;
/** How many folder and file names two differently named checkouts must share to be one project. */
const MIN_SHARED_NAMES = 8;

/** The place of a folder that is on this machine, or of a deleted one whose checkout is still here. */
export function placeOnDisk(folder: string): Place | undefined {
  const { worktree } = checkoutOf(folder);
  if (existsSync(folder) && /^(?:\/|\w:)/.test(folder)) {
    const root = resolvePath(folder, relative(realpathSync(folder), worktree));
    return { project: projectOf(folder), root, checkout: worktree };
  }
  if (worktree === folder || !existsSync(worktree)) return undefined;
  return { project: projectOf(folder), root: mainFolderOf(folder) === folder ? worktree : folder, checkout: worktree };
}

export class PlaceFinder {
  private readonly onDisk = new Map<string, Place | null>();
  private readonly placed = new Map<string, Place>();
  /** By remote, or else by the folder's name, which another person's clone usually shares. */
  private readonly absent = new Map<string, AbsentProject>();
  private readonly checkouts: Place[];

  /** `nearby` are folders that the caller is in or named, which an absent folder may be a copy of. */
  constructor(nearby: readonly string[]) {
    this.checkouts = nearby.flatMap((folder) => this.findOnDisk(resolvePath(folder)) ?? []);
  }

  /** Takes note of what a session says of its folder. Call it for every session before asking for any place. */
  learnFrom({ cwd, repo, paths }: SessionStart): void {
    if (!cwd || this.findOnDisk(cwd)) return;
    const root = mainFolderOf(cwd);
    const known = getOrCreate(this.absent, repo ?? baseName(root), (): AbsentProject => ({ root, repo, paths: [] }));
    // Of several roots, always take the same one, whatever the order of the logs.
    if (root < known.root) known.root = root;
    if (known.paths.length >= MAX_PATHS_TRIED) return;
    known.paths.push(...paths.map((path) => relativeToRoot(resolvePath(cwd, path), cwd)).filter(isInside));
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
    known.localCopy ??= this.findCopy(name, repo, unique(known.paths)) ?? null;
    if (known.localCopy) return { ...known.localCopy, root: folder };
    const sameName = [...this.absent.values()].find((other) => other.repo && baseName(other.root) === name);
    return { project: repo ?? sameName?.repo ?? known.root, root: folder };
  }

  private findCopy(name: string, repo: string | undefined, paths: readonly string[]): Place | undefined {
    const alike = [...this.onDisk.values()]
      .filter((place) => place !== null)
      .filter((place) => place.project === repo || baseName(place.root) === name);
    return unique([...this.checkouts, ...alike]).find((place) => isCopy(place, name, repo, paths));
  }
}

/** Whether a checkout and an absent folder are one project: by their remote, or else by their files and name. */
function isCopy(
  { project, checkout = "" }: Place,
  name: string,
  repo: string | undefined,
  paths: readonly string[],
): boolean {
  const isKnownByRemote = project !== checkout && !existsSync(project);
  if (repo && isKnownByRemote) return project === repo;
  const found = paths.filter((path) => existsSync(join(checkout, path)));
  const hasName = [checkout, project].some((each) => baseName(each) === name);
  if (hasName) return paths.length < MIN_PATHS_TO_RULE_OUT || found.length > 0;
  // Any project may have a src/index.ts. Few have the same deep paths.
  const sharedNames = found.flatMap((path) => path.split("/"));
  return sharedNames.length >= MIN_SHARED_NAMES && found.length >= paths.length / 2;
}

/** A problem with its path made relative to the project, so that it reads the same in every clone and worktree. */
export function placeProblem(problem: Problem, { root }: Place, cwd: string): Problem {
  if (!KINDS[problem.kind].isPath) return problem;
  const subject = relativeToRoot(problem.subject, root);
  const folder = relativeToRoot(cwd, root);
  // `cd api`, and later `cat api/main.go`, looks for api/api/main.go.
  const repeatsFolder = isInside(folder) && `${subject}/`.startsWith(`${folder}/${folder}/`);
  if (problem.kind === "missing-path" && repeatsFolder) return { ...problem, kind: "wrong-folder", subject: folder };
  if (problem.kind === "denied-path" && !isInside(subject)) {
    return { ...problem, subject: subject.split("/").slice(0, OUTSIDE_DEPTH).join("/") };
  }
  return { ...problem, subject: subject.replace(/^\.git\/.*/, ".git") };
}

/** `.` for the root itself. A path outside it stays absolute, with `~` for anyone's home folder. */
export function relativeToRoot(path: string, root: string): string {
  if (path === root) return ".";
  for (const base of root === "" ? [] : [root, mainFolderOf(root)]) {
    if (path.startsWith(`${base}/`)) return path.slice(base.length + 1).replace(NESTED_WORKTREE, "") || ".";
  }
  return path.replace(HOME, "~");
}

/** Whether a path from `relativeToRoot` is below the root: not absolute, not under `~` or a variable, not `.` or `..`. */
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
