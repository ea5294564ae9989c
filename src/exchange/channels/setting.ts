import { parse, TomlError } from "smol-toml";
import { VentError } from "../../support/errors.ts";
import { bisect } from "./bisect.ts";

type Path = (string | number)[];
type Source = { file: string; text: string };

const NAME = /^[a-z0-9_-]{1,64}$/;
/** Any other key may be a secret pasted on the wrong side of the `=`. */
const PRINTABLE_KEY = /^[\w-]{1,24}$/;

/** A place in a TOML file and the value there, if any. Its errors name the key and line, never the value. */
export class Setting {
  private readonly source: Source;
  private readonly path: Path;
  private readonly value: unknown;

  static root(file: string, bytes: Uint8Array): Setting {
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      return new Setting({ file, text }, [], parse(text));
    } catch (error) {
      // The parser's own message quotes the line, which may hold a webhook URL.
      const fault =
        error instanceof TomlError ? `Mend the TOML at line ${error.line}, column ${error.column}` : "Save it as UTF-8";
      throw new VentError("config", `${file}: failed to parse config file. ${fault}.`);
    }
  }

  private constructor(source: Source, path: Path, value: unknown) {
    this.source = source;
    this.path = path;
    this.value = value;
  }

  get given(): boolean {
    return this.value !== undefined;
  }

  get(key: string | number): Setting {
    return new Setting(this.source, [...this.path, key], child(this.value, key));
  }

  /** The keys of a table, which must all be `allowed`. An absent table has none. */
  keys(allowed?: readonly string[]): string[] {
    const table = this.value ?? {};
    if (typeof table !== "object" || Array.isArray(table) || table instanceof Date) this.fail("must be a table");
    const keys = Object.keys(table);
    const unknown = allowed && keys.find((key) => !allowed.includes(key));
    if (unknown !== undefined) this.get(unknown).fail(`is not a known key; use ${allowed?.join(", ")}`);
    return keys;
  }

  items(minimum = 1): Setting[] {
    const list = this.value ?? [];
    if (!Array.isArray(list)) this.fail("must be a list (a list of tables takes [[double brackets]])");
    if (list.length < minimum) this.fail("must list at least one item");
    return list.map((_, index) => this.get(index));
  }

  /** A trimmed string, which is blank only if `mayBeBlank`. */
  text(mayBeBlank = false): string {
    if (typeof this.value !== "string") this.fail(this.given ? "must be text in quotes" : "is missing; add it");
    return this.value.trim() || (mayBeBlank ? "" : this.fail("must not be blank"));
  }

  name(): string {
    return NAME.test(this.text()) ? this.text() : this.fail("must be 1 to 64 of a-z, 0-9, _ and -");
  }

  positiveInteger(): number {
    const number = Number.isInteger(this.value) ? Number(this.value) : 0;
    return number > 0 ? number : this.fail("must be a whole number above zero");
  }

  fail(problem: string): never {
    const key = this.path
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${PRINTABLE_KEY.test(step) ? step : "…"}`))
      .join("")
      .slice(1);
    throw new VentError(
      "config",
      `${this.source.file}, line ${lineOf(this.source.text, this.path)}: ${key} ${problem}.`,
    );
  }
}

function child(value: unknown, key: string | number): unknown {
  return typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

/**
 * The line of the statement that sets `path`, or of the table that lacks it. The parser keeps no positions,
 * so this looks for the shortest start of the file that already holds the key.
 */
function lineOf(text: string, path: Path): number {
  const lines = text.split("\n");
  const isSetBy = (line: number): boolean => {
    for (let end = line; end <= lines.length; end++) {
      try {
        return path.reduce<unknown>(child, parse(`${lines.slice(0, end).join("\n")}\n`)) !== undefined;
      } catch {
        // The cut fell inside a value of several lines, so take one more.
      }
    }
    return true;
  };
  return isSetBy(lines.length) ? bisect(1, lines.length, isSetBy) : lineOf(text, path.slice(0, -1));
}
