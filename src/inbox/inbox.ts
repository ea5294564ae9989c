import type { Component, Focusable } from "@earendil-works/pi-tui";
import pLimit from "p-limit";
import type { ActionResult } from "../actions/execute.ts";
import { reportError } from "../actions/execute.ts";
import type { Change } from "./changes.ts";
import type { Dialog, Dialogs } from "./dialogs.ts";
import { type Binding, bindingsFor } from "./keys.ts";
import type { Listing, Run } from "./listing.ts";
import type { Screen } from "./screen.ts";
import type { Terminal } from "./terminal.ts";

export interface Notice {
  text: string;
  isError?: boolean;
}

export interface InboxParts {
  run: Run;
  listing: Listing;
  screen: Screen;
  dialogs: Dialogs;
  terminal: Terminal;
  isKey(data: string, key: Binding["keys"][number]): boolean;
  done(draft?: ActionResult): void;
}

/** The inbox as a terminal component. It takes key presses one at a time, so that fast typing acts on what came before. */
export class Inbox implements Component, Focusable {
  readonly parts: InboxParts;
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  private readonly changes: Change[] = [];
  private frame: { width: number; lines: string[] } | undefined;
  private keysWaiting = 0;
  private isClosed = false;
  private hasFocus = false;
  private readonly queue = pLimit(1);

  constructor(parts: InboxParts) {
    this.parts = parts;
  }

  render(width: number): string[] {
    const { screen, listing, terminal } = this.parts;
    // The terminal asks for a frame as soon as a key arrives, before we have acted on it.
    if (this.keysWaiting > 0 && this.frame?.width === width) return this.frame.lines;
    const footer = { dialog: this.dialog, notice: this.notice, bindings: bindingsFor(listing) };
    this.frame = { width, lines: screen.draw(listing, footer, width, terminal.rows()) };
    return this.frame.lines;
  }

  invalidate(): void {}

  get focused(): boolean {
    return this.hasFocus;
  }

  /** When a dialog takes the keys, it is behind the inbox. The inbox must go, or its keys would answer unseen. */
  set focused(hasFocus: boolean) {
    if (this.hasFocus && !hasFocus) queueMicrotask(() => this.close());
    this.hasFocus = hasFocus;
  }

  close(draft?: ActionResult): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.parts.done(draft);
  }

  handleInput(data: string): void {
    this.keysWaiting++;
    void this.queue(async () => {
      await this.press(data).catch((error) => {
        this.notice = { text: reportError(error).message.split("\n")[0] as string, isError: true };
      });
      if (--this.keysWaiting === 0) this.parts.terminal.redraw();
    });
  }

  /** Makes a change, remembers how to undo it, and shows the result with `selectKey` selected. */
  async apply(making: Promise<Change>, selectKey?: string): Promise<void> {
    const change = await making;
    this.changes.push(change);
    this.notice = { text: `${change.done}. u undoes it.` };
    await this.parts.listing.reload(selectKey);
  }

  async undo(): Promise<void> {
    const change = this.changes.pop();
    await change?.undo();
    this.notice = { text: change ? `Undone: ${change.done}.` : "Nothing to undo." };
    await this.parts.listing.reload(change?.key);
  }

  private async press(data: string): Promise<void> {
    const { dialog, parts } = this;
    if (this.isClosed) return;
    this.notice = undefined;
    if (dialog) {
      const answer = dialog.press(data);
      if (!answer) return;
      this.dialog = undefined;
      return answer();
    }
    const binding = bindingsFor(parts.listing).find(({ keys }) => keys.some((key) => parts.isKey(data, key)));
    await binding?.act(this);
  }
}
