// Compiling a bundle takes longer than most calls do, so V8's compiled code is kept beside it for the next process.
// Node's own compile cache is missing from Node 20, and leaves out every function that is compiled on first use.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { ignoringErrors } from "../../support/errors.ts";
import type * as Hooks from "../hook/hooks.ts";
import type * as Core from "./core.ts";

const HASH_BYTES = 20;

/** A hook process needs a third of the code, and so has a bundle of its own. */
interface Bundles {
  core: typeof Core;
  hooks: typeof Hooks;
}

export interface LoadedBundle<Name extends keyof Bundles> {
  exports: Bundles[Name];
  isCached: boolean;
  /** Keeps all that has been compiled so far. */
  saveCache(): void;
}

/** `use` names the cache, since each use compiles other functions. */
export function loadBundle<Name extends keyof Bundles>(distDir: string, name: Name, use: string): LoadedBundle<Name> {
  const filename = `${distDir}/${name}.cjs`;
  const cachePath = `${distDir}/${use}-${process.version}-${process.arch}.cache`;
  const bundle = readFileSync(filename);
  // V8 checks only the source's length, and crashes on damaged data, so a cache starts with a hash of both.
  const hashOf = (compiled: Buffer): Buffer => createHash("sha1").update(bundle).update(compiled).digest();
  const saved = ignoringErrors(() => readFileSync(cachePath));
  const compiled = saved?.subarray(HASH_BYTES);
  const cachedData = compiled && saved?.subarray(0, HASH_BYTES).equals(hashOf(compiled)) ? compiled : undefined;
  const script = new Script(`(function (module, require, __filename) {${bundle}\n})`, { filename, cachedData });
  const module = { exports: {} as Bundles[Name] };
  script.runInThisContext()(module, createRequire(filename), filename);
  return {
    exports: module.exports,
    isCached: script.cachedDataRejected === false,
    // The cache only saves time, and the folder may well be read-only.
    saveCache: () =>
      ignoringErrors(() => {
        const fresh = script.createCachedData();
        writeFileSync(cachePath, Buffer.concat([hashOf(fresh), fresh]));
      }),
  };
}
