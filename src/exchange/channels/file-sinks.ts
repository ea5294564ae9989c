import { constants, type FileHandle, lstat, mkdir, open, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { VentError } from "../../support/errors.ts";
import { appendLines, PRIVATE_FILE, PRIVATE_FOLDER } from "../../support/files.ts";
import { markdownText } from "../../support/markdown.ts";
import { MINUTE } from "../../support/time.ts";
import type { Destination, VentEvent } from "./deliver.ts";

const VENT_MD_HEADER = "# VENT\n\nFeedback log. Friction that coding agents met while working here.\n\n";

/** Adds an entry in pi-vent's format to the workspace's VENT.md. */
export async function appendVentMd(event: VentEvent, { workspace, trigger = "" }: Destination): Promise<void> {
  const path = join(workspace, "VENT.md");
  // Racing writers all put the same bytes at the same place, so the header needs no lock.
  await withFile(path, 0, undefined, async (file) => {
    if ((await file.stat()).size === 0) await file.write(VENT_MD_HEADER, 0);
  });
  const heading = [localMinute(new Date(event.timestamp)), markdownText(trigger)].filter(Boolean).join(" — ");
  await append(path, `## ${heading}\n\n${markdownText(event.message)}`);
}

/** Adds vent-mcp's event to the log in `logging.jsonl_dir`. False when the store is the only log. */
export async function appendEvent(event: VentEvent, { config, workspace, storeDir }: Destination): Promise<boolean> {
  if (config.jsonlDir === undefined) return false;
  const dir = resolve(workspace, config.jsonlDir);
  await mkdir(dir, { recursive: true, mode: PRIVATE_FOLDER });
  if ((await realpath(dir)) === (await realpath(storeDir).catch(() => undefined))) return false;
  const { id, timestamp, channel, message, project } = event;
  const line = JSON.stringify({ id, timestamp, channel, message, project });
  await append(join(dir, "vents.jsonl"), line, PRIVATE_FILE);
  return true;
}

/** Opens or creates a plain file. A link is refused, because a cloned repository could point it anywhere. */
async function withFile(
  path: string,
  flags: number,
  mode: number | undefined,
  use: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (found && !found.isFile()) {
    const fault = found.isSymbolicLink() ? "a symbolic link" : "not a file";
    throw new VentError("refused", `${path} is ${fault}; replace it with a plain file`);
  }
  const file = await open(path, flags | constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW, mode);
  await use(file).finally(() => file.close());
}

/** `YY-MM-DD HH:MM` in local time. */
function localMinute(time: Date): string {
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * MINUTE);
  return shifted.toISOString().slice(2, 16).replace("T", " ");
}

function append(path: string, entry: string, mode?: number): Promise<void> {
  return withFile(path, constants.O_APPEND, mode, ({ fd }) => appendLines(fd, [entry], String));
}
