// A grant is an empty file named by its token's hash and expiry. Using it deletes it, which only one process can do.
import { randomBytes } from "node:crypto";
import { rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../support/errors.ts";
import { PRIVATE_FILE } from "../support/files.ts";
import { sha256 } from "../support/hash.ts";
import { MINUTE } from "../support/time.ts";
import { makeOwnFolder, makeStoreDir, namesIn, statOwn } from "./files.ts";

const GRANT_LIFE_MS = 10 * MINUTE;
const GRANT_NAME = /^[\da-f]{64}\.\d+$/;

export function issueGrant(storeDir: string): { token: string; expiresAt: number } {
  const folder = join(storeDir, "grants");
  makeStoreDir(storeDir);
  makeOwnFolder(folder);
  const expired = namesIn(folder).filter((name) => GRANT_NAME.test(name) && !isLive(name));
  for (const name of expired) rmSync(join(folder, name), { force: true });
  const token = randomBytes(24).toString("hex");
  const expiresAt = Date.now() + GRANT_LIFE_MS;
  writeFileSync(join(folder, `${sha256(token)}.${expiresAt}`), "", { mode: PRIVATE_FILE, flag: "wx" });
  return { token, expiresAt };
}

export function redeemGrant(storeDir: string, token: string): boolean {
  const folder = join(storeDir, "grants");
  const name = statOwn(folder, "folder") && namesIn(folder).find((each) => each.startsWith(`${sha256(token.trim())}.`));
  if (!name) return false;
  try {
    unlinkSync(join(folder, name));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return false;
    throw error;
  }
  return isLive(name);
}

function isLive(name: string): boolean {
  return Number(name.split(".")[1]) > Date.now();
}
