import { run } from "./run.ts";

void run(process.argv.slice(2), process.env).then((exitCode) => {
  process.exitCode = exitCode;
});
