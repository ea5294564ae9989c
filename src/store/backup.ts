// The file that holds an archive's vents: its name, its format, and the checks made before it is restored.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { AmendEvent } from "../model/events.ts";
import { readKey } from "../model/keys.ts";
import { type Fields, fieldsOf, type StoredVent } from "../model/vent-record.ts";
import { CLASSIFICATION } from "../model/vocabulary.ts";
import { listOf } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { sha256, sha256OfParts } from "../support/hash.ts";
import { isoTime, timeOf } from "../support/time.ts";
import { flushFolder, makeOwnFolder, namesIn, readOwn, statOwn } from "./files.ts";
import type { NumberedLine } from "./line-edits.ts";
import { eventFormat, idOfLine, parseLine, ventFormat } from "./line-formats.ts";

const BACKUP_SUFFIX = ".agent-vent-backup.json";
const ARTIFACT_TYPE = "agent_vent_retention_backup";
const amendmentFormat = eventFormat("vent_amendment");

export interface Archived {
  recurrenceKey: string;
  beforeHash: string;
  afterHash: string;
}

export interface Backup extends Archived {
  createdAt: string;
  ids: string[];
  lines: NumberedLine[];
  amendments: AmendEvent[];
  /** The original tool backs up the whole earlier file. */
  wholeFile?: Buffer;
}

export function restoreToken({ recurrenceKey, beforeHash, afterHash }: Archived): string {
  return `restore:${sha256([recurrenceKey, beforeHash, afterHash].join("\n")).slice(0, 16)}`;
}

export function newBackupPath(backupDir: string, key: string): string {
  const time = new Date().toISOString().replace(/[:.]/g, "-");
  const name = (key.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 60);
  return join(backupDir, `${time}-${name}-${randomUUID()}${BACKUP_SUFFIX}`);
}

/** A backup's path without its group's key: `<time>-<key>-<uuid>.…` becomes `<time>-<uuid>.…`. */
export function withoutKeyInName(path: string): string {
  return path.replace(/(?<=T[\d-]{12}Z-)[^\\/]*-(?=[\da-f-]{36}\.[^\\/]+$)/, "");
}

/** Where a receipt's backup is now. Only its name is used, so a store can move to another machine. */
export function backupPathIn(backupDir: string, recordedPath: string): string {
  return join(backupDir, recordedPath.split(/[\\/]/).at(-1) as string);
}

export async function writeBackup(path: string, backup: Backup): Promise<void> {
  makeOwnFolder(dirname(path));
  await writeAtomically(path, await backupText(backup), PRIVATE_FILE);
  flushFolder(dirname(path));
}

export async function backupText({ ids, lines, amendments, ...archived }: Backup): Promise<string> {
  const head = {
    schemaVersion: 1,
    artifactType: ARTIFACT_TYPE,
    ...archived,
    restoreConfirmationToken: restoreToken(archived),
    archivedRecordCount: ids.length,
    archivedRecordIds: ids,
    classification: CLASSIFICATION,
    amendments,
    linesHash: await hashOfLines(lines),
  };
  const stored: string[] = [];
  await forEachYielding(lines, ({ line, bytes }) => {
    stored.push(
      JSON.stringify(isUtf8(bytes) ? { line, text: `${bytes}` } : { line, base64: bytes.toString("base64") }),
    );
  });
  // Each stored line gets one line of the file, which `JSON.stringify` cannot be told to do.
  const headText = JSON.stringify(head, null, 2).slice(0, -"\n}".length);
  return `${headText},\n  "lines": [\n    ${stored.join(",\n    ")}\n  ]\n}\n`;
}

/** Takes an absolute path or a bare file name, and refuses whatever is not directly inside the backup folder. */
export function locateBackup(backupDir: string, given: string): string {
  const path = resolve(backupDir, given);
  const folder = dirname(path);
  const isInside =
    statOwn(backupDir, "folder") && existsSync(folder) && realpathSync(folder) === realpathSync(backupDir);
  if (isInside && statOwn(path, "file")) return join(backupDir, basename(path));
  throw new VentError("not_found", `${given} is not a backup inside ${backupDir}. "retention history" lists them.`);
}

