import { homedir } from "node:os";
import { resolve } from "node:path";

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** No shell expands `~` in a slash command, a setting or a quoted variable. */
export function expandHome(path: string, env: NodeJS.ProcessEnv): string {
  return path.replace(/^~(?=[\\/]|$)/, () => homeOf(env));
}

/** The absolute form of a path that a caller typed. */
export function userPath(given: string, { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv }): string {
  return resolve(cwd, expandHome(given, env));
}
