// Questions asked at the foot of the inbox.

import type { Component, SelectItem } from "@earendil-works/pi-tui";
import { visible } from "../membrane/text.ts";
import type { Palette, TerminalKit } from "./terminal.ts";

type Answer = () => Promise<void> | void;

export interface Dialog {
  title: string;
  body: Component;
  /** Returns what to do, once the dialog is answered or cancelled. */
  press(data: string): Answer | undefined;
}

const MENU_ROWS = 7;
const END_OF_LINE = "\x05";

export class Dialogs {
  private readonly tui: TerminalKit;
  private readonly palette: Palette;

  constructor(tui: TerminalKit, palette: Palette) {
    this.tui = tui;
    this.palette = palette;
  }

  prompt(title: string, initial: string, submit: (text: string) => ReturnType<Answer>): Dialog {
    const input = new this.tui.Input();
    input.focused = true;
    input.setValue(initial);
    input.handleInput(END_OF_LINE);
    // The input scrolls sideways, and nobody should confirm words that they cannot see.
    const whole = (width: number): string[] =>
      this.tui.visibleWidth(input.getValue()) > width - 3
        ? this.tui.wrapTextWithAnsi(visible(input.getValue()), width)
        : [];
    const body: Component = {
      render: (width) => [...whole(width), ...input.render(width)],
      handleInput: (data) => input.handleInput(data),
      invalidate: () => input.invalidate(),
    };
    return dialogOf(title, body, (answer) => {
      input.onSubmit = (text) => answer(() => submit(text.trim()));
      input.onEscape = () => answer(() => {});
    });
  }

  menu(title: string, items: SelectItem[], choose: (value: string) => ReturnType<Answer>): Dialog {
    const accent = (text: string): string => this.palette.paint("accent", text);
    const dim = (text: string): string => this.palette.paint("dim", text);
    const theme = { selectedPrefix: accent, selectedText: accent, description: dim, scrollInfo: dim, noMatch: dim };
    const list = new this.tui.SelectList(items, MENU_ROWS, theme);
    return dialogOf(title, list, (answer) => {
      list.onSelect = ({ value }) => answer(() => choose(value));
      list.onCancel = () => answer(() => {});
    });
  }
}

function dialogOf(title: string, body: Component, listen: (answer: (given: Answer) => void) => void): Dialog {
  let answer: Answer | undefined;
  listen((given) => {
    answer = given;
  });
  return {
    title,
    body,
    press(data) {
      body.handleInput?.(data);
      return answer;
    },
  };
}
