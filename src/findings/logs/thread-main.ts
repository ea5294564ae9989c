// What a scan's second thread runs: it summarises the logs that it is sent, one after another.
import { on } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import { keepingEnvironment } from "../../membrane/secrets/environment.ts";
import { chunkBuffer } from "./log-bytes.ts";
import { summarise } from "./summarise.ts";

const port = parentPort as MessagePort;
const reading = { buffer: chunkBuffer(), pause: async (): Promise<void> => {} };

void keepingEnvironment(async () => {
  for await (const [{ file, earlier }] of on(port, "message"))
    port.postMessage(await summarise(file, earlier, reading));
});
