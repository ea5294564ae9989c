import { createReadStream, existsSync, readdirSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { visible } from "../../membrane/text.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { mapYielding, yieldIfDue } from "../../support/event-loop.ts";
import { eventFormat, readEventLog } from "./event-log.ts";
import { isLearningsLine, readFrogEntry, readLearnings } from "./forms.ts";
import { isMarkdownLogLine, isNamedAsLog, readMarkdownLog } from "./markdown-log.ts";
import type { PeerFile } from "./peer-entry.ts";

const MAX_MIB = 256;
const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g;
const FROG_FILE = "friction.md";

/** Reads another tool's log. The first line that is recognised tells the format, whatever the file's name. */
export async function readPeerFile(path: string): Promise<PeerFile> {
  const lines = await linesOf(await readText(path));
  if (basename(path) === FROG_FILE && lines.find((line) => line.trim())?.trim() === "---") {
    return readFrogFiles([path], dirname(path));
  }
  for (const line of lines) {
    const format = eventFormat(line);
    if (format) return readEventLog(lines, format);
    if (isLearningsLine(line)) return readLearnings(await asText(lines));
    if (isMarkdownLogLine(line)) return readMarkdownLog(await asText(lines));
    await yieldIfDue();
  }
  const undated = isNamedAsLog(lines, basename(path)) ? await readMarkdownLog(await asText(lines)) : undefined;
  if (undated?.entries.length) return undated;
  throw new VentError(
    "usage",
    `${path} has no entries that can be imported. Give a Markdown log with dated headings or bullets, a list titled ` +
      '"# Papercuts", or a log with one JSON object a line.',
  );
}

/** The entries of a folder that frog keeps, each in a folder of its own. */
export function frogFilesIn(folder: string): string[] {
  return ["", ...readdirSync(folder).sort()].map((name) => join(folder, name, FROG_FILE)).filter(existsSync);
}

export async function readFrogFiles(paths: readonly string[], folder: string): Promise<PeerFile> {
  const file: PeerFile = { format: "frog", entries: [], ignored: 0, unreadable: [] };
  for (const path of paths) {
    const entry = await readFrogEntry(await asText(await linesOf(await readText(path))), basename(dirname(path)));
    if ("reason" in entry) file.unreadable.push({ ...entry, file: relative(folder, path) });
    else file.entries.push(entry);
  }
  return file;
}

export async function readText(path: string): Promise<string> {
  const unreadable = (error: unknown): never => {
    if (systemCode(error) === "ENOENT") throw new VentError("not_found", `${path} does not exist. Check the path.`);
    if (systemCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new VentError("usage", `${path} is not UTF-8. Save the file as UTF-8.`);
    }
    throw new VentError("storage", `Cannot read ${path} (${systemCode(error)}). Check the path and its permissions.`);
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile()) throw new VentError("usage", `${path} is not a file. Give the path of the log itself.`);
  if (found.size > MAX_MIB * 2 ** 20) {
    throw new VentError("limit", `${path} is over ${MAX_MIB} MiB. Split it and import each part.`);
  }
  const decoder = new TextDecoderStream("utf-8", { fatal: true });
  return text(Readable.toWeb(createReadStream(path)).pipeThrough(decoder)).catch(unreadable);
}

async function linesOf(content: string): Promise<string[]> {
  const lines: string[] = [];
  for (const [, line = ""] of content.matchAll(LINE)) {
    lines.push(line);
    await yieldIfDue();
  }
  return lines;
}

/** A line that was pasted from a terminal may start with a colour code, which would hide its marker. */
function asText(lines: readonly string[]): Promise<string[]> {
  return mapYielding(lines, (line) => visible(line).trimEnd());
}
