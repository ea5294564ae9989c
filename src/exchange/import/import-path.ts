// Finds the log that a path means, and hands it to the reader of its format.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../ledger/database.ts";
import { countOf, unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { importPeerFile } from "./from-peer.ts";
import { importStore, readStore } from "./from-store.ts";
import { closedAmong, type Imported, type Intake, openKeys } from "./imported.ts";
import { readExport } from "./json-export.ts";
import { ProjectFinder } from "./project-finder.ts";
import { frogFilesIn, readFrogFiles, readPeerFile, readText } from "./read-peer-file.ts";

const LOG_NAMES = [
  "vents.jsonl",
  "VENT.md",
  ".papercuts.jsonl",
  ".blotter.jsonl",
  "PAPERCUTS.md",
  "ERRORS.md",
  ".learnings/ERRORS.md",
  ".agents/friction-log",
];

interface Importer {
  db: Database;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface ImportedPath extends Imported {
  path: string;
  /** The folder's other logs, which were not read. */
  otherLogs: string[];
}

export async function importPath(given: string, project: string | undefined, caller: Importer): Promise<ImportedPath> {
  const { db } = caller;
  const [path, ...otherLogs] = logsAt(given);
  const { projects, wereOpen } = await db.read((ledger) => ({
    projects: new ProjectFinder(project, ledger, caller),
    wereOpen: openKeys(ledger),
  }));
  const { ids, ...intake } = await importLog(path, projects, caller);
  return db.read((ledger) => {
    const vents = ids.flatMap((id) => ledger.ventById(id) ?? []);
    return {
      path,
      otherLogs,
      imported: ids.length,
      ...intake,
      projects: unique(vents.map((vent) => vent.project)).filter(Boolean),
      closed: closedAmong(wereOpen, ledger),
      arrivedClosed: countOf(vents, ({ group }) => group?.isOpen === false),
    };
  });
}

function logsAt(path: string): [string, ...string[]] {
  if (!existsSync(path)) throw new VentError("not_found", `${path} does not exist. Check the path.`);
  if (!statSync(path).isDirectory()) return [realpathSync(path)];
  const [log, ...others] = LOG_NAMES.map((name) => join(path, name)).filter(existsSync);
  if (log || frogFilesIn(path).length > 0) return [realpathSync(log ?? path), ...others];
  throw new VentError("not_found", `${path} holds none of ${LOG_NAMES.join(", ")}. Name the file itself.`);
}

async function importLog(path: string, projects: ProjectFinder, { db, env }: Importer): Promise<Intake> {
  if (statSync(path).isDirectory()) {
    return importPeerFile(await readFrogFiles(frogFilesIn(path), path), path, projects, db);
  }
  const lines =
    (await readStore(path)) ??
    (await db.read(async (ledger) => readExport(await readText(path), projects, ledger, env)));
  return lines ? importStore(lines, projects.given, db) : importPeerFile(await readPeerFile(path), path, projects, db);
}
