// Failures that have one known cure. Most are habits from bash on Linux that fail under another shell or system.
import { captured } from "../support/patterns.ts";

export interface Pitfall {
  title: string;
  rule: string;
  correction?: string;
  /** Whether `line` of `output` shows that `command` has this pitfall. The line comes without the shell's name. */
  matches(line: string, command: string, output: string): boolean;
}

/** A pattern that zsh could not match, if `command` holds it. */
export function unmatchedGlob(line: string, command: string): string | undefined {
  const glob = captured(/^no matches found: (.+)/, line);
  return glob && command.includes(glob.replace(/.*\//, "")) ? glob : undefined;
}

/** Text that zsh takes for a glob unless it is quoted. */
function zshQuoting(what: string, cure: string, isSuchText: (glob: string, command: string) => boolean): Pitfall {
  return {
    title: `zsh refuses ${what}`,
    rule: `The shell is zsh, which stops at ${what}. ${cure}`,
    correction: "quote it",
    matches(line, command) {
      const glob = unmatchedGlob(line, command);
      return glob !== undefined && isSuchText(glob, command);
    },
  };
}

/** As in `--include=*.ts` or `-name *.ts`. */
function isOptionValue(glob: string, command: string): boolean {
  const [before = ""] = command.split(` ${glob}`);
  return glob.startsWith("-") || /\s-(?:i?name|g|-glob|-include)$/.test(before);
}

/** In order: the first that matches is taken. The keys are part of stored signatures, so they must not change. */
export const PITFALLS: Record<string, Pitfall> = {
  "zsh ?": zshQuoting("an unquoted `?` in a URL", "Quote every URL that has a `?` in it.", (glob) =>
    /\?\w+=/.test(glob),
  ),
  "zsh []": zshQuoting(
    "unquoted square brackets",
    "Quote every path or argument that has them.",
    (glob) => glob.includes("[") && !glob.includes("*"),
  ),
  "zsh --option=*": zshQuoting(
    "an unquoted glob in an option",
    "Quote globs that are meant for the program, as in `--include='*.ts'`.",
    isOptionValue,
  ),
  "zsh *": {
    title: "zsh refuses a glob with no match",
    rule: "The shell is zsh, which stops at a glob with no match. Use `find` for files that may not exist; `2>/dev/null` does not help.",
    matches: (line, command) => unmatchedGlob(line, command) !== undefined,
  },
  "zsh =": {
    title: "zsh takes an unquoted word that starts with `=` for a command",
    rule: "The shell is zsh. Quote every word that starts with `=`, as in `echo '==='`.",
    correction: "quote it",
    matches: (line, command) => /^=+\S* not found$/.test(line) && command.includes(" =="),
  },
  "zsh status=": {
    title: "zsh refuses `status` as a variable's name",
    rule: "The shell is zsh, where `status` is read-only. Give the variable another name.",
    matches: (line, command) => line === "read-only variable: status" && command.includes("status"),
  },
  backticks: {
    title: "Backticks inside double quotes are run as a command",
    rule: "The shell runs backticks inside double quotes. Put text that has backticks in single quotes or in a file.",
    matches(line, command) {
      const name = captured(/^command not found: (\S+)$|^(\S+): command not found$/, line);
      return name !== undefined && command.includes(`\`${name}`) && /"[^"]*`/.test(command);
    },
  },
  "\\!": {
    title: "A `!` reaches the program as `\\!`",
    rule: "The shell tool puts a backslash before `!`, also inside quotes. Write the expression without one, or put it in a file.",
    matches: (line, command, output) =>
      /error|fail/i.test(line) && output.includes("\\!=") && command.includes("!=") && !command.includes("\\!"),
  },
  "C:\\": {
    title: "bash drops the backslashes of an unquoted Windows path",
    rule: "The shell is bash, which drops backslashes. Write Windows paths with forward slashes, or quote them.",
    correction: "use forward slashes",
    matches: (line, command) => /\b[A-Za-z]:\w.*(?:No such file|not found)/.test(line) && /\s[A-Za-z]:\\/.test(command),
  },
  "Git Bash /F": {
    title: "Git Bash turns a `/F` option into a path",
    rule: "The shell is Git Bash. Double the slash of a Windows option, as in `taskkill //F`.",
    correction: "double the slash",
    matches: (line, command) => /Invalid argument\/option - '[A-Z]:\//.test(line) && /\s\/[A-Za-z]+\b/.test(command),
  },
  "cmdlets in bash": {
    title: "PowerShell's commands are run in bash",
    rule: "The shell is bash, not PowerShell. Use Unix commands, not cmdlets such as `Get-ChildItem`.",
    matches(line, command) {
      const name = /^([A-Z][a-z]+-[A-Z]\w+): command not found$/.exec(line)?.[1];
      return name !== undefined && command.includes(name);
    },
  },
  "cd /d": {
    title: "`cd /d` is run in bash",
    rule: "The shell is bash, not cmd.exe. Write `cd` without `/d`.",
    correction: "drop `/d`",
    matches: (line, command) => line === "cd: too many arguments" && command.includes("cd /d "),
  },
  "sed -i": {
    title: "`sed -i` is run without the suffix that BSD sed needs",
    rule: "This is BSD sed. Write `sed -i '' …`, not `sed -i …`.",
    correction: "-i ''",
    matches: (line, command) =>
      /^sed: (?:1: "|-I or -i may not)/.test(line) && /\bsed (?:-\w )*-i (?!''|"")/.test(command),
  },
  "alias -i": {
    title: "`cp`, `mv` or `rm` waits for a yes that never comes",
    rule: "`cp`, `mv` and `rm` are aliased to ask first. Put `command` before them, as in `command cp`.",
    matches: (line, command) =>
      /^(?:overwrite .+\? \(y\/n|(?:cp|mv|rm): (?:overwrite|remove|descend) .+\?)/.test(line) &&
      /\b(?:cp|mv|rm) (?!-\w*i)/.test(command),
  },
  NODE_MODULE_VERSION: {
    title: "A native module was built for another version of Node.js",
    rule: "If a native module was built for another version of Node.js, switch to the project's version or rebuild the module.",
    matches: (line) => line.startsWith("was compiled against a different Node.js version"),
  },
  "PowerShell &&": {
    title: "This PowerShell has no `&&` or `||`",
    rule: "The shell is Windows PowerShell, which has no `&&` or `||`. Join commands with `;`.",
    correction: ";",
    matches: (line, command) => line.includes("is not a valid statement separator") && /&&|\|\|/.test(command),
  },
  "PowerShell <<": {
    title: "PowerShell has no here-documents",
    rule: "The shell is PowerShell, which has no `<<`. Pipe a here-string (`@'…'@`) into the command.",
    matches: (line, command) => line.includes("Missing file specification after redirection") && command.includes("<<"),
  },
  "PowerShell .ps1": {
    title: "PowerShell is not allowed to run `.ps1` launchers",
    rule: "PowerShell may not run `.ps1` scripts here. Call the `.cmd` launcher, as in `npm.cmd`.",
    matches(line, command) {
      const name = /(\w+)\.ps1 cannot be loaded because running scripts is disabled/.exec(line)?.[1];
      return name !== undefined && command.includes(name) && !command.includes(`${name}.ps1`);
    },
  },
};
