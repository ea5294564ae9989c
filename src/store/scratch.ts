// Folders for work that puts vents' text on disk. They lie in the cache, where `erase` reaches what a killed process left.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { HOUR } from "../support/time.ts";
import { cacheDirOf } from "./cache.ts";
import { makeOwnFolder, makeStoreDir, namesIn } from "./files.ts";

const PREFIX = "scratch-";

export async function withScratchFolder<T>(storeDir: string, work: (folder: string) => Promise<T>): Promise<T> {
  const cache = cacheDirOf(storeDir);
  const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  makeStoreDir(storeDir);
  makeOwnFolder(cache);
  const earlier = namesIn(cache).filter((name) => name.startsWith(PREFIX));
  for (const path of earlier.map((name) => join(cache, name))) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - HOUR) remove(path);
  }
  const folder = mkdtempSync(join(cache, PREFIX));
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}
