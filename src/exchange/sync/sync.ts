// One sync of one project: fetch the branches that changed, send ours, take theirs in, and send what that led to.
import type { Database } from "../../ledger/database.ts";
import { writeJoins } from "../../ledger/joins.ts";
import { CacheFile } from "../../store/cache.ts";
import type { SyncRemote } from "../../store/sync-settings.ts";
import { countOf, unique } from "../../support/collections.ts";
import { sha256 } from "../../support/hash.ts";
import { type ClosedGroup, closedAmong, openKeys } from "../import/imported.ts";
import type { ProjectStamps } from "../import/project-finder.ts";
import { applyErasures, newErasures } from "./erasures.ts";
import type { GitRemote } from "./git-remote.ts";
import { type Branch, hasNewLines, type Received, readBranch, receive } from "./incoming.ts";
import { type Member, type Outgoing, outgoing } from "./outgoing.ts";
import { shownUrl } from "./remote-url.ts";
import { joinsWithTeam } from "./repeats.ts";

export interface Synced {
  sent: { vents: number; decisions: number; erasures: number };
  received: Received;
  /** Who the vents and decisions came from. */
  authors: string[];
  /** Vents that went from this store because a teammate erased them. */
  erased: number;
  /** The authors whose branches hold an erased vent until they sync. */
  yetToErase: string[];
  joined: number;
  closed: ClosedGroup[];
  otherMachines: number;
  /** Branches with no file of ours, one from a later release, or one that is too large. */
  unreadBranches: string[];
  unreadableLines: number;
  postdated: number;
}

export interface SyncRequest {
  remote: SyncRemote;
  git: GitRemote;
  member: Member;
  stamps: ProjectStamps;
  db: Database;
  /** Stored with the joins that the sync makes. */
  source: string;
  progress?(status: string): void;
}

/** What this machine's branch holds. */
interface OwnBranch {
  hash: string;
  /** Of its vents and events. */
  ids: string[];
  erasedIds: string[];
}

/** How the last sync that finished left things. Without it, the next one reads every branch. */
interface LastSync extends OwnBranch {
  tips: Record<string, string>;
}

interface Fetched {
  /** Each machine's commit. */
  tips: Map<string, string>;
  /** Those that changed since the last sync. */
  branches: Branch[];
  /** The machines whose branch changed, and could not be read. */
  unread: string[];
  own: OwnBranch;
}

export async function syncProject(request: SyncRequest): Promise<Synced> {
  const { remote, git, member, stamps, db, source, progress } = request;
  const { project, machine } = member;
  const name = sha256(JSON.stringify([shownUrl(remote.url), remote.prefix, project])).slice(0, 16);
  const lastSync = new CacheFile<LastSync>(db.store.paths.storeDir, `sync-${name}.json`);
  const [last] = lastSync.read();

  progress?.("Fetching…");
  const fetched = await fetchChanged(request, last);
  const { tips, branches, unread } = fetched;
  let { hash } = fetched.own;
  const send = async (): Promise<Outgoing> => {
    const ours = await db.read((ledger) => outgoing(ledger, member));
    const isEmpty = ours.ventIds.length + ours.eventIds.length + ours.erasedIds.length === 0;
    if (sha256(ours.text) === hash || (isEmpty && !tips.has(machine))) return ours;
    progress?.("Sending…");
    tips.set(machine, await git.write(machine, ours.text, tips.get(machine)));
    hash = sha256(ours.text);
    return ours;
  };

  // Sending first means that a refused push changes nothing here. But nothing erased may be sent again,
  // and lines that only our branch has must not be written over.
  const { wereOpen, mustReceiveFirst } = await db.read((ledger) => ({
    wereOpen: openKeys(ledger),
    mustReceiveFirst:
      newErasures(erasedIn(branches), ledger, project).length > 0 ||
      branches.some((branch) => branch.machine === machine && hasNewLines(branch)),
  }));
  const sentFirst = mustReceiveFirst ? undefined : await send();
  progress?.("Taking in…");
  const { erased, received, wasRewritten } = await db.write(async (ledger, writer) => ({
    erased: await applyErasures(erasedIn(branches), project, writer),
    wasRewritten: (await writer.current()) !== ledger,
    received: await receive(branches, member, stamps, writer),
  }));
  const joins = await db.read((ledger) => joinsWithTeam(ledger, project, new Set(last?.ids)));
  const joined = (await writeJoins(joins, db, source)).length;
  const ours = sentFirst && joined === 0 && !wasRewritten ? sentFirst : await send();

  const toReadAgain = [...unread, ...branches.flatMap((branch) => (branch.postdated > 0 ? branch.machine : []))];
  const done = Object.fromEntries([...tips].filter(([each]) => !toReadAgain.includes(each)));
  await lastSync.replace([{ tips: done, hash, ids: [...ours.ventIds, ...ours.eventIds], erasedIds: ours.erasedIds }]);
  const closed = await db.read((ledger) => closedAmong(wereOpen, ledger));
  return { ...summaryOf(fetched, ours, request), received, erased, joined, closed };
}

async function fetchChanged({ git, db, member }: SyncRequest, last: LastSync | undefined): Promise<Fetched> {
  const tips = await git.tips();
  const changed = [...tips.keys()].filter((machine) => tips.get(machine) !== last?.tips[machine]);
  const files = await git.read(changed);
  const isUnchanged = last && tips.has(member.machine) && !changed.includes(member.machine);
  const fetched: Fetched = {
    tips,
    branches: [],
    unread: [],
    own: isUnchanged ? last : { hash: "", ids: [], erasedIds: [] },
  };
  await db.read(async (ledger) => {
    for (const machine of changed) {
      const file = files.get(machine);
      const branch = file && (await readBranch(machine, file, ledger));
      if (branch) fetched.branches.push(branch);
      if (machine !== member.machine && !branch) fetched.unread.push(machine);
      if (machine === member.machine && branch) {
        fetched.own = { hash: sha256(file), ids: branch.ids, erasedIds: branch.erased.map(({ erased }) => erased) };
      }
    }
  });
  return fetched;
}

function summaryOf(
  { tips, branches, unread, own }: Fetched,
  ours: Outgoing,
  { member, remote }: SyncRequest,
): Omit<Synced, "received" | "erased" | "joined" | "closed"> {
  const wasSent = new Set(own.ids);
  const wasErased = new Set([...own.erasedIds, ...erasedIn(branches).map(({ erased }) => erased)]);
  const isErased = new Set(ours.erasedIds);
  const authorsOf = (test: (branch: Branch) => boolean): string[] =>
    unique(branches.filter((branch) => branch.machine !== member.machine && test(branch)).map(({ author }) => author));
  return {
    sent: {
      vents: countOf(ours.ventIds, (id) => !wasSent.has(id)),
      decisions: countOf(ours.eventIds, (id) => !wasSent.has(id)),
      erasures: countOf(ours.erasedIds, (id) => !wasErased.has(id)),
    },
    authors: authorsOf(hasNewLines),
    yetToErase: authorsOf(({ ids }) => ids.some((id) => isErased.has(id))),
    otherMachines: countOf([...tips.keys()], (machine) => machine !== member.machine),
    unreadBranches: unread.map((machine) => `${remote.prefix}/${machine}`),
    unreadableLines: branches.reduce((sum, { unreadable }) => sum + unreadable, 0),
    postdated: branches.reduce((sum, { postdated }) => sum + postdated, 0),
  };
}

function erasedIn(branches: readonly Branch[]): Branch["erased"] {
  return branches.flatMap(({ erased }) => erased);
}
