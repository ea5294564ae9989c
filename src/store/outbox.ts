// Copies of vents that wait for a webhook, one file each. A copy's state is in its file's name, so a change of state is
// a rename, which only one process can win. The file holds the copy on one line and its last failure on the next.
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { groupBy } from "../support/collections.ts";
import { systemCode, VentError } from "../support/errors.ts";
import { appendLines, PRIVATE_FILE, PRIVATE_FOLDER } from "../support/files.ts";
import { sha256 } from "../support/hash.ts";
import { MINUTE } from "../support/time.ts";
import { flushFolder, makeOwnFolder, namesIn, openOwn, statOwn } from "./files.ts";

export const OUTBOX_FOLDER = "outbox";
const MAX_COPIES_PER_SINK = 1000;
/** The list of copies that went out, then the list before it. */
const SENT_LISTS = ["sent.log", "sent.old.log"] as const;
const SENT_LIST_BYTES = 2 ** 20;

/** `<recorded at>.<vent>.<sink>.<config>.<state>.<until>`, and then `.<sender>` while it is being sent. */
const FILE_NAME = /^(\d+)\.([\w-]+)\.([\w-]+)\.(\w+)\.(writing|waiting|sending|paused|refused)\.(\d+)(?:\.(\w+-\d+))?$/;

export interface Copy {
  file: string;
  recordedAt: number;
  ventId: string;
  sink: string;
  /** Tells apart the sinks of one name in two config files. */
  configId: string;
  /** `paused`: the receiver asked us to wait. `refused`: it is not tried again unless a person asks. */
  state: "writing" | "waiting" | "sending" | "paused" | "refused";
  /** When `writing`, `sending` or `paused` turns into `waiting`. */
  until: number;
}

/** The copies for one sink. */
export type SinkQueue = Pick<Copy, "sink" | "configId">;
type CopyIdentity = SinkQueue & Pick<Copy, "recordedAt" | "ventId">;

export class Outbox {
  private readonly folder: string;

  constructor(storeDir: string) {
    this.folder = join(storeDir, OUTBOX_FOLDER);
  }

  /** Oldest first. It opens none of the files. */
  list(): Copy[] {
    if (!statOwn(this.folder, "folder")) return [];
    return namesIn(this.folder)
      .flatMap((file) => copyNamed(file) ?? [])
      .sort((one, other) => one.recordedAt - other.recordedAt);
  }

  /** The copy is on disk when this returns. When its sink has no room, the oldest refused copy gives way. */
  async add(identity: CopyIdentity, content: object): Promise<void> {
    makeOwnFolder(this.folder);
    const others = this.list().filter((other) => isSameQueue(other, identity));
    if (others.length >= MAX_COPIES_PER_SINK) {
      const refused = others.find(({ state }) => state === "refused");
      const mend = 'mend the sink and run "channels send", or run "channels clear"';
      if (!refused) throw new VentError("limit", `${MAX_COPIES_PER_SINK} copies wait already; ${mend}`);
      this.remove(refused);
    }
    const copy = inState(identity, "writing", Date.now() + MINUTE);
    const fd = openOwn(this.pathOf(copy), fs.constants.O_RDWR | fs.constants.O_CREAT | fs.constants.O_EXCL);
    try {
      await appendLines(fd, [content], JSON.stringify);
    } catch (error) {
      this.remove(copy);
      throw error;
    } finally {
      fs.closeSync(fd);
    }
    this.move(copy, "waiting");
    flushFolder(this.folder);
  }

  /** Undefined when the copy was renamed or removed meanwhile. A damaged one has no `content`. */
  read(copy: Copy): { content?: unknown; error?: string } | undefined {
    return this.withFile(copy, (fd) => {
      const [first = "", error] = fs.readFileSync(fd, "utf8").split("\n");
      try {
        return { content: JSON.parse(first), error: error || undefined };
      } catch {
        return { error: "its file is damaged" };
      }
    });
  }

  /** It writes in place, so that it cannot bring back a copy that was erased meanwhile. */
  noteFailure(copy: Copy, error: string): void {
    this.withFile(copy, (fd) => {
      const start = fs.readFileSync(fd).indexOf("\n") + 1;
      if (start > 0) fs.ftruncateSync(fd, start + fs.writeSync(fd, error, start));
    });
  }

  /** The copy in its new state, or undefined if another process moved it first. */
  move(copy: Copy, state: Copy["state"], until = 0): Copy | undefined {
    const moved = inState(copy, state, until);
    return unlessGone(() => {
      fs.renameSync(this.pathOf(copy), this.pathOf(moved));
      return moved;
    });
  }

  remove(copy: Copy): void {
    fs.rmSync(this.pathOf(copy), { force: true });
  }

  /** Removes the copies that match, and returns them. It looks again, since a sender may rename one meanwhile. */
  removeAll(matches: (copy: Copy) => boolean): Copy[] {
    const removed = new Map<string, Copy>();
    for (let found = this.list().filter(matches); found.length > 0; found = this.list().filter(matches)) {
      for (const copy of found) {
        this.remove(copy);
        removed.set(`${copy.ventId} ${copy.sink}`, copy);
      }
    }
    return [...removed.values()];
  }

