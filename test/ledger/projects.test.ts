import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { covers, projectOf } from "../../src/ledger/projects.ts";
import { checkoutOf, repoOfUrl } from "../../src/support/git.ts";
import { oldEvent, oldVent, testStore } from "../support/store.ts";
import { tempDir } from "../support/temp.ts";

const SETTINGS = ["user.name=t", "user.email=t@example.com", "protocol.file.allow=always"].flatMap((s) => ["-c", s]);
const git = (cwd, line) => execFileSync("git", [...SETTINGS, ...line.split(" ")], { cwd, stdio: "ignore" });

function repository(home, name, remote?) {
  const root = join(home, name);
  mkdirSync(root, { recursive: true });
  git(root, "init -b main");
  git(root, "commit --allow-empty -m start");
  if (remote) git(root, `remote add origin ${remote}`);
  return root;
}

test.each([
  ["git@github.com:Acme/Shop.git", "github.com/acme/shop"],
  ["https://github.com/acme/shop/", "github.com/acme/shop"],
  ["https://ann:p@ss/w0rd@github.com/acme/shop.git?token=abc", "github.com/acme/shop"],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "github.com/acme/shop"],
  ["git@github.com-work:acme/shop", "github.com/acme/shop"],
  ["git+ssh://git@gitlab.example.com:2222/a/b/shop.git", "gitlab.example.com/a/b/shop"],
  ["git@ssh.dev.azure.com:v3/acme/web/shop", "dev.azure.com/acme/web/shop"],
  ["https://acme@dev.azure.com/acme/web/_git/shop", "dev.azure.com/acme/web/shop"],
  ["https://git.example.com/scm/web/shop.git", "git.example.com/web/shop"],
  ["/srv/git/shop.git", undefined],
  ["C:\\git\\shop", undefined],
])("the remote %s is %s", (url, repo) => expect(repoOfUrl(url)).toBe(repo));

describe("a checkout", () => {
  test("is known by upstream before origin", () => {
    const root = repository(tempDir(), "fork", "git@example.com:ann/shop.git");
    expect(projectOf(root)).toBe("example.com/ann/shop");
    git(root, "remote add upstream https://example.com/acme/shop");
    expect(projectOf(root)).toBe("example.com/acme/shop");
  });

  test("of a local repository, bare or not, is that repository's project", () => {
    const home = tempDir();
    const root = repository(home, "shop");
    for (const line of ["shop copy", "--bare shop hub.git", `file://${home}/hub.git far`]) git(home, `clone ${line}`);
    expect(["copy", "far"].map((name) => projectOf(join(home, name)))).toEqual([root, root]);
  });

  test("of a submodule is one project with its worktrees, and not its parent's", () => {
    const home = tempDir();
    const [app, lib] = [repository(home, "app"), repository(home, "lib")];
    git(app, `submodule add ${lib} vendor/lib`);
    git(join(app, "vendor/lib"), "remote remove origin");
    git(join(app, "vendor/lib"), `worktree add -b fix ${home}/fix`);
    expect(checkoutOf(join(home, "fix"))).toMatchObject({ project: join(app, "vendor/lib"), branch: "fix" });
    expect(projectOf(join(app, "vendor/lib"))).toBe(join(app, "vendor/lib"));
  });

  test("beside a .bare folder is named for the folder above", () => {
    const home = tempDir();
    repository(home, "source");
    git(home, "clone --bare source shop/.bare");
    git(join(home, "shop/.bare"), "remote remove origin");
    writeFileSync(join(home, "shop/.git"), "gitdir: ./.bare\n");
    git(join(home, "shop"), "worktree add main");
    expect(["shop", "shop/main"].map((name) => projectOf(join(home, name)))).toEqual(Array(2).fill(join(home, "shop")));
  });

  test("of a bare repository is one project with the lines that name only that folder", () => {
    const home = tempDir();
    repository(home, "source");
    git(home, "clone --bare source shop.git");
    git(join(home, "shop.git"), "remote set-url origin git@example.com:acme/shop");
    git(join(home, "shop.git"), "worktree add ../main main");
    expect(covers({ projects: [join(home, "shop.git")] }, projectOf(join(home, "main")))).toBe(true);
  });

  test("is not begun by an empty .git folder, and has no branch under reftable", () => {
    const root = repository(tempDir(), "shop");
    mkdirSync(join(root, "web/.git"), { recursive: true });
    expect(checkoutOf(join(root, "web"))).toMatchObject({ project: root, branch: "main" });
    writeFileSync(join(root, ".git/HEAD"), "ref: refs/heads/.invalid\n");
    expect(checkoutOf(root)).toMatchObject({ project: root, branch: undefined });
  });
});

