// Compiling the bundle takes longer than most calls do, so V8's compiled code is kept beside it for the next process.
// Node's own compile cache is missing from Node 20, and leaves out every function that is compiled on first use.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import type * as Core from "./core.ts";

export interface LoadedCore {
  core: typeof Core;
  isCached: boolean;
  /** Keeps all that has been compiled so far. */
  saveCache(): void;
}

/** `use` names the cache, since each use compiles other functions. */
export function loadCore(distDir: string, use: string): LoadedCore {
  const filename = `${distDir}/core.cjs`;
  const cachePath = `${distDir}/${use}-${process.version}-${process.arch}.cache`;
  const cachedData = ifAble(() => readFileSync(cachePath));
  const source = `(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} as typeof Core };
  script.runInThisContext()(module, createRequire(filename), filename);
  return {
    core: module.exports,
    isCached: script.cachedDataRejected === false,
    saveCache: () =>
      ifAble(() => {
        writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData(), { flush: true });
        renameSync(`${cachePath}.${process.pid}`, cachePath);
      }),
  };
}

/** The cache only saves time, and the folder may well be read-only. */
function ifAble<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
