// Talks to a remote through the user's own git. Each transfer uses a new bare repository that is then deleted, so no
// checkout is touched, no repository's config is read, and no copy of an erased vent stays behind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { clean } from "../../membrane/text.ts";
import { withScratchFolder } from "../../store/scratch.ts";
import { MACHINE_ID, type SyncRemote } from "../../store/sync-settings.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { NEWLINE } from "../../support/lines.ts";
import { MINUTE } from "../../support/time.ts";
import { assertSafe, PROTOCOLS, shownUrl, withoutCredentials } from "./remote-url.ts";

const FILE_NAME = "agent-vent.jsonl";
const MAX_BRANCH_MIB = 64;
const MAX_TOTAL_MIB = 256;
const PATIENCE_MINUTES = 5;
const MESSAGE_LIMIT = 400;
/** Git sets these for its hooks. They would point our commands at the user's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/;
/** The URL reaches git through the environment, so it is never an argument and is written to no file. */
const URL_VARIABLE = "PI_AGENT_VENT_REMOTE";
const REMOTE_NAME = "agent-vent-sync";
const OPTIONS = [
  "--git-dir=.",
  `--config-env=remote.${REMOTE_NAME}.url=${URL_VARIABLE}`,
  ...["gc.auto=0", "maintenance.auto=false", "fetch.unpackLimit=1"].flatMap((setting) => ["-c", setting]),
];

export interface GitCaller {
  storeDir: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Whether git and ssh may ask for a password on the terminal. Under Pi, that would break its screen. */
  mayPrompt: boolean;
}

type Git = (args: string[], input?: string) => Promise<Buffer>;

/** One project's branches on a remote. Each is named for a machine, and holds one commit with one file. */
export class GitRemote {
  private readonly url: string;
  private readonly refs: string;
  private readonly caller: GitCaller;

  constructor({ url, prefix }: Pick<SyncRemote, "url" | "prefix">, caller: GitCaller) {
    assertSafe(url);
    this.url = url;
    this.refs = `refs/heads/${prefix}/`;
    this.caller = caller;
  }

  /** Each machine's commit. */
  tips(): Promise<Map<string, string>> {
    return this.inRepository(async (git) => {
      const lines = `${await git(["ls-remote", "--heads", REMOTE_NAME, `${this.refs}*`])}`.split("\n");
      const pairs = lines.map((line) => line.split(`\t${this.refs}`).reverse() as [string, string]);
      return new Map(pairs.filter(([machine, commit]) => commit && MACHINE_ID.test(machine)));
    });
  }

  /** Each machine's file. One that is missing or too large is left out. */
  async read(machines: readonly string[]): Promise<Map<string, Buffer>> {
    if (machines.length === 0) return new Map();
    return this.inRepository(async (git) => {
      const perLine = (some: readonly string[], line: (ref: string) => string): string =>
        some.map((machine) => `${line(this.refs + machine)}\n`).join("");
      const fileOn = (ref: string): string => `${ref}:${FILE_NAME}`;
      const refspecs = perLine(machines, (ref) => `${ref}:${ref}`);
      await git(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--stdin", REMOTE_NAME], refspecs);

      const found = `${await git(["cat-file", "--batch-check"], perLine(machines, fileOn))}`.split("\n");
      const sizes = new Map<string, number>();
      let total = 0;
      for (const [index, machine] of machines.entries()) {
        const size = Number(/ blob (\d+)$/.exec(found[index] ?? "")?.[1]);
        const fits = size <= MAX_BRANCH_MIB * 2 ** 20 && total + size <= MAX_TOTAL_MIB * 2 ** 20;
        if (!fits) continue;
        sizes.set(machine, size);
        total += size;
      }
      // Each file comes after a line that describes it, and before a line end.
      let rest = await git(["cat-file", "--batch"], perLine([...sizes.keys()], fileOn));
      const files = new Map<string, Buffer>();
      for (const [machine, size] of sizes) {
        const start = rest.indexOf(NEWLINE) + 1;
        files.set(machine, rest.subarray(start, start + size));
        rest = rest.subarray(start + size + 1);
      }
      return files;
    });
  }

  /** Replaces a machine's branch, provided that it is still at `expected`. Resolves to the new commit. */
  write(machine: string, content: string, expected: string | undefined): Promise<string> {
    if (Buffer.byteLength(content) > MAX_BRANCH_MIB * 2 ** 20) {
      const mend = "Archive reviewed groups to make room.";
      throw new VentError("limit", `This machine's vents for the project are over ${MAX_BRANCH_MIB} MiB. ${mend}`);
    }
    const ref = this.refs + machine;
    const data = (value: string): string => `data ${Buffer.byteLength(value)}\n${value}`;
    const commit = [
      `commit ${ref}`,
      "mark :1",
      "committer agent-vent <agent-vent@localhost> now",
      data("Share vents [skip ci]\n"),
      `M 100644 inline ${FILE_NAME}`,
      data(content),
      "get-mark :1\n",
    ];
    return this.inRepository(async (git) => {
      const id = `${await git(["fast-import", "--quiet", "--date-format=now"], commit.join("\n"))}`.trim();
      await git(["push", "--quiet", `--force-with-lease=${ref}:${expected ?? ""}`, REMOTE_NAME, `${ref}:${ref}`]);
      return id;
    });
  }

  /** The name in the user's own git config. */
  userName(): Promise<string> {
    return this.inRepository(async (git) => `${await git(["config", "--default=", "--get", "user.name"])}`.trim());
  }

  private inRepository<T>(work: (git: Git) => Promise<T>): Promise<T> {
    return withScratchFolder(this.caller.storeDir, async (folder) => {
      const git: Git = (args, input) => this.run(folder, args, input);
      await git(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
      return work(git);
    });
  }

  private async run(cwd: string, args: string[], input = ""): Promise<Buffer> {
    const { signal, mayPrompt } = this.caller;
    const inherited = Object.entries(this.caller.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
    const env = {
      GIT_ALLOW_PROTOCOL: PROTOCOLS.join(":"),
      ...Object.fromEntries(inherited),
      ...(!mayPrompt && { GIT_TERMINAL_PROMPT: "0" }),
      [URL_VARIABLE]: this.url,
    };
    const timeout = AbortSignal.timeout(PATIENCE_MINUTES * MINUTE);
    const child = spawn("git", [...OPTIONS, ...args], {
      cwd,
      env,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      // With no terminal, ssh cannot ask either.
      detached: !mayPrompt && process.platform !== "win32",
      windowsHide: true,
    });
    // If git stops reading, its exit code says why.
    child.stdin.on("error", () => {}).end(input);
    const [output, errors, [code]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]).catch((error) => {
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      if (signal?.aborted) throw new VentError("refused", "The sync was cancelled.");
      if (timeout.aborted) throw this.failure(args, `No answer in ${PATIENCE_MINUTES} minutes.`);
      throw systemCode(error) === "ENOENT" ? needsGit() : error;
    });
    if (code === 0) return output;
    throw errors.includes("unknown option: --config-env") ? needsGit() : this.failure(args, errors);
  }

  private failure([command]: string[], errors: string): VentError {
    const said = clean(withoutCredentials(errors, this.url).replace(/^(?:fatal|error): /gm, ""), MESSAGE_LIMIT);
    const mend = `Check that you can reach it${command === "push" ? " and push to it" : ""} with git, then try again.`;
    return new VentError("storage", `git ${command} failed for ${shownUrl(this.url)}: ${said}\n${mend}`);
  }
}

function needsGit(): VentError {
  return new VentError("config", "sync needs git 2.31 or later on the PATH. Install it, then try again.");
}
