import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";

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

/** Whether a path is absolute on any system, since a stored path may come from another machine. */
export function isAbsoluteAnywhere(path: string): boolean {
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

/** The process's working folder. Once that is deleted the system no longer names it, but the shell's PWD still does. */
export function workingFolder(env: NodeJS.ProcessEnv): string {
  try {
    return process.cwd();
  } catch {
    return env.PWD && isAbsolute(env.PWD) ? env.PWD : homeOf(env);
  }
}
