import type { Component, Focusable } from "@earendil-works/pi-tui";
import pLimit from "p-limit";
import type { ActionResult } from "../actions/execute.ts";
import { type DialogBox, openDialog } from "./dialogs.ts";
import { bindingsFor } from "./keys.ts";
import { Screen } from "./screen.ts";
import type { InboxState } from "./state.ts";
import type { Terminal } from "./terminal.ts";

/** The inbox as a terminal component. Keys are queued, so that each sees the result of the one before it. */
export class Inbox implements Component, Focusable {
  private readonly state: InboxState;
  private readonly terminal: Terminal;
  private readonly screen: Screen;
  private done: ((draft?: ActionResult) => void) | undefined;
  private dialogBox: DialogBox | undefined;
  private frame: { width: number; lines: string[] } | undefined;
  private stepsWaiting = 0;
  private hasFocus = false;
  private readonly queue = pLimit(1);

  /** `done` is called once, when the person leaves, with the draft that they asked for. */
  constructor(state: InboxState, terminal: Terminal, done: (draft?: ActionResult) => void) {
    this.state = state;
    this.terminal = terminal;
    this.screen = new Screen(state, terminal);
    this.done = done;
    state.enqueue = (step) => this.enqueue(step);
    state.startScan();
  }

  render(width: number): string[] {
    // The terminal asks for a frame as soon as a key arrives, before we have acted on it.
    if (this.stepsWaiting > 0 && this.frame?.width === width) return this.frame.lines;
    this.frame = { width, lines: this.screen.draw(width, this.dialogBox) };
    return this.frame.lines;
  }

  invalidate(): void {}

  get focused(): boolean {
    return this.hasFocus;
  }

  /** A dialog of Pi's opens behind the inbox and takes the focus. The inbox closes, so that nobody answers it unseen. */
  set focused(hasFocus: boolean) {
    if (this.hasFocus && !hasFocus) queueMicrotask(() => this.close());
    this.hasFocus = hasFocus;
  }

  handleInput(data: string): void {
    this.enqueue(() => this.press(data));
  }

  /** Runs `step` after those before it, and draws once no other waits. */
  private enqueue(step: () => unknown): void {
    const { state } = this;
    this.stepsWaiting++;
    void this.queue(async () => {
      try {
        if (!state.exit) await step();
      } catch (error) {
        state.fail(error);
      }
      if (state.exit) this.close();
      if (--this.stepsWaiting === 0) void this.draw();
    });
  }

  private async press(data: string): Promise<void> {
    const { state, terminal } = this;
    state.notice = undefined;
    state.hasHadKey = true;
    if (this.dialogBox) {
      const answer = this.dialogBox.press(data);
      if (!answer) return;
      // If the answer is refused, this throws and the dialog stays open with what was typed.
      await answer();
      state.dialog = undefined;
    } else {
      const binding = bindingsFor(state).find(({ keys }) => keys.some((key) => terminal.kit.matchesKey(data, key)));
      await binding?.act(state);
    }
    this.dialogBox = state.dialog && openDialog(state.dialog, terminal);
  }

  /** Loads the selected group's detail and draws. If a scan or a comparison may delay that, it draws beforehand too. */
  private async draw(): Promise<void> {
    const { state, terminal } = this;
    const { listing } = state;
    if (state.exit) return;
    const needsDetail = listing.selected?.group !== undefined && !listing.detail;
    if (!needsDetail || state.scan.progress || state.view === "questions") terminal.redraw();
    if (!needsDetail) return;
    await listing.loadDetail().catch((error) => state.fail(error));
    if (!state.exit) terminal.redraw();
  }

  private close(): void {
    const { done } = this;
    this.done = undefined;
    this.state.close();
    done?.(this.state.exit?.draft);
  }
}