test.each([
  ["/gone/shop/.worktrees/3/cmd/cli", "/gone/shop"],
  ["/gone/shop/.claude/worktrees/fix", "/gone/shop"],
  ["/gone/my-shop-worktrees/fix/src", "/gone/my-shop"],
  ["/gone/shop.worktrees/fix", "/gone/shop"],
  ["C:\\code\\shop\\.worktrees\\fix", "C:\\code\\shop"],
  ["/Users/ann/.codex/worktrees/ab12/shop/src", "/Users/ann/.codex/worktrees/shop"],
  ["/Users/ann/.cursor/worktrees/shop/xyz", "/Users/ann/.cursor/worktrees/shop"],
  ["/Users/ann/worktrees/shop/fix", "/Users/ann/worktrees/shop"],
  ["/gone/shop/src", "/gone/shop/src"],
])("the missing folder %s belongs to %s", (folder, project) => expect(projectOf(folder)).toBe(project));

test("a deleted worktree joins the repository that is still here", () => {
  const root = repository(tempDir(), "shop", "git@example.com:acme/shop.git");
  expect(projectOf(`${root}-worktrees/fix`)).toBe("example.com/acme/shop");
});

test("two clones and an old line with only a path are one project, found by any of its names", async () => {
  const store = testStore();
  const first = repository(store.home, "one", "git@example.com:acme/shop.git");
  const second = repository(store.home, "two", "https://ann:hunter2hunter2@example.com/acme/shop");
  store.write("vents.jsonl", [oldVent("bug:a", { context: { project: first } })]);
  const { record, recurrenceGroup } = await store.say("record Something broke again key=bug:a", { cwd: second });
  expect([record.context.repo, recurrenceGroup.projects]).toEqual(["example.com/acme/shop", ["shop"]]);
  expect(store.text()).not.toContain("hunter2");
  for (const name of ["Shop", "two", "acme/shop", first]) {
    expect(await store.keys(`review project=${name}`), name).toEqual(["bug:a"]);
  }
  expect(covers({ projects: [first] }, projectOf(second))).toBe(true);
});

test("a reworded vent joins its group from another clone", async () => {
  const store = testStore();
  const [one, two] = ["one", "two"].map((name) => repository(store.home, name, "git@example.com:acme/shop.git"));
  await store.say("record pnpm is not installed in the sandbox", { cwd: one });
  expect((await store.say("record The sandbox has no pnpm installed", { cwd: two })).recurrenceGroup.count).toBe(2);
});

describe("a decision", () => {
  const HANGS = "record npm test hangs forever";
  const inBank = (store) => store.say(HANGS, { cwd: join(store.home, "bank") });

  test.each(["dismissed", "resolved"])("that a group is %s covers only the projects it had", async (state) => {
    const store = testStore();
    const key = (await store.say(HANGS)).record.recurrenceKey;
    await store.say(`workaround approve ${key} Pass --runInBand`);
    await store.say(`review set ${state} ${key}`);
    const { recurrenceGroup } = await inBank(store);
    expect([recurrenceGroup.reviewState, recurrenceGroup.flag, recurrenceGroup.approvedWorkaround]).toEqual([
      "new",
      undefined,
      undefined,
    ]);
    expect(await store.keys("review")).toEqual([key]);
    expect((await store.group(key)).reopenedIn).toEqual(["bank"]);
    await store.say(`review set ${state} ${key}`);
    expect(await store.keys("review")).toEqual([]);
  });

  test("that has failed in its own project is not called regressed in another", async () => {
    const store = testStore();
    await store.say(`resolve ${(await store.say(HANGS)).record.recurrenceKey}`);
    expect((await store.say(HANGS)).recurrenceGroup.flag).toBe("regressed");
    expect((await inBank(store)).recurrenceGroup).not.toHaveProperty("flag");
  });

  test("that was stored without projects covers all", async () => {
    const store = testStore();
    const { recurrenceKey } = (await store.say(HANGS)).record;
    const createdAt = new Date(Date.now() + 10).toISOString();
    store.write("review-events.jsonl", [oldEvent({ recurrenceKey, state: "dismissed", createdAt })]);
    expect((await inBank(store)).recurrenceGroup.reviewState).toBe("dismissed");
  });
});
