import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Sandbox } from "./sandbox.ts";

export interface RpcEvent {
  type: string;
  id?: string;
  method?: string;
  message?: string;
  notifyType?: string;
  isError?: boolean;
  result?: { content: { text: string }[] };
}

/** Real Pi in RPC mode. */
export class Rpc {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;

  constructor({ piArgs, cwd, env }: Sandbox) {
    this.child = spawn(process.execPath, [...piArgs, "--mode", "rpc"], { cwd, env });
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async next(isWanted: (event: RpcEvent) => boolean): Promise<RpcEvent> {
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      const event = JSON.parse(line.value);
      if (isWanted(event)) return event;
    }
    throw new Error("Pi ended before it sent the event.");
  }

  async ready(): Promise<void> {
    this.send({ type: "get_state" });
    await this.next(({ type }) => type === "response");
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    if (this.child.exitCode === null) await once(this.child, "close");
  }
}
