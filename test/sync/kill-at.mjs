// Loaded before the CLI. It kills the process at the KILL_AT-th time that it starts a program or flushes a file.
import childProcess from "node:child_process";
import fs from "node:fs";

let left = Number(process.env.KILL_AT);

for (const [module, name] of [
  [childProcess, "spawn"],
  [fs, "fdatasync"],
]) {
  const original = module[name];
  module[name] = (...args) => {
    if (--left === 0) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}