export async function readBackup(path: string): Promise<Backup> {
  const damaged = (why: string): VentError =>
    new VentError("refused", `${path} cannot be restored: ${why}. Put back an undamaged copy of it.`);
  const text = new TextDecoder().decode(await readOwn(path));
  let fields: Fields;
  try {
    fields = fieldsOf(JSON.parse(text));
  } catch {
    throw damaged("it is not JSON");
  }
  const { beforeHash, afterHash, ventsJsonl } = fields;
  const recurrenceKey = readKey(fields.recurrenceKey);
  if (fields.artifactType !== ARTIFACT_TYPE || !recurrenceKey) throw damaged("it is not an agent-vent backup");
  if (typeof beforeHash !== "string" || typeof afterHash !== "string") throw damaged("its hashes are missing");

  const wholeFile = typeof ventsJsonl === "string" ? Buffer.from(ventsJsonl) : undefined;
  const ids = listOf(fields.archivedRecordIds).map(String);
  const lines = wholeFile ? linesWithIds(`${ventsJsonl}`, ids) : storedLines(fields.lines);
  const isIntact = wholeFile ? sha256(wholeFile) === beforeHash : (await hashOfLines(lines)) === fields.linesHash;
  if (!isIntact) throw damaged("its vents do not match their hash");
  const amendments = listOf(fields.amendments)
    .map((event) => amendmentFormat({ id: "", ...fieldsOf(event) }))
    .filter((event) => typeof event === "object");
  const createdAt = isoTime(timeOf(fields.createdAt));
  return { createdAt, recurrenceKey, beforeHash, afterHash, ids, lines, amendments, wholeFile };
}

/** Undefined for a damaged backup, which is for `doctor` to report. */
export function readBackupIfSound(path: string): Promise<Backup | undefined> {
  return readBackup(path).catch((error) => {
    if (error instanceof VentError) return undefined;
    throw error;
  });
}

/** Every vent in a backup, under the id that it had in the store. The original tool's backups hold the whole file. */
export async function ventsInBackup({ ids, lines, wholeFile }: Backup): Promise<StoredVent[]> {
  const archived = new Set(ids);
  const vents: StoredVent[] = [];
  await forEachYielding(wholeFile ? numberedLines(`${wholeFile}`) : lines, (line) => {
    const vent = ventOn(line);
    if (!vent) return;
    const lineId = idOfLine(`${line.bytes}`);
    vents.push(archived.has(lineId) ? { ...vent, id: lineId } : vent);
  });
  return vents;
}

export function ventOn({ bytes }: NumberedLine): StoredVent | undefined {
  const vent = parseLine(`${bytes}`, ventFormat);
  return typeof vent === "object" ? vent : undefined;
}

export function backupFiles(backupDir: string): string[] {
  return namesIn(backupDir).flatMap((name) => (name.endsWith(BACKUP_SUFFIX) ? join(backupDir, name) : []));
}

function hashOfLines(lines: readonly NumberedLine[]): Promise<string> {
  return sha256OfParts(lines.map(({ bytes }) => bytes));
}

function storedLines(value: unknown): NumberedLine[] {
  return listOf(value)
    .map(fieldsOf)
    .map(({ line, text, base64 }) => ({
      line: Number(line),
      bytes: typeof text === "string" ? Buffer.from(text) : Buffer.from(String(base64), "base64"),
    }));
}

function linesWithIds(file: string, ids: unknown[]): NumberedLine[] {
  const wanted = new Set(ids);
  return numberedLines(file).filter((line) => wanted.has(ventOn(line)?.id));
}

function numberedLines(file: string): NumberedLine[] {
  return file.split(/(?<=\n)/).map((text, index) => ({ line: index + 1, bytes: Buffer.from(text) }));
}
