import { fstatSync } from "node:fs";

const ERASE_LINE = "\r\x1b[2K";

/** Touching `process.stdout` loads the stream modules, so that is left until it may be a terminal. */
export function terminalAt(fd: 1 | 2): NodeJS.WriteStream | undefined {
  if (!fstatSync(fd).isCharacterDevice()) return undefined;
  const stream = fd === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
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
