// Shells, systems and runtimes word one failure differently. Each rule here gives it one spelling.
import { baseName } from "./command.ts";
import { capitalise } from "./problem.ts";

/** `spell` gets what the pattern captured, the command's program, and the whole line. */
type Spelling = [pattern: RegExp, spell: (name: string, program: string, line: string) => string];

/** `bash: line 3: `, `zsh:1: `, `(eval):cd:1: ` or `./build.sh: 3: `. A builtin's name is kept. */
const SHELL_PREFIX = /^(?:\(eval\)|\S*sh(?:\.exe)?|\S+(?=: line \d)):(?: -c:| eval:)?([a-z.]+:)?(?: line)? ?(?:\d+:)? /;
const FILE_ERROR =
  /(no such file or directory|permission denied(?! \(| while)|operation not permitted|read-only file system|is a directory|not a directory)/i;

const RULES: Spelling[] = [
  [
    /command not found: (\S+)$|(\S+): (?:command )?not found$|'(\S+)' is not recognized as|^env: ['‘]?([^\s'’]+)['’]?: No such file/i,
    (name) => `${/[/\\]/.test(name) ? "<path>" : name}: command not found`,
  ],
  [
    /spawn(?:Sync)? ([\w.-]+) ENOENT|"([\w.-]+)": executable file not found|^make\S*: ([\w-]+): No such file/,
    (name) => `${name}: command not found`,
  ],
  [/(\S+): cannot open shared object/, (name) => `${baseName(name)}: cannot open shared object file`],
  [/^failed in sandbox/, (_, program) => `${program}: failed in sandbox`],
  [/^command timed out/i, (_, program) => `${program}: command timed out`],
  [/^Command (exited with code -?\d+)$/, (status, program) => `${program}: ${status}`],
  [/No module named '?([\w-]+)/, (name) => `No module named '${name}'`],
  [/Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)['/]/, (name) => `Cannot find module '${name}'`],
  [/Missing script: "?([^\s"]+)/, (name) => `Missing script: "${name}"`],
  [/EADDRINUSE|(?:address|port \S+ is) already in use/i, () => "Address already in use"],
  [/No space left on device/i, () => "No space left on device"],
  [/Cannot connect to the Docker daemon/, () => "Cannot connect to the Docker daemon"],
  [/Could not resolve host:? ([\w.-]*\w)|getaddrinfo \w+ ([\w.-]*\w)/, (host) => `Could not resolve host: ${host}`],
  [/^CONFLICT \(/, () => "git: merge conflict"],
  [/^! \[rejected\].*\((?:fetch first|non-fast-forward)\)/, () => "git: push rejected (non-fast-forward)"],
  [/index\.lock': File exists/, () => "git: Unable to create index.lock: File exists"],
  [/cannot load such file -- ([\w-]+)/, (name) => `cannot load such file -- ${name}`],
  [/^no matches found:/, () => "no matches found: <path>"],
  [/^(?:\d+ )?Killed\b/i, (_, program) => `${program}: killed`],
  [/^parse error near|^syntax error|^unexpected EOF|^unmatched/i, (_, __, line) => `shell: ${generalise(line)}`],
  [/^usage: ([\w.-]+(?: [a-z-]+)?)/i, (name) => `usage: ${name}`],
  [
    /^(?:error: |fatal: )?((?:unknown|unrecognized|unexpected|invalid|no such) (?:flag|option|argument|switch).*|flag provided.*)/i,
    (complaint, program) => `${program}: ${generalise(complaint)}`,
  ],
  [FILE_ERROR, (error, program, line) => `${programPrefix(line, program)}<path>: ${capitalise(error)}`],
];

/** The shared spelling of a line of shell output. `program` names the command, for messages that do not. */
export function respell(printed: string, program: string): string {
  const line = withoutShellName(printed);
  for (const [pattern, spell] of RULES) {
    const match = pattern.exec(line);
    if (match) return spell(match.slice(1).find(Boolean) ?? "", program, line);
  }
  return generalise(line);
}

export function withoutShellName(line: string): string {
  return line.replace(SHELL_PREFIX, (_, builtin) => (builtin ? `${builtin} ` : ""));
}

/** The `cat: ` of `cat: notes.txt: No such file or directory`. A line with two parts starts with the file instead. */
function programPrefix(line: string, program: string): string {
  const [first = "", ...rest] = line.split(": ");
  if (/^(?:fatal|error)$|Error$|^npm /.test(first)) return `${program}: `;
  const isProgram = rest.length > 1 && /^[\w/-]+$/.test(first);
  return isProgram ? `${baseName(first)}: ` : "";
}

/** In order: each rule sees what the earlier ones left. */
const PARTICULARS: [RegExp, string][] = [
  // 2026-03-01T10:15:00Z
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d)?[\d.]*Z?)?/g, "<time>"],
  // A URL keeps only its host.
  [/\bhttps?:\/\/(?:[^\s/]*@)?([\w.-]+)[^\s'"`)]*/g, "$1"],
  // A quoted path, which may have spaces: '/tmp/my notes'
  [/(?<=^|[\s(=:])(['"`])(?:[A-Z]:\\|[~.]{0,2}\/)[^'"`]*\1/g, "<path>"],
  // A word with a slash, but not @scope/name, and/or, I/O or HTTP/2.
  [
    /(?<=^|[\s'"`‘(=[])(?!@|[/\\](?:\s|$)|and\/or\b|[iI]\/[oO]\b|HTTP\/)[^\s'"`‘(=[/\\]*[/\\][^\s'"`’),;\]]*(?<![.:])/g,
    "<path>",
  ],
  // A file's name with a common extension: main.go:12
  [
    /(?<![\w.-])(?!Node\.js)[\w.-]+\.(?:[cm]?[jt]sx?|jsonl?|py|go|rs|rb|java|kt|cs|php|swift|[ch](?:pp)?|sh|md|txt|ya?ml|toml|xml|html|s?css|sql|csv|log|png|pdf)\b(?::\d+)*/g,
    "<path>",
  ],
  [/['"`‘]<path>['"`’]/g, "<path>"],
  // A long quotation.
  [/(?<=^|[\s(=:])(['"`])[^'"`]{41,}\1/g, "<text>"],
  // A UUID, an address or a hash.
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?:0x[\da-f]+|(?=[a-f]*\d)[\da-f]{7,})\b/gi, "<id>"],
  // A long word with a digit in it: req_8f3k2m9x
  [/(?<![\w+-])(?=[a-z_+-]*\d)(?:[\w+]{16,}|[a-z]+_(?=[a-z]*\d)[a-z\d]{8,})\b/gi, "<id>"],
  // A number or a version, but not an HTTP status, which is part of the cause.
  [
    /(?<![\w.])(?!(?<=(?:HTTP(?:\/[\d.]+)?|[Ss]tatus|code|[Ee]rror):? \(?)[45]\d\d\b|[45]\d\d [A-Z][a-z])v?\d+(?:[.,:]\d+)*/g,
    "<n>",
  ],
  [/[\s.:]+$/, ""],
];

/** Takes out of one line what differs between two failures with one cause: paths, times, ids and numbers. */
export function generalise(line: string): string {
  return PARTICULARS.reduce((text, [pattern, placeholder]) => text.replace(pattern, placeholder), line);
}

/** What follows a full stop, or a colon at the end of a line, is only advice or a quotation of the input. */
const FIRST_SENTENCE = /^.{12,}?(?=\.\s|\.$|:$)/;

/** The shared spelling of a complaint from one of an agent's own tools. */
export function toolMessage(message: string, tool: string): string {
  const sentence = (FIRST_SENTENCE.exec(message)?.[0] ?? message)
    .replace(/^Error: /, "")
    .replace(/find edits\[\d+\]/, "find the exact text")
    .replace(/of edits\[\d+\]/, "of the text")
    .replace(/((?:text|lines) in|not found:|not exist:|edit file:|made to) \S.*/, "$1 <path>");
  const cause = generalise(sentence) || "failed without a message";
  return cause.startsWith(`${tool} `) ? `${tool}:${cause.slice(tool.length)}` : `${tool}: ${cause}`;
}
