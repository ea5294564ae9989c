import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { systemCode, VentError } from "../../support/errors.ts";
import { yieldIfDue } from "../../support/event-loop.ts";
import { eventFormat, readEventLog } from "./event-log.ts";
import { isVentMdLine, readVentMd } from "./vent-md.ts";

const MAX_MIB = 256;
const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g;

export interface PeerEntry {
  line: number;
  sourceId?: string;
  /** ISO 8601, UTC. */
  createdAt: string;
  /** The date as the file shows it, whatever the time zone here. */
  writtenAt: string;
  /** Not yet redacted. */
  text: string;
  tags: string[];
  severity?: "low" | "medium" | "high" | "critical";
  channel?: string;
  agent?: string;
  cwd?: string;
  projectName?: string;
}

export interface PeerFile {
  format: "pi-vent" | "vent-mcp" | "papercuts";
  entries: PeerEntry[];
  /** Sound lines that are not vents. */
  ignored: number;
  /** A reason never quotes the line, which may hold a secret. */
  unreadable: { line: number; reason: string }[];
}

/** Reads another tool's log. The first line that is recognised tells the format, whatever the file's name. */
export async function readPeerFile(path: string): Promise<PeerFile> {
  const lines: string[] = [];
  for (const [, line = ""] of (await readText(path)).matchAll(LINE)) {
    lines.push(line);
    await yieldIfDue();
  }
  for (const line of lines) {
    const format = eventFormat(line);
    if (format) return readEventLog(lines, format);
    if (isVentMdLine(line)) return readVentMd(lines);
    await yieldIfDue();
  }
  throw new VentError(
    "usage",
    `${path} has no entries that can be imported. Give a VENT.md with dated headings or bullets, ` +
      "or vent-mcp's vents.jsonl or a .papercuts.jsonl with one JSON object a line.",
  );
}

async function readText(path: string): Promise<string> {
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
