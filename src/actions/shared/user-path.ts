import { resolve } from "node:path";
import { homeOf } from "../../store/paths.ts";
import type { Caller } from "../action.ts";

/** No shell expands `~` in a slash command, or after `out=`. */
export function userPath(given: string, { cwd, env }: Caller): string {
  return resolve(
    cwd,
    given.replace(/^~(?=[\\/]|$)/, () => homeOf(env)),
  );
}
