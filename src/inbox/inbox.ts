import type { Component, Focusable } from "@earendil-works/pi-tui";
import pLimit from "p-limit";
import { type ActionResult, reportError } from "../actions/execute.ts";
import { type DialogBox, openDialog } from "./dialogs.ts";
import { bindingsFor } from "./keys.ts";
import { Screen } from "./screen.ts";
import type { InboxState } from "./state.ts";
import type { Terminal } from "./terminal.ts";

/** The inbox as a terminal component. It takes key presses one at a time, so that fast typing acts on what came before. */
export class Inbox implements Component, Focusable {
  private readonly state: InboxState;
  private readonly terminal: Terminal;
  private readonly screen: Screen;
  private done: ((draft?: ActionResult) => void) | undefined;
  private dialogBox: DialogBox | undefined;
  private frame: { width: number; lines: string[] } | undefined;
  private keysWaiting = 0;
  private hasFocus = false;
  private readonly queue = pLimit(1);

  /** `done` is called once, when the person leaves, with the draft that they asked for. */
  constructor(state: InboxState, terminal: Terminal, done: (draft?: ActionResult) => void) {
    this.state = state;
    this.terminal = terminal;
    this.screen = new Screen(state, terminal);
    this.done = done;
    state.onScanNews = () => void this.showDetail();
  }

  render(width: number): string[] {
    // The terminal asks for a frame as soon as a key arrives, before we have acted on it.
    if (this.keysWaiting > 0 && this.frame?.width === width) return this.frame.lines;
    this.frame = { width, lines: this.screen.draw(width, this.dialogBox) };
    return this.frame.lines;
  }

  invalidate(): void {}

  get focused(): boolean {
    return this.hasFocus;
  }

  /** When one of Pi's dialogs takes the keys, it is behind the inbox. The inbox must go, or its keys would answer unseen. */
  set focused(hasFocus: boolean) {
    if (this.hasFocus && !hasFocus) queueMicrotask(() => this.close());
    this.hasFocus = hasFocus;
  }

  handleInput(data: string): void {
    this.keysWaiting++;
    void this.queue(async () => {
      if (!this.state.exit) await this.press(data).catch((error) => this.report(error));
      if (this.state.exit) this.close();
      if (--this.keysWaiting === 0) void this.showDetail();
    });
  }

  private async press(data: string): Promise<void> {
    const { state, terminal } = this;
    Object.assign(state, { notice: undefined, isTouched: true });
    if (this.dialogBox) {
      const answer = this.dialogBox.press(data);
      if (!answer) return;
      this.dialogBox = state.dialog = undefined;
      await answer();
    } else {
      const binding = bindingsFor(state).find(({ keys }) => keys.some((key) => terminal.kit.matchesKey(data, key)));
      await binding?.act(state);
    }
    this.dialogBox = state.dialog && openDialog(state.dialog, terminal);
  }

  /** Draws with the selected group in full. The scan may keep the store busy, so while it runs a frame goes first. */
  private async showDetail(): Promise<void> {
    const { listing, scan } = this.state;
    const needsDetail = listing.selected?.group !== undefined && !listing.detail;
    if (!needsDetail || scan.progress) this.redraw();
    if (!needsDetail || this.state.exit) return;
    await listing.loadDetail().catch((error) => this.report(error));
    this.redraw();
  }

  private redraw(): void {
    if (!this.state.exit) this.terminal.redraw();
  }

  private report(error: unknown): void {
    this.state.notice = { text: reportError(error).message.split("\n")[0] as string, isError: true };
  }

  private close(): void {
    const { done } = this;
    this.done = undefined;
    this.state.close();
    done?.(this.state.exit?.draft);
  }
}
