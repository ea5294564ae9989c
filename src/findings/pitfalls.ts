// Failures that have one known cure. Most are habits from bash on Linux that fail under another shell or system.

export interface Pitfall {
  title: string;
  rule: string;
  correction?: string;
  /** Whether a line of `output`, without the shell's name before it, shows that `command` fell into it. */
  shows(line: string, command: string, output: string): boolean;
}

/** A pattern that zsh could not match, if `command` holds it. */
export function unmatchedGlob(line: string, command: string): string | undefined {
  const glob = /^no matches found: (.+)/.exec(line)?.[1];
  return glob && command.includes(glob.replace(/.*\//, "")) ? glob : undefined;
}

const quoting = (what: string, glob: RegExp, cure: string): Pitfall => ({
  title: `zsh refuses ${what}`,
  rule: `The shell is zsh, which stops at ${what}. ${cure}`,
  correction: "quote it",
  shows: (line, command) => glob.test(unmatchedGlob(line, command) ?? ""),
});

/** In order: the first that shows is taken. The names are part of signatures. */
export const PITFALLS: Record<string, Pitfall> = {
  "zsh ?": quoting("an unquoted `?` in a URL", /\?\w+=/, "Quote every URL that has a `?` in it."),
  "zsh []": quoting("unquoted square brackets", /^[^*]*\[[^*]*$/, "Quote every path or argument that has them."),
  "zsh --option=*": {
    ...quoting(
      "an unquoted glob in an option",
      /./,
      "Quote globs that are meant for the program, as in `--include='*.ts'`.",
    ),
    shows(line, command) {
      const glob = unmatchedGlob(line, command);
      return (
        glob !== undefined &&
        (glob.startsWith("-") || /\s-(?:i?name|g|-glob|-include)$/.test(command.split(` ${glob}`)[0] ?? ""))
      );
    },
  },
  "zsh *": {
    title: "zsh refuses a glob with no match",
    rule: "The shell is zsh, which stops at a glob with no match. Use `find` for files that may not exist; `2>/dev/null` does not help.",
    shows: (line, command) => unmatchedGlob(line, command) !== undefined,
  },
  "zsh =": {
    title: "zsh takes an unquoted word that starts with `=` for a command",
    rule: "The shell is zsh. Quote every word that starts with `=`, as in `echo '==='`.",
    correction: "quote it",
    shows: (line, command) => /^=+\S* not found$/.test(line) && command.includes(" =="),
  },
  "zsh status=": {
    title: "zsh refuses `status` as a variable's name",
    rule: "The shell is zsh, where `status` is read-only. Give the variable another name.",
    shows: (line, command) => line === "read-only variable: status" && command.includes("status"),
  },
  backticks: {
    title: "Backticks inside double quotes are run as a command",
    rule: "The shell runs backticks inside double quotes. Put text that has backticks in single quotes or in a file.",
    shows(line, command) {
      const name = /^command not found: (\S+)$|^(\S+): command not found$/.exec(line)?.slice(1).find(Boolean);
      return name !== undefined && command.includes(`\`${name}`) && /"[^"]*`/.test(command);
    },
  },
  "\\!": {
    title: "A `!` reaches the program as `\\!`",
    rule: "The shell tool puts a backslash before `!`, also inside quotes. Write the expression without one, or put it in a file.",
    shows: (line, command, output) =>
      /error|fail/i.test(line) && output.includes("\\!=") && command.includes("!=") && !command.includes("\\!"),
  },
  "C:\\": {
    title: "bash drops the backslashes of an unquoted Windows path",
    rule: "The shell is bash, which drops backslashes. Write Windows paths with forward slashes, or quote them.",
    correction: "use forward slashes",
    shows: (line, command) => /\b[A-Za-z]:\w.*(?:No such file|not found)/.test(line) && /\s[A-Za-z]:\\/.test(command),
  },
  "Git Bash /F": {
    title: "Git Bash turns a `/F` option into a path",
    rule: "The shell is Git Bash. Double the slash of a Windows option, as in `taskkill //F`.",
    correction: "double the slash",
    shows: (line, command) => /Invalid argument\/option - '[A-Z]:\//.test(line) && /\s\/[A-Za-z]+\b/.test(command),
  },
  "cmdlets in bash": {
    title: "PowerShell's commands are run in bash",
    rule: "The shell is bash, not PowerShell. Use Unix commands, not cmdlets such as `Get-ChildItem`.",
    shows(line, command) {
      const name = /^([A-Z][a-z]+-[A-Z]\w+): command not found$/.exec(line)?.[1];
      return name !== undefined && command.includes(name);
    },
  },
  "cd /d": {
    title: "`cd /d` is run in bash",
    rule: "The shell is bash, not cmd.exe. Write `cd` without `/d`.",
    correction: "drop `/d`",
    shows: (line, command) => line === "cd: too many arguments" && command.includes("cd /d "),
  },
  "sed -i": {
    title: "`sed -i` is run without the suffix that BSD sed needs",
    rule: "This is BSD sed. Write `sed -i '' …`, not `sed -i …`.",
    correction: "-i ''",
    shows: (line, command) =>
      /^sed: (?:1: "|-I or -i may not)/.test(line) && /\bsed (?:-\w )*-i (?!''|"")/.test(command),
  },
  "alias -i": {
    title: "`cp`, `mv` or `rm` waits for a yes that never comes",
    rule: "`cp`, `mv` and `rm` are aliased to ask first. Put `command` before them, as in `command cp`.",
    shows: (line, command) =>
      /^(?:overwrite .+\? \(y\/n|(?:cp|mv|rm): (?:overwrite|remove|descend) .+\?)/.test(line) &&
      /\b(?:cp|mv|rm) (?!-\w*i)/.test(command),
  },
  NODE_MODULE_VERSION: {
    title: "A native module was built for another version of Node.js",
    rule: "If a native module was built for another version of Node.js, switch to the project's version or rebuild the module.",
    shows: (line) => line.startsWith("was compiled against a different Node.js version"),
  },
  "PowerShell &&": {
    title: "This PowerShell has no `&&` or `||`",
    rule: "The shell is Windows PowerShell, which has no `&&` or `||`. Join commands with `;`.",
    correction: ";",
    shows: (line, command) => line.includes("is not a valid statement separator") && /&&|\|\|/.test(command),
  },
  "PowerShell <<": {
    title: "PowerShell has no here-documents",
    rule: "The shell is PowerShell, which has no `<<`. Pipe a here-string (`@'…'@`) into the command.",
    shows: (line, command) => line.includes("Missing file specification after redirection") && command.includes("<<"),
  },
  "PowerShell .ps1": {
    title: "PowerShell is not allowed to run `.ps1` launchers",
    rule: "PowerShell may not run `.ps1` scripts here. Call the `.cmd` launcher, as in `npm.cmd`.",
    shows: (line, command) => {
      const name = /(\w+)\.ps1 cannot be loaded because running scripts is disabled/.exec(line)?.[1];
      return name !== undefined && command.includes(name) && !command.includes(`${name}.ps1`);
    },
  },
};
