// One sync of one project: fetch the branches that changed, send ours, take theirs in, and send what that led to.
import type { Database } from "../../ledger/database.ts";
import { writeJoins } from "../../ledger/joins.ts";
import { CacheFile } from "../../store/cache.ts";
import type { SyncRemote } from "../../store/sync-settings.ts";
import { countOf, unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";
import { type ClosedGroup, closedAmong, openKeys } from "../import/imported.ts";
import type { ProjectStamps } from "../import/project-finder.ts";
import { applyErasures, newErasures } from "./erasures.ts";
import { type GitRemote, MAX_BRANCH_MIB } from "./git-remote.ts";
import { type Branch, type Received, readBranch, receive } from "./incoming.ts";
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

/** How the last sync that finished left things. Without it, the next one reads every branch. */
interface LastSync {
  tips: Record<string, string>;
  /** Of our own branch. */
  hash: string;
  ids: string[];
  erasedIds: string[];
}

export async function syncProject({ remote, git, member, stamps, db, source, progress }: SyncRequest): Promise<Synced> {
  const { project, machine } = member;
  const name = `sync-${sha256(JSON.stringify([shownUrl(remote.url), remote.prefix, project])).slice(0, 16)}.json`;
  const memory = new CacheFile<LastSync>(db.store.paths.storeDir, name);
  const [last] = memory.read();

  progress?.("Fetching…");
  const tips = await git.tips();
  const changed = [...tips.keys()].filter((each) => tips.get(each) !== last?.tips[each]);
  const files = await git.read(changed);
  const branches: Branch[] = [];
  const { wereOpen, hasErasures } = await db.read(async (ledger) => {
    for (const [owner, file] of files) branches.push(...[(await readBranch(owner, file, ledger)) ?? []].flat());
    return { wereOpen: openKeys(ledger), hasErasures: newErasures(erasedIn(branches), ledger, project).length > 0 };
  });

  const own = branches.find((branch) => branch.machine === machine);
  const ownFile = files.get(machine);
  const before = own
    ? { ids: own.ids, erasedIds: erasedIn([own]).map(({ erased }) => erased) }
    : tips.has(machine) && last;
  let hash = changed.includes(machine) ? ownFile && sha256(ownFile) : tips.has(machine) && last?.hash;
  const send = async (): Promise<Outgoing> => {
    const ours = await db.read((ledger) => outgoing(ledger, member));
    const hasLines = ours.ventIds.length + ours.eventIds.length + ours.erasedIds.length > 0;
    if (sha256(ours.text) === hash || !(hasLines || tips.has(machine))) return ours;
    assertFits(ours.text);
    progress?.("Sending…");
    tips.set(machine, await git.write(machine, ours.text, tips.get(machine)));
    hash = sha256(ours.text);
    return ours;
  };

  // Sending first means that a refused push changes nothing here. But nothing erased may be sent again,
  // and lines that only our branch has must not be written over.
  const mustReceiveFirst = hasErasures || (own !== undefined && own.vents.length + own.events.length > 0);
  const sentFirst = mustReceiveFirst ? undefined : await send();
  progress?.("Taking in…");
  const { erased, received, hasRewritten } = await db.write(async (ledger, writer) => {
    const erased = await applyErasures(erasedIn(branches), project, writer);
    const hasRewritten = (await writer.current()) !== ledger;
    return { erased, hasRewritten, received: await receive(branches, member, stamps, writer) };
  });
  const joins = await db.read((ledger) => joinsWithTeam(ledger, project, new Set(last?.ids)));
  const joined = (await writeJoins(joins, db, source)).length;
  const ours = sentFirst && joined === 0 && !hasRewritten ? sentFirst : await send();

  const unread = changed.filter((each) => !branches.some((branch) => branch.machine === each));
  const otherMachines = countOf([...tips.keys()], (each) => each !== machine);
  const toReadAgain = [...unread, ...branches.flatMap((branch) => (branch.postdated > 0 ? branch.machine : []))];
  for (const each of toReadAgain) if (each !== machine) tips.delete(each);
  const ids = [...ours.ventIds, ...ours.eventIds];
  await memory.replace([{ tips: Object.fromEntries(tips), hash: hash || "", ids, erasedIds: ours.erasedIds }]);

  const wasSent = new Set(before ? [...before.ids] : []);
  const wasErased = new Set([...(before ? before.erasedIds : []), ...erasedIn(branches).map((each) => each.erased)]);
  const teammates = branches.filter((branch) => branch !== own && branch.vents.length + branch.events.length > 0);
  return {
    sent: {
      vents: countOf(ours.ventIds, (id) => !wasSent.has(id)),
      decisions: countOf(ours.eventIds, (id) => !wasSent.has(id)),
      erasures: countOf(ours.erasedIds, (id) => !wasErased.has(id)),
    },
    received,
    authors: unique(teammates.map(({ author }) => author)),
    erased,
    joined,
    closed: await db.read((ledger) => closedAmong(wereOpen, ledger)),
    otherMachines,
    unreadBranches: unread.flatMap((each) => (each === machine ? [] : `${remote.prefix}/${each}`)),
    unreadableLines: branches.reduce((sum, { unreadable }) => sum + unreadable, 0),
    postdated: branches.reduce((sum, { postdated }) => sum + postdated, 0),
  };
}

function erasedIn(branches: readonly Branch[]): Branch["erased"] {
  return branches.flatMap(({ erased }) => erased);
}

function assertFits(text: string): void {
  if (Buffer.byteLength(text) <= MAX_BRANCH_MIB * 2 ** 20) return;
  const mend = "Archive reviewed groups to make room.";
  throw new VentError("limit", `This machine's vents for the project are over ${MAX_BRANCH_MIB} MiB. ${mend}`);
}
