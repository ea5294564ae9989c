// Takes lines out of a file's bytes, puts them back or changes them, and leaves every other byte alone.
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import { NEWLINE } from "../support/lines.ts";

export interface NumberedLine {
  /** Counted from 1, in the file that holds the line. */
  line: number;
  bytes: Buffer;
}

/** Is given a line without its line end, and returns it, another, or undefined to remove it. */
export type LineEdit = (line: string) => string | undefined;

const LINE_BREAK = Buffer.of(NEWLINE);

/** `numbers` ascend. */
export async function takeLines(file: Buffer, numbers: number[]): Promise<{ rest: Buffer[]; taken: NumberedLine[] }> {
  const cursor = new LineCursor(file);
  const rest: Buffer[] = [];
  const taken: NumberedLine[] = [];
  await forEachYielding(numbers, (line, index) => {
    rest.push(cursor.next(line - (numbers[index - 1] ?? 0) - 1));
    taken.push({ line, bytes: cursor.next(1) });
  });
  return { rest: [...rest, cursor.remainder()].filter((part) => part.length > 0), taken };
}

/** Puts each line back under its old number, or at the end of a file that has become shorter than that. */
export async function putLines(file: Buffer, lines: readonly NumberedLine[]): Promise<Buffer[]> {
  const cursor = new LineCursor(file);
  const parts: Buffer[] = [];
  const add = (part: Buffer): void => {
    if (part.length === 0) return;
    if ((parts.at(-1)?.at(-1) ?? NEWLINE) !== NEWLINE) parts.push(LINE_BREAK);
    parts.push(part);
  };
  await forEachYielding(lines, ({ line, bytes }, index) => {
    add(cursor.next(line - (lines[index - 1]?.line ?? 0) - 1));
    add(bytes);
  });
  add(cursor.remainder());
  return parts;
}

/** The file's new parts, or undefined when no line changes. */
export async function editLines(file: Buffer, edit: LineEdit): Promise<Buffer[] | undefined> {
  const cursor = new LineCursor(file);
  const parts: Buffer[] = [];
  let copied = 0;
  for (let line = cursor.next(1); line.length > 0; line = cursor.next(1)) {
    const edited = editLine(line, edit);
    if (edited !== line) {
      parts.push(file.subarray(copied, cursor.offset - line.length), ...(edited ? [edited] : []));
      copied = cursor.offset;
    }
    await yieldIfDue();
  }
  return copied === 0 ? undefined : [...parts, file.subarray(copied)].filter((part) => part.length > 0);
}

/** `bytes` itself when the line stays as it is. */
export function editLine(bytes: Buffer, edit: LineEdit): Buffer | undefined {
  const line = `${bytes}`.trim();
  const edited = edit(line);
  if (edited === undefined) return undefined;
  return edited === line ? bytes : Buffer.from(`${edited}\n`);
}

class LineCursor {
  offset = 0;
  private readonly file: Buffer;

  constructor(file: Buffer) {
    this.file = file;
  }

  next(lineCount: number): Buffer {
    const start = this.offset;
    for (let passed = 0; passed < lineCount && this.offset < this.file.length; passed++) {
      const lineEnd = this.file.indexOf(NEWLINE, this.offset);
      this.offset = lineEnd < 0 ? this.file.length : lineEnd + 1;
    }
    return this.file.subarray(start, this.offset);
  }

  remainder(): Buffer {
    return this.file.subarray(this.offset);
  }
}
