// Takes lines out of a file's bytes and puts them back, leaving every other byte alone.
import { paced } from "../support/pace.ts";
import { NEWLINE } from "./lines.ts";

const LINE_BREAK = Buffer.of(NEWLINE);

export interface NumberedLine {
  /** Counted from 1, in the file that holds the line. */
  line: number;
  bytes: Buffer;
}

/** `numbers` ascend. */
export async function takeLines(file: Buffer, numbers: number[]): Promise<{ rest: Buffer[]; taken: NumberedLine[] }> {
  const cursor = new LineCursor(file);
  const rest: Buffer[] = [];
  const taken: NumberedLine[] = [];
  await paced(numbers, (line, index) => {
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
  await paced(lines, ({ line, bytes }, index) => {
    add(cursor.next(line - (lines[index - 1]?.line ?? 0) - 1));
    add(bytes);
  });
  add(cursor.remainder());
  return parts;
}

class LineCursor {
  private readonly file: Buffer;
  private offset = 0;

  constructor(file: Buffer) {
    this.file = file;
  }

  next(lineCount: number): Buffer {
    const start = this.offset;
    for (let passed = 0; passed < lineCount && this.offset < this.file.length; passed++) {
      this.offset = this.file.indexOf(NEWLINE, this.offset) + 1 || this.file.length;
    }
    return this.file.subarray(start, this.offset);
  }

  remainder(): Buffer {
    return this.file.subarray(this.offset);
  }
}
