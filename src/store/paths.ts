import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface StorePaths {
  storeDir: string;
  storePath: string;
  reviewPath: string;
  curationPath: string;
  retentionPath: string;
  amendPath: string;
  backupDir: string;
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

export function storeDirOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.PI_AGENT_VENT_DIR || join(homeOf(env), ".pi", "agent", "agent-vent"));
}

export function storePaths(storeDir: string): StorePaths {
  return {
    storeDir,
    storePath: join(storeDir, "vents.jsonl"),
    reviewPath: join(storeDir, "review-events.jsonl"),
    curationPath: join(storeDir, "curation-events.jsonl"),
    retentionPath: join(storeDir, "retention-events.jsonl"),
    amendPath: join(storeDir, "amend-events.jsonl"),
    backupDir: join(storeDir, "backups"),
  };
}
