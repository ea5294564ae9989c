// The line of an instruction file that tells agents to do the failing thing.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { AGENTS } from "../agents/table.ts";
import { clean } from "../membrane/text.ts";
import { getOrCreate } from "../support/collections.ts";
import { expandHome } from "../support/paths.ts";
import { allCaptured, escapeRegExp } from "../support/patterns.ts";
import { commandName, firstWord, likeliestSteps, parseSteps, type Step } from "./command.ts";
import { KINDS } from "./kinds.ts";
import { foldersAbove } from "./places.ts";
import type { Facts } from "./problem.ts";
import { isNamedIn } from "./word-changes.ts";

export interface Cause {
  /** Relative to `root`. */
  file: string;
  line: number;
  text: string;
  /** The checkout that was read. */
  root: string;
}

interface InstructionLine extends Cause {
  /** What the line shows as code: its code spans, or all of it inside a fence. */
  code: string[];
}

type LineTest = (line: InstructionLine) => boolean;

/** Files, and folders of them. */
const INSTRUCTION_PATHS = ["AGENTS.md", ...AGENTS.flatMap((agent) => agent.instructionPaths ?? []), ".agents/skills"];
const MAX_FILES = 300;
const MAX_FILE_BYTES = 1 << 20;
const MAX_TEXT = 200;
/** `@docs/style.md`, which makes an agent read that file too. */
const IMPORT = /(?<=^|\s)@([\w~./-]*\w)/g;
/** A line with one of these words warns agents off the thing that it names. */
const WARNING =
  /\b(?:never|avoid|don['’]t|do not|does not|doesn['’]t|is not|isn['’]t|no longer|there is no|has no|instead of|rather than|deprecated|renamed|wrong)\b|, not\b|❌/i;
const INSISTING = /\b(?:always|must|every|all)\b/i;
/** A word with a slash or an extension. */
const PATH_IN_PROSE = /[\w.~@/-]*(?:\w\/|\.\w)[\w./@-]*/g;
/** A glob that is unlikely to be in a file by chance: not a bare `*.ts`. */
const DISTINCTIVE_GLOB = /\w{3}.*\*|\?/;

/** One checkout's instruction files, their imports and its skills, read on first need. */
export class Instructions {
  private readonly root: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly linesByFolder = new Map<string, InstructionLine[]>();

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.root = root;
    this.env = env;
  }

  causeOf(facts: Facts): Cause | undefined {
    // A folder's own instructions hold for what is done in it.
    const path = KINDS[facts.kind].isPath ? facts.subject : `${facts.folder ?? "."}/`;
    for (const mentions of mentionTests(facts)) {
      const found = [".", ...foldersAbove(path)]
        .flatMap((folder) => getOrCreate(this.linesByFolder, folder, () => this.linesIn(join(this.root, folder))))
        .find((line) => mentions(line) && !WARNING.test(line.text));
      if (!found) continue;
      const { file, line, text, root } = found;
      return { file: clean(file, MAX_TEXT), line, text: clean(text, MAX_TEXT), root };
    }
    return undefined;
  }

  private linesIn(folder: string): InstructionLine[] {
    const { root, env } = this;
    const paths = new Set(instructionFilesIn(folder));
    const visited = new Set<string>();
    const lines: InstructionLine[] = [];
    // Imported files are added to `paths` during the loop, which then visits them too.
    for (const path of paths) {
      const real = this.readable(path);
      if (!real || visited.has(real)) continue;
      if (visited.size === MAX_FILES) break;
      visited.add(real);
      const file = relative(root, real);
      const texts = new TextDecoder().decode(readFileSync(real)).split(/\r\n?|\n/);
      let isFenced = false;
      for (const [index, text] of texts.entries()) {
        if (/^\s*(?:```|~~~)/.test(text)) isFenced = !isFenced;
        const code = isFenced ? [text] : allCaptured(/`([^`]+)`/g, text);
        lines.push({ file, line: index + 1, text, root, code });
        if (isFenced) continue;
        for (const target of allCaptured(IMPORT, text)) paths.add(resolve(dirname(path), expandHome(target, env)));
      }
    }
    return lines;
  }

  /** A cloned repository could link to or import any file on this machine, so only its own are read. */
  private readable(path: string): string | undefined {
    try {
      const real = realpathSync(path);
      const stats = statSync(real);
      return real.startsWith(this.root + sep) && stats.isFile() && stats.size <= MAX_FILE_BYTES ? real : undefined;
    } catch {
      return undefined;
    }
  }
}

/** The ways in which a line can name the failing thing, the surest first. */
function mentionTests(facts: Facts): LineTest[] {
  const { kind, subject, source, detail, folder } = facts;
  switch (kind) {
    case "missing-path":
      return [namesPath(subject), namesEndOfPath(subject)];
    case "missing-command": {
      const inProse = new RegExp(`\\b(?:[Uu]se|[Rr]un) ${escapeRegExp(subject)}\\b`);
      return [insistsOn(subject), runs(subject), ({ text }) => inProse.test(text)];
    }
    case "missing-script": {
      const runsScript = runs(firstWord(source), subject);
      return [(line) => (folder === undefined || dirname(line.file) === folder) && runsScript(line)];
    }
    case "missing-module":
      return [runs(firstWord(source), "-m", subject)];
    case "unknown-command":
      return [runs(source, subject), insistsOn(source)];
    case "unknown-option":
      return [runs(source, subject)];
    case "unknown-name":
      // Either `/review`, or `review` in a line that says "skill".
      return [
        ({ text, code }) =>
          code.includes(`/${subject}`) || (code.includes(subject) && text.toLowerCase().includes(firstWord(source))),
      ];
    case "pitfall":
      if (!detail || !DISTINCTIVE_GLOB.test(detail)) return [];
      return [({ code }) => code.some((text) => /\s/.test(text) && text.includes(detail))];
    case "blocked":
      return subject.includes(" ") ? [runs(subject)] : [];
    case "message":
    case "own-program":
      return commandTests(facts);
    default:
      return [];
  }
}

/** The line shows a command that starts with the first of these words and has the others in order. */
function runs(...words: string[]): LineTest {
  const commandStart = String.raw`(?:^|[&|;$>]) *(?:[\w.]+[\\/])?`;
  const inOrder = words.map(escapeRegExp).join(String.raw`\s(?:.*\s)?`);
  const pattern = new RegExp(String.raw`${commandStart}${inOrder}(?![\w:./-])`);
  return ({ code }) => code.some((text) => pattern.test(text));
}

function insistsOn(command: string): LineTest {
  const runsCommand = runs(command);
  return (line) => INSISTING.test(line.text) && runsCommand(line);
}

/** The line shows the failing command with an argument that the error is about, or as it was before its correction. */
function commandTests({ source, example, quote = "", change }: Facts): LineTest[] {
  const [failed] = likeliestSteps(parseSteps(example?.call ?? ""), source);
  if (!failed) return [];
  const blamed = failed.args.filter((word) => word === change?.from || isNamedIn(quote, word));
  const hasBlamedArgument = ({ args }: Step): boolean =>
    args.some((word) => blamed.some((name) => name === word || name.endsWith(`:${word}`)));
  const isStartOfFailed = ({ words }: Step): boolean =>
    words.length >= commandName(failed).split(" ").length && words.every((word, index) => word === failed.words[index]);

  const isChangeOfWords = change !== undefined && change.kind === undefined;
  const stepTests = isChangeOfWords ? [hasBlamedArgument, isStartOfFailed] : [hasBlamedArgument];
  return stepTests.map((test) => (line) => stepsOn(line).some((step) => step.program === failed.program && test(step)));
}

function stepsOn({ code }: InstructionLine): Step[] {
  return code.flatMap((text) => parseSteps(text.replace(/^\s*\$ /, "")));
}

/** The line names the missing path, or one below it. */
function namesPath(missing: string): LineTest {
  const isAtOrBelow = (path: string): boolean => `${path}/`.startsWith(`${missing}/`);
  return (line) => pathsOn(line).some((path) => meaningsOf(path, line).some(isAtOrBelow) && !exists(path, line));
}

/** Instruction files often leave out a path's first folders. */
function namesEndOfPath(missing: string): LineTest {
  const isEnd = (path: string): boolean => path.includes("/") && missing.endsWith(`/${path}`);
  return (line) => pathsOn(line).some((path) => isEnd(path) && !exists(path, line));
}

/** A word with no slash or extension counts as a path only in a code span. */
function pathsOn({ text, code }: InstructionLine): string[] {
  const inProse = text.match(PATH_IN_PROSE) ?? [];
  const inCode = code.filter((span) => /^[\w.-]+$/.test(span) && span.length < text.trim().length);
  return [...inProse, ...inCode].map((path) => path.replace(/^@|^\.?\/|[./]+$/g, ""));
}

/** A written path may start at the project's root, or beside the instruction file. */
function meaningsOf(written: string, { file }: InstructionLine): string[] {
  return [written, posix.join(dirname(file), written)];
}

function exists(written: string, line: InstructionLine): boolean {
  return meaningsOf(written, line).some((path) => existsSync(join(line.root, path)));
}

/** The paths that may hold a folder's instructions. Most do not exist. */
function instructionFilesIn(folder: string): string[] {
  const names = namesIn(folder);
  // Where the file system ignores letter case, agents read `Agents.md` too.
  const asOnDisk = (name: string): string => names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
  const listed = INSTRUCTION_PATHS.map((name) => join(folder, asOnDisk(name)));
  return [...listed, ...listed.flatMap(markdownIn)];
}

function markdownIn(folder: string): string[] {
  return namesIn(folder).map((name) => (/\.mdc?$/.test(name) ? join(folder, name) : join(folder, name, "SKILL.md")));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
