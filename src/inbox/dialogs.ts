// Questions asked at the foot of the inbox.
import type { Component, SelectItem } from "@earendil-works/pi-tui";
import { visible } from "../membrane/text.ts";
import { wrapLine } from "../views/layout.ts";
import type { Terminal } from "./terminal.ts";

type Answer = () => Promise<void> | void;

export type Dialog =
  | { title: string; initial: string; submit(text: string): ReturnType<Answer> }
  | { title: string; items: SelectItem[]; submit(value: string): ReturnType<Answer> };

/** A dialog on screen. */
export interface DialogBox {
  dialog: Dialog;
  render: Component["render"];
  /** Returns what to do, once the dialog is answered or cancelled. */
  press(data: string): Answer | undefined;
}

const MENU_ROWS = 7;
/** Ctrl+E, which moves the cursor to the end of the line. */
const END_OF_LINE = "\x05";

export function openDialog(dialog: Dialog, terminal: Terminal): DialogBox {
  let answer: Answer | undefined;
  const finish = (value?: string): void => {
    answer = () => (value === undefined ? undefined : dialog.submit(value));
  };
  const body = "items" in dialog ? menu(dialog.items, finish, terminal) : prompt(dialog.initial, finish, terminal);
  return {
    dialog,
    render: (width) => body.render(width),
    press(data) {
      answer = undefined;
      body.handleInput?.(data);
      return answer;
    },
  };
}

function prompt(initial: string, finish: (text?: string) => void, { kit }: Terminal): Component {
  const input = new kit.Input();
  input.focused = true;
  input.setValue(initial);
  input.handleInput(END_OF_LINE);
  input.onSubmit = (text) => finish(text.trim());
  input.onEscape = () => finish();
  // The input scrolls sideways, and nobody should confirm words that they cannot see.
  const whole = (width: number): string[] =>
    kit.visibleWidth(input.getValue()) > width - 3 ? wrapLine(visible(input.getValue()), width) : [];
  return {
    render: (width) => [...whole(width), ...input.render(width)],
    handleInput: (data) => input.handleInput(data),
    invalidate: () => input.invalidate(),
  };
}

function menu(items: SelectItem[], finish: (value?: string) => void, { kit, palette }: Terminal): Component {
  const accent = (text: string): string => palette.paint("accent", text);
  const dim = (text: string): string => palette.paint("dim", text);
  const theme = { selectedPrefix: accent, selectedText: accent, description: dim, scrollInfo: dim, noMatch: dim };
  const list = new kit.SelectList(items, MENU_ROWS, theme);
  list.onSelect = ({ value }) => finish(value);
  list.onCancel = () => finish();
  return list;
}
