// A second extension that watches ours from inside Pi.
import { appendFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const CURSOR_MOVE_LENGTH = 100;

export default function probe(pi: ExtensionAPI): void {
  let started = 0;
  let lastTick = 0;
  let held = 0;
  let ticker: NodeJS.Timeout | undefined;
  const tick = (): void => {
    held = Math.max(held, performance.now() - lastTick);
    lastTick = performance.now();
  };
  pi.on("tool_execution_start", () => {
    held = 0;
    ticker = setInterval(tick, 2);
    started = lastTick = performance.now();
  });
  pi.on("tool_execution_end", (_, ctx) => {
    tick();
    clearInterval(ticker);
    ctx.ui.notify(JSON.stringify({ ms: performance.now() - started, held }));
  });

  // In the TUI: the time from each key press to the last redraw that followed it.
  const keyLog = process.env.PROBE_KEY_LOG;
  if (!keyLog) return;
  let pressed = 0;
  let drawn = 0;
  process.stdin.prependListener("data", () => {
    if (drawn > pressed) appendFileSync(keyLog, `${drawn - pressed}\n`);
    pressed = performance.now();
  });
  const write = process.stdout.write;
  process.stdout.write = function (this: NodeJS.WriteStream, ...args: Parameters<typeof write>) {
    if (String(args[0]).length > CURSOR_MOVE_LENGTH) drawn = performance.now();
    return write.apply(this, args);
  } as typeof write;
}
