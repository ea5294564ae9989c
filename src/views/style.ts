import type { CommandPrinter } from "../grammar/commands.ts";

export type Tone = "bold" | "dim" | "accent" | "success" | "warning" | "error";

/** What an interface's screen can do. */
export interface Display {
  width: number;
  /** A person is looking, not a program or a model. */
  isScreen?: boolean;
  paint(tone: Tone, text: string): string;
  /** Fits a whole view to the width. */
  wrap?(text: string): string;
}

/** All that a view knows of its reader. */
export interface Style extends Display {
  now: number;
  /** The reader is a model, so text is kept short to save tokens. */
  isForAgent?: boolean;
  command: CommandPrinter;
  /** For a command that only a person may run. */
  personCommand: CommandPrinter;
}

export const PLAIN: Display = { width: 140, paint: (_, text) => text };

const ANSI: Record<Tone, [open: number, close: number]> = {
  bold: [1, 22],
  dim: [2, 22],
  accent: [36, 39],
  success: [32, 39],
  warning: [33, 39],
  error: [31, 39],
};

/** `columns` is undefined when the output is not a terminal. */
export function displayOf(columns: number | undefined, env: NodeJS.ProcessEnv): Display {
  const screen = { width: columns || PLAIN.width, isScreen: columns !== undefined };
  const wantsColour = env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : columns !== undefined && env.TERM !== "dumb";
  if (env.NO_COLOR || !wantsColour) return { ...PLAIN, ...screen };
  return { ...screen, paint: (tone, text) => `\x1b[${ANSI[tone][0]}m${text}\x1b[${ANSI[tone][1]}m` };
}
