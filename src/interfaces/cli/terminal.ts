// What the command line knows of its terminal.
import { fstatSync } from "node:fs";
import { type Display, displayOf } from "../../views/style.ts";

const ERASE_LINE = "\r\x1b[2K";

export async function stdoutDisplay(env: NodeJS.ProcessEnv): Promise<Display> {
  const display = displayOf(terminalAt(1)?.columns, env);
  return display.isScreen ? (await import("../../views/layout.ts")).wrapping(display) : display;
}

/** Whether a program can take the whole screen, and read keys. */
export function isInteractive(env: NodeJS.ProcessEnv): boolean {
  return terminalAt(1) !== undefined && process.stdin.isTTY && env.TERM !== "dumb";
}

/** One line of progress on stderr, shown only on a terminal. */
export function statusLine(): { show(status: string): void; clear(): void } {
  let shown = "";
  const show = (status: string): void => {
    if (status !== shown) terminalAt(2)?.write(ERASE_LINE + status);
    shown = status;
  };
  return { show, clear: () => show("") };
}

/** Touching `process.stdout` loads the stream modules, so that is left until it may be a terminal. */
function terminalAt(fd: 1 | 2): NodeJS.WriteStream | undefined {
  if (!fstatSync(fd).isCharacterDevice()) return undefined;
  const stream = fd === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}