  /** Replaces the content of each copy for which `edit` gives a new one. It looks again, as `removeAll` does. */
  editAll(edit: (content: unknown) => object | undefined): void {
    const isDone = (copy: Copy): boolean => {
      const found = this.read(copy);
      const content = edit(found?.content);
      if (!content) return found !== undefined;
      const text = `${JSON.stringify(content)}\n`;
      this.withFile(copy, (fd) => fs.ftruncateSync(fd, fs.writeSync(fd, text, 0)));
      return false;
    };
    let isAllDone = false;
    while (!isAllDone) isAllDone = this.list().map(isDone).every(Boolean);
  }

  /** Asks the process that is sending to a sink for one more try, should the present one fail. */
  askForRetry(queue: SinkQueue): void {
    fs.closeSync(openOwn(this.retryPathOf(queue), fs.constants.O_WRONLY | fs.constants.O_CREAT));
  }

  /** Whether anyone has asked since the last call of this. */
  takeRetryRequest(queue: SinkQueue): boolean {
    const wasAsked = fs.existsSync(this.retryPathOf(queue));
    if (wasAsked) fs.rmSync(this.retryPathOf(queue), { force: true });
    return wasAsked;
  }

  /** Remembers that a sink has a vent, by id and name only. It never throws: the sink has the vent either way. */
  noteSent(ventId: string, sink: string): void {
    const path = join(this.folder, SENT_LISTS[0]);
    try {
      // Not recursively: a sender may outlive the store, and must not bring its folder back.
      if (!statOwn(this.folder, "folder")) fs.mkdirSync(this.folder, PRIVATE_FOLDER);
      const isFull = (statOwn(path, "file")?.size ?? 0) > SENT_LIST_BYTES;
      if (isFull) fs.renameSync(path, join(this.folder, SENT_LISTS[1]));
      fs.appendFileSync(path, `${ventId} ${sink}\n`, { mode: PRIVATE_FILE });
    } catch {
      // The list only informs: nothing is sent or held back because of it.
    }
  }

  /** The names of the sinks that got one of these vents, or are getting one right now. */
  sinksThatGot(ventIds: ReadonlySet<string>): string[] {
    const sending = this.list().filter(({ ventId, state }) => state === "sending" && ventIds.has(ventId));
    const sent = SENT_LISTS.flatMap((file) => this.withFile({ file }, (fd) => fs.readFileSync(fd, "utf8")) ?? [])
      .flatMap((text) => text.split("\n"))
      .map((line) => line.split(" "))
      .flatMap(([ventId = "", sink]) => (sink && ventIds.has(ventId) ? sink : []));
    return [...new Set([...sent, ...sending.map(({ sink }) => sink)])].sort();
  }

  private pathOf({ file }: Pick<Copy, "file">): string {
    return join(this.folder, file);
  }

  private retryPathOf({ sink, configId }: SinkQueue): string {
    return join(this.folder, `${sink}.${configId}.retry`);
  }

  private withFile<T>(copy: Pick<Copy, "file">, use: (fd: number) => T): T | undefined {
    const fd = unlessGone(() => openOwn(this.pathOf(copy), fs.constants.O_RDWR));
    if (fd === undefined) return undefined;
    try {
      return use(fd);
    } finally {
      fs.closeSync(fd);
    }
  }
}

/** Whether two copies go to the same sink. */
export function isSameQueue(one: SinkQueue, other: SinkQueue): boolean {
  return one.sink === other.sink && one.configId === other.configId;
}

/** The copies of each sink. */
export function queuesOf(copies: Copy[]): [Copy, ...Copy[]][] {
  return [...groupBy(copies, ({ sink, configId }) => `${sink}.${configId}`).values()] as [Copy, ...Copy[]][];
}

function inState({ recordedAt, ventId, sink, configId }: CopyIdentity, state: Copy["state"], until: number): Copy {
  const sender = state === "sending" ? [`${processSpace()}-${process.pid}`] : [];
  const file = [recordedAt, ventId, sink, configId, state, Math.ceil(until), ...sender].join(".");
  return { file, recordedAt, ventId, sink, configId, state, until };
}

function copyNamed(file: string): Copy | undefined {
  const [, recordedAt, ventId = "", sink = "", configId = "", named, until, sender] = FILE_NAME.exec(file) ?? [];
  if (!named) return undefined;
  const hasLapsed = named !== "refused" && (Number(until) <= Date.now() || (sender !== undefined && hasEnded(sender)));
  const state = hasLapsed ? "waiting" : (named as Copy["state"]);
  return { file, recordedAt: Number(recordedAt), ventId, sink, configId, state, until: Number(until) };
}

/** A process on another machine or in a sandbox cannot be seen from here, so it counts as running. */
function hasEnded(sender: string): boolean {
  const [space, pid] = sender.split("-");
  try {
    if (space === processSpace()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}

/** The same for all processes that know each other by the same process ids. */
function processSpace(): string {
  return sha256(`${hostname()} ${unlessGone(() => fs.readlinkSync("/proc/self/ns/pid"))}`).slice(0, 8);
}

function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
