// Git's own files are read directly: starting git would cost more than all the rest of a call.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ignoringErrors } from "./errors.ts";

export interface Checkout {
  /** The root of the main worktree, or the folder itself outside git. */
  project: string;
  /** The root of the worktree that holds the folder. */
  worktree: string;
  branch?: string;
  /** The remote as `host/path`. For a clone of a local repository, that repository's remote or root. */
  repo?: string;
}

const REMOTES = ["upstream", "origin"];
/** Local clones can name each other as remotes. */
const MAX_CLONE_DEPTH = 4;
const MAX_PATH = 4096;

/** `https://user@host:443/path` or `ssh://git@host/path`, capturing the host and the path. */
const URL_WITH_SCHEME = /^(?:\w+::)?[a-z][\w+.-]*:\/\/(?:.*@(?=[^@]*\/))?(\[[\da-f:]+\]|[^/:@]+)(?::\d*)?\/([^?#]+)/i;
/** `git@host:path`, but not Windows' `C:path`. */
const SCP_STYLE_URL = /^(?:[^/]*@)?([^/\\:@]{2,}):(?!\/\/)(.+)/;
/** `[remote "origin"]` */
const CONFIG_SECTION = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/;
/** `url = value`, up to any comment. */
const CONFIG_SETTING = /^\s*([\w-]+)\s*=((?:"[^"]*"|[^"#;])*)/;

/** Where people and tools put worktrees, each with the project that such a folder belongs to. */
const WORKTREE_LAYOUTS: [RegExp, string][] = [
  // ~/.codex/worktrees/<id>/shop
  [/^(.*[\\/]\.codex[\\/]worktrees[\\/])[^\\/]+[\\/]([^\\/]+).*/, "$1$2"],
  // ~/.cursor/worktrees/shop/<id>, ~/conductor/workspaces/shop/<name>
  [/^(.*[\\/](?:\.cursor[\\/]worktrees|conductor[\\/]workspaces)[\\/][^\\/]+).*/, "$1"],
  // ~/.worktrees/shop/<branch>, ~/.claude-worktrees/shop/<branch>
  [/^(.*[\\/](?:home|Users)[\\/][^\\/]+[\\/](?:\.\w+[\\/-]|\.)?worktrees[\\/][^\\/]+).*/, "$1"],
  // shop/.worktrees/x, shop/.claude/worktrees/x, shop/worktrees/x
  [/^(.+?)[\\/](?:(?:\.\w+[\\/-]|[._])?worktrees?|\.trees|\.wt)[\\/].+/, "$1"],
  // shop-worktrees/x, shop.worktrees/x, shop__worktrees/x
  [/^(.+?[^\\/._-])[._-]+(?:worktrees?|wt)[\\/].+/, "$1"],
];

/** A folder that is not on this machine is placed by the usual worktree layouts, or by what is left above it. */
export function checkoutOf(folder: string): Checkout {
  if (folder.length > MAX_PATH) return { project: folder, worktree: folder };
  const real = isAbsolute(folder) ? ignoringErrors(() => realpathSync.native(folder)) : undefined;
  if (real !== undefined) return bareAt(real, 0) ?? checkoutAbove(real) ?? { project: real, worktree: real };
  const main = mainFolderOf(folder);
  if (main !== folder) return { ...checkoutOf(main), branch: undefined };
  return (isAbsolute(folder) && checkoutAbove(folder)) || { project: folder, worktree: folder };
}

/** The main folder of a worktree, going by its path alone. Any other path stays as it is. */
export function mainFolderOf(folder: string): string {
  const layout = WORKTREE_LAYOUTS.find(([pattern]) => pattern.test(folder));
  return layout ? folder.replace(...layout) : folder;
}

/** One spelling for every URL of a repository: `github.com/acme/shop`. Undefined for a path or an unreadable URL. */
export function repoOfUrl(url: string): string | undefined {
  const [, host, path] = URL_WITH_SCHEME.exec(url) ?? SCP_STYLE_URL.exec(url) ?? [];
  if (!host || !path) return undefined;
  return `${host}/${path.replace(/^\/+|(?:\/?\.git)?\/*$/gi, "")}`
    .toLowerCase()
    .replace(/^(?:ssh|altssh|www)\./, "")
    .replace(/^((?:github|gitlab)\.com|bitbucket\.org)[-_][^/]*/, "$1") // an ssh alias for a second account
    .replace(/^dev\.azure\.com\/v3\//, "dev.azure.com/")
    .replace(/^([^/]+)\/scm\/(?=.+\/)/, "$1/") // Bitbucket Data Center over https
    .replace("/_git/", "/");
}

function checkoutAbove(folder: string): Checkout | undefined {
  for (let root = folder; ; root = dirname(root)) {
    const found = ignoringErrors(() => checkoutAt(root, 0));
    if (found || root === dirname(root)) return found;
  }
}

function checkoutAt(worktree: string, depth: number): Checkout | undefined {
  const marker = join(worktree, ".git");
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const gitDir = stats.isDirectory() ? marker : resolve(worktree, firstLine(marker).replace(/^gitdir:\s*/, ""));
  // Throws for a .git with no HEAD, which git does not take for a repository either.
  const head = /^ref: refs\/heads\/(.+)/.exec(firstLine(join(gitDir, "HEAD")))?.[1];
  // Only a linked worktree has a commondir.
  const common = ignoringErrors(() => realpathSync.native(resolve(gitDir, firstLine(join(gitDir, "commondir")))));
  const config = readConfig(common ?? gitDir);
  const project = common === undefined ? worktree : mainWorktreeOf(common, config);
  // With reftable, HEAD is a placeholder.
  return { project, worktree, branch: head === ".invalid" ? undefined : head, repo: repoOf(config, project, depth) };
}

function bareAt(gitDir: string, depth: number): Checkout | undefined {
  if (!["HEAD", "objects", "refs"].every((name) => existsSync(join(gitDir, name)))) return undefined;
  const config = readConfig(gitDir);
  const project = mainWorktreeOf(gitDir, config);
  return { project, worktree: project, repo: repoOf(config, project, depth) };
}

function mainWorktreeOf(gitDir: string, config: Map<string, string>): string {
  const submodule = config.get("core.worktree");
  if (submodule) return resolve(gitDir, submodule);
  return basename(gitDir).startsWith(".") ? dirname(gitDir) : gitDir;
}

function repoOf(config: Map<string, string>, project: string, depth: number): string | undefined {
  const url = REMOTES.map((name) => config.get(`remote.${name}.url`)).find(Boolean);
  if (!url || depth > MAX_CLONE_DEPTH) return undefined;
  if (!url.startsWith("file:") && /^[^/\\]{2,}:/.test(url)) return repoOfUrl(url);
  const path = ignoringErrors(() => resolve(project, url.startsWith("file:") ? fileURLToPath(url) : url));
  if (path === undefined) return undefined;
  const folder = (ignoringErrors(() => realpathSync.native(path)) ?? path).replace(/[\\/]\.git$/, "");
  const source = ignoringErrors(() => checkoutAt(folder, depth + 1)) ?? bareAt(folder, depth + 1);
  return source?.repo ?? source?.project ?? folder;
}

/** The first value of each setting, named as `git config` names it. */
function readConfig(gitDir: string): Map<string, string> {
  const settings = new Map<string, string>();
  let section = "";
  for (const line of ignoringErrors(() => readFileSync(join(gitDir, "config"), "utf8").split("\n")) ?? []) {
    const [header = "", name, subsection] = CONFIG_SECTION.exec(line) ?? [];
    if (name) section = subsection ? `${name.toLowerCase()}.${subsection}` : name.toLowerCase();
    const [, key, value = ""] = CONFIG_SETTING.exec(line.slice(header.length)) ?? [];
    const setting = `${section}.${key?.toLowerCase()}`;
    if (key && !settings.has(setting)) settings.set(setting, value.trim().replace(/\\(.)|"/g, "$1"));
  }
  return settings;
}

function firstLine(path: string): string {
  return readFileSync(path, "utf8").split(/\r?\n/, 1)[0] as string;
}
