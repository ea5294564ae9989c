// jsonc-parser's own `modify` lays out the neighbouring lines anew. These edits touch only what they add or remove, so
// that removing an entry gives back the very bytes that were there before it.
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { leftAlone } from "./client.ts";

export type JsonPath = readonly (string | number)[];

/** A comma at the start of a text, after any spaces and comments, which are captured. */
const LEADING_COMMA = /^((?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*),/;

/** A settings file in JSON, perhaps with comments. */
export class JsonText {
  text: string;
  private readonly indent: string;
  private readonly newline: string;

  constructor(text: string | undefined) {
    this.text = text?.trim() ? text : "{}\n";
    this.indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    this.newline = this.text.includes("\r\n") ? "\r\n" : "\n";
    const errors: ParseError[] = [];
    parseTree(this.text, errors, { allowTrailingComma: true });
    // The text is not quoted, since it often holds other servers' keys.
    const [error] = errors;
    if (error) throw leftAlone(`is not valid JSON (line ${this.text.slice(0, error.offset).split("\n").length})`);
  }

  get(path: JsonPath): unknown {
    const node = this.nodeAt(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** An index that is not in its list appends to it. Missing objects and lists are made. */
  set(path: JsonPath, value: unknown): void {
    const node = this.nodeAt(path);
    const key = path.at(-1) as string | number;
    const parent = this.nodeAt(path.slice(0, -1));
    if (node) this.replace(node.offset, endOf(node), this.format(value, this.marginAt(node.offset)));
    else if (parent) this.append(parent, path, value);
    else this.set(path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
  }

  private append(parent: Node, path: JsonPath, value: unknown): void {
    const key = path.at(-1);
    const isItem = typeof key === "number";
    if (parent.type !== (isItem ? "array" : "object")) {
      throw leftAlone(`needs ${isItem ? "a list" : "an object"} at ${path.slice(0, -1).join(".") || "its top"}`);
    }
    const outer = this.marginAt(parent.offset);
    const inner = outer + this.indent;
    const label = isItem ? "" : `${JSON.stringify(key)}: `;
    const entry = this.newline + inner + label + this.format(value, inner);
    const last = parent.children?.at(-1);
    const at = last ? endOf(last) : parent.offset + 1;
    this.replace(at, at, last ? `,${entry}` : `${entry}${this.newline}${outer}`);
  }

  remove(path: JsonPath): void {
    const value = this.nodeAt(path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    const siblings = node?.parent?.children;
    if (!node?.parent || !siblings) return;
    const previous = siblings[siblings.indexOf(node) - 1];
    const start = previous ? endOf(previous) : node.parent.offset + 1;
    let before = this.text.slice(start, node.offset).trimEnd();
    let after = this.text.slice(endOf(node));
    // One comma goes with the entry, and the comments around it stay.
    if (previous) before = before.replace(LEADING_COMMA, "$1");
    else after = after.replace(LEADING_COMMA, "$1");

    const lineBreak = this.newline + this.marginAt(node.parent.offset);
    if (before.includes("//")) {
      // A line comment must not swallow what follows it.
      if (!/^\r?\n/.test(after)) after = lineBreak + after;
    } else if (siblings.length === 1 && after.startsWith(lineBreak)) {
      // `append` put this before the closing bracket of an empty object or list.
      after = after.slice(lineBreak.length);
    }
    this.text = this.text.slice(0, start) + before + after;
  }

  private nodeAt(path: JsonPath): Node | undefined {
    return findNodeAtLocation(parseTree(this.text, [], { allowTrailingComma: true }) as Node, [...path]);
  }

  private marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  }

  private format(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", this.newline + margin);
  }

  private replace(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
