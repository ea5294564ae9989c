import { Optional, Object as Params } from "sinclair-typebox";
import type { GitRemote } from "../../exchange/sync/git-remote.ts";
import type { Member } from "../../exchange/sync/outgoing.ts";
import { remoteUrl, shownUrl } from "../../exchange/sync/remote-url.ts";
import { text } from "../../grammar/field.ts";
import { covers, projectName, projectOf } from "../../ledger/projects.ts";
import { ID_LIMIT, optionalName } from "../../model/vent-record.ts";
import { changeSyncSettings, readSyncSettings, type SyncRemote } from "../../store/sync-settings.ts";
import { VentError } from "../../support/errors.ts";
import { checkoutOf } from "../../support/git.ts";
import { sha256 } from "../../support/hash.ts";
import { homeOf, isAbsoluteAnywhere } from "../../support/paths.ts";
import { type SyncLink, syncAddView, syncRemoveView, syncView } from "../../views/sync.ts";
import { type Context, defineAction } from "../action.ts";

const common = { section: "Share", role: "person" } as const;

export const sync = defineAction({
  ...common,
  usage: "sync",
  about: "Send this project's vents and decisions to its remote, and take in teammates'",
  params: Params({}),
  async run(_, context) {
    const { syncProject } = await import("../../exchange/sync/sync.ts");
    const { remote, machine } = remoteHere(context);
    const { project, repo } = checkoutOf(context.cwd);
    const git = await gitFor(remote, context);
    const member = memberOf(remote, machine, context);
    const synced = await syncProject({ ...context, remote, git, member, stamps: { project, repo } });
    return { ...linkOf(remote, machine), ...synced };
  },
  view: syncView,
});

export const addRemote = defineAction({
  ...common,
  usage: "sync add <url>",
  about: "Tie this project to a git remote, and show what would be sent",
  params: Params({
    url: text("url", { expects: "the URL of a git repository" }),
    author: Optional(text("author", { expects: "the name that teammates see" })),
  }),
  async run({ url: typed, author: given }, context) {
    const { db, cwd } = context;
    const { outgoing } = await import("../../exchange/sync/outgoing.ts");
    const url = remoteUrl(typed, context);
    const project = projectOf(cwd);
    const { remotes } = readSyncSettings(db.store.paths.storeDir);
    const earlier = remotes.find((each) => isFor(each, project));
    const prefix = earlier?.prefix ?? prefixFor(project);
    if (earlier && shownUrl(earlier.url) !== shownUrl(url)) {
      const mend = `To change that, first run: ${context.command("sync", "remove")}`;
      throw new VentError("refused", `${projectName(project)} already syncs with ${shownUrl(earlier.url)}. ${mend}`);
    }
    const namesake = remotes.find(
      (each) => each !== earlier && each.prefix === prefix && shownUrl(each.url) === shownUrl(url),
    );
    if (namesake) {
      const mend = "Give them git remotes to tell them apart, or use another URL.";
      throw new VentError("refused", `${namesake.project} has the same name, and would be pooled with it. ${mend}`);
    }

    const git = await gitFor({ url, prefix }, context);
    const tips = await git.tips();
    const name = optionalName(given ?? earlier?.author ?? (await git.userName()), ID_LIMIT);
    await changeSyncSettings(db.store, ({ machine, remotes }) => [
      ...remotes.filter((each) => !isFor(each, project)),
      { project, url, prefix, author: name ?? `machine ${machine.slice(0, 6)}` },
    ]);
    const { remote, machine } = remoteHere(context);
    const { ventIds, eventIds } = await db.read((ledger) => outgoing(ledger, memberOf(remote, machine, context)));
    tips.delete(machine);
    return { ...linkOf(remote, machine), otherMachines: tips.size, vents: ventIds.length, decisions: eventIds.length };
  },
  view: syncAddView,
});

export const removeRemote = defineAction({
  ...common,
  usage: "sync remove",
  about: "Stop syncing this project; what was sent and received stays",
  worksPastLimit: true,
  params: Params({}),
  async run(_, context) {
    const { remote, machine } = remoteHere(context);
    await changeSyncSettings(context.db.store, ({ remotes }) =>
      remotes.filter(({ project }) => project !== remote.project),
    );
    return linkOf(remote, machine);
  },
  view: syncRemoveView,
});

function remoteHere({ db, cwd, command }: Context): { remote: SyncRemote; machine: string } {
  const { remotes, machine } = readSyncSettings(db.store.paths.storeDir);
  const project = projectOf(cwd);
  const remote = remotes.find((each) => isFor(each, project));
  if (remote) return { remote, machine };
  const mend = `Tie it to one with: ${command("sync", "add", "<url>")}`;
  throw new VentError("not_found", `${projectName(project)} syncs with no remote. ${mend}`);
}

function isFor(remote: SyncRemote, project: string): boolean {
  return covers({ projects: [remote.project] }, project);
}

/** The start of the project's branch names. It is the same on every machine, so only the name of a folder is used. */
function prefixFor(project: string): string {
  const name = projectName(project).normalize("NFC").toLowerCase();
  const isFolder = isAbsoluteAnywhere(project);
  const readable = name.match(/[a-z\d]+/g)?.slice(0, 4) ?? [];
  return `agent-vent/${[...readable, sha256(isFolder ? name : project).slice(0, 8)].join("-")}`;
}

async function gitFor(
  remote: Pick<SyncRemote, "url" | "prefix">,
  { db, env, signal, via }: Context,
): Promise<GitRemote> {
  const { GitRemote } = await import("../../exchange/sync/git-remote.ts");
  return new GitRemote(remote, { storeDir: db.store.paths.storeDir, env, signal, mayPrompt: via === "cli" });
}

function memberOf({ author }: SyncRemote, machine: string, { cwd, env }: Context): Member {
  return { project: projectOf(cwd), machine, author, home: homeOf(env) };
}

function linkOf({ project, url, prefix, author }: SyncRemote, machine: string): SyncLink {
  return { project, remote: shownUrl(url), branch: `${prefix}/${machine}`, author };
}
