import { readFile, stat } from "node:fs/promises";
import { systemCode, VentError } from "../support/errors.ts";
import { breathe } from "../support/pace.ts";
import { eventFormat, readEventLog } from "./event-log.ts";
import { isVentMdLine, readVentMd } from "./vent-md.ts";

const MAX_MIB = 256;
const NEWLINE = 0x0a;

export interface PeerEntry {
  line: number;
  sourceId?: string;
  /** ISO 8601, UTC. */
  createdAt: string;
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
  const lines = await splitLines(await readBytes(path), path);
  for (const line of lines) {
    const format = eventFormat(line);
    if (format) return readEventLog(lines, format);
    if (isVentMdLine(line)) return readVentMd(lines);
    await breathe();
  }
  throw new VentError(
    "usage",
    `${path} has no entries that can be imported. Give a VENT.md with dated headings or bullets, ` +
      "or vent-mcp's vents.jsonl or a .papercuts.jsonl with one JSON object a line.",
  );
}

async function readBytes(path: string): Promise<Buffer> {
  const unreadable = (error: unknown): never => {
    if (systemCode(error) === "ENOENT") throw new VentError("not_found", `${path} does not exist. Check the path.`);
    throw new VentError("storage", `Cannot read ${path} (${systemCode(error)}). Check the path and its permissions.`);
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile()) throw new VentError("usage", `${path} is not a file. Give the path of the log itself.`);
  if (found.size > MAX_MIB * 2 ** 20) {
    throw new VentError("limit", `${path} is over ${MAX_MIB} MiB. Split it and import each part.`);
  }
  return readFile(path).catch(unreadable);
}

/** Decodes a line at a time, which keeps the event loop free and lets an error name the line. */
async function splitLines(bytes: Buffer, path: string): Promise<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    try {
      const text = decoder.decode(bytes.subarray(start, end));
      for (const line of text.replace(/\r?\n$/, "").split("\r")) lines.push(line);
    } catch {
      throw new VentError("usage", `${path}, line ${lines.length + 1}: the text is not UTF-8. Save the file as UTF-8.`);
    }
    start = end;
    await breathe();
  }
  return lines;
}
