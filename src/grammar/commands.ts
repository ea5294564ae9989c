// Prints commands for the reader to run next, spelled and quoted for the interface that they are using.

export type Interface = "tool" | "slash" | "cli" | "mcp";

/** Prints a command that can be pasted as it is. `<angle brackets>` mark a word for the reader to fill in. */
export type CommandPrinter = (...words: string[]) => string;

const PLAIN_IN_SHELL = /^[\w@%+:,./=-]+$/;
const PLACEHOLDER = /^(?:\w+=)?<[a-z…]+>$/;
const OPTION_NAME = /^[a-zA-Z]+=/;

export function commandPrinter(via: Interface): CommandPrinter {
  if (via === "cli") return (...words) => ["agent-vent", ...words.map(forShell)].join(" ");
  if (via === "slash") return (...words) => ["/agent_vent", ...words.map(forSlash)].join(" ");
  return (action, ...words) =>
    `agent_vent ${JSON.stringify({ action, args: words.map(forSlash).join(" ") || undefined })}`;
}

/** An agent passes a person's command on, so it is printed as that person would type it. */
export function personCommandPrinter(via: Interface): CommandPrinter {
  return commandPrinter(via === "tool" || via === "slash" ? "slash" : "cli");
}

export function forSlash(word: string): string {
  if (!/[\s"'\\]/.test(word)) return word;
  const name = OPTION_NAME.exec(word)?.[0] ?? "";
  return `${name}"${word.slice(name.length).replace(/["\\]/g, "\\$&")}"`;
}

function forShell(word: string): string {
  const isPlain = (PLAIN_IN_SHELL.test(word) && !word.startsWith("=")) || PLACEHOLDER.test(word);
  return isPlain ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
