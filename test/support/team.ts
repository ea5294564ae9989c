import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testStore } from "./store.ts";
import { tempDir } from "./temp.ts";

export const git = (folder, args, input) =>
  execFileSync("git", ["-C", folder, "-c", "user.name=t", "-c", "user.email=t@t.test", ...args], {
    input,
    encoding: "utf8",
  });

export function bareRepository(path = join(tempDir(), "team.git")) {
  git(".", ["init", "-q", "--bare", path]);
  return path;
}

/** The content of every object in a repository, reachable or not. */
export const everyObject = (remote) => git(remote, ["cat-file", "--batch-all-objects", "--batch"]);

export const branchesOf = (remote) => git(remote, ["branch", "--format=%(refname:short)"]).split("\n").filter(Boolean);

/** What the branches hold now. */
export const branchText = (remote) =>
  branchesOf(remote)
    .map((branch) => git(remote, ["show", `${branch}:agent-vent.jsonl`]))
    .join("");

/** A person with a store, a checkout of acme/shop and one of acme/bank. With a URL, shop is tied to it. */
export async function machine(name, url) {
  const store = testStore({ env: { PATH: process.env.PATH } });
  writeFileSync(join(store.home, ".gitconfig"), `[user]\nname = ${name}\n`);
  for (const project of ["shop", "bank"]) {
    git(store.home, ["init", "-q", project]);
    git(join(store.home, project), ["remote", "add", "origin", `https://git.test/acme/${project}.git`]);
  }
  if (url) await store.say(`sync add ${url}`);
  return Object.assign(store, {
    sync: () => store.say("sync"),
    inBank: (line) => store.say(line, { cwd: join(store.home, "bank") }),
    record: async (words) => (await store.say(`record ${words}`)).record,
    /** What every machine must agree on. */
    groups: () =>
      store.db.read(({ groups }) =>
        groups
          .filter(({ facets }) => facets.projects.has("git.test/acme/shop"))
          .map(({ key, state, flag, title, vents }) => ({
            key,
            state: flag ?? state,
            title,
            ids: vents.map(({ fields }) => fields.id).sort(),
          }))
          .sort((a, b) => (a.key < b.key ? -1 : 1)),
      ),
  });
}

export async function team(url = bareRepository()) {
  return { url, ada: await machine("Ada", url), bo: await machine("Bo", url), cy: await machine("Cy", url) };
}

export async function syncAll(...machines) {
  for (const each of [...machines, ...machines]) await each.sync();
}
