// Compiling the bundle takes longer than most calls do, so V8's compiled code is kept beside it for the next process.
// Node's own compile cache is missing from Node 20, and leaves out every function that is compiled on first use.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import type * as Core from "./core.ts";

const SEAL_BYTES = 20;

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
  const bundle = readFileSync(filename);
  // V8 checks only the source's length, and crashes on damaged data, so a cache starts with a hash of both.
  const sealOf = (compiled: Buffer): Buffer => createHash("sha1").update(bundle).update(compiled).digest();
  const saved = ignoringErrors(() => readFileSync(cachePath));
  const compiled = saved?.subarray(SEAL_BYTES);
  const cachedData = compiled && saved?.subarray(0, SEAL_BYTES).equals(sealOf(compiled)) ? compiled : undefined;
  const script = new Script(`(function (module, require, __filename) {${bundle}\n})`, { filename, cachedData });
  const module = { exports: {} as typeof Core };
  script.runInThisContext()(module, createRequire(filename), filename);
  return {
    core: module.exports,
    isCached: script.cachedDataRejected === false,
    saveCache: () =>
      ignoringErrors(() => {
        const fresh = script.createCachedData();
        writeFileSync(cachePath, Buffer.concat([sealOf(fresh), fresh]));
      }),
  };
}

/** The cache only saves time, and the folder may well be read-only. */
function ignoringErrors<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
