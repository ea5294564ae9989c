import { expect, test } from "vitest";
import { missing, read, scan, sessions, times, unread } from "./support.ts";

const failed = (command, output) => ({ command, output, exit: 1 });
const ok = (command) => ({ command, output: "done" });
const first = async (stepLists) => (await scan(sessions(stepLists))).findings[0];
const NO_TAG = failed("go test ./e2e", "package shop/e2e: build constraints exclude all Go files in /srv/app/e2e");
const NO_CARGO = failed("cargo test", "error: could not find `Cargo.toml` in `/srv/app` or any parent directory");
const NO_NETWORK = failed("gh pr list", "error connecting to api.example: could not resolve host");

test.each([
  [[missing("pnpm"), ok("npm test")], "npm", "`pnpm` is not on the PATH here. Use `npm` instead."],
  [
    [failed("python -m pytest a", "sh: python: command not found"), ok("python3 -m pytest a")],
    "python3",
    expect.stringMatching(/Use `python3` instead\.$/),
  ],
  [
    [failed("timeout 9 make all", "sh: timeout: command not found"), ok("make all")],
    "drop `timeout`",
    expect.stringMatching(/Leave out `timeout`\.$/),
  ],
  [
    [failed("pytest a", "E   ModuleNotFoundError: No module named 'shop'"), ok("PYTHONPATH=. pytest a -q")],
    "PYTHONPATH=.",
    "Plain `pytest` cannot load `shop` here. Add `PYTHONPATH=.`.",
  ],
  [
    [failed("git push", "fatal: The current branch a has no upstream branch."), ok("git push --set-upstream origin a")],
    "--set-upstream",
    expect.stringMatching(/add `--set-upstream`\.$/),
  ],
  [
    [failed("pytest -n auto a", "pytest: error: unrecognized arguments: -n"), ok("pytest a")],
    "drop `-n`",
    "`pytest` does not take `-n` here. Leave out `-n`.",
  ],
  [
    [
      failed("cargo test -p core-lib", "error: package ID specification `core-lib` did not match any packages"),
      ok("cargo test -p shop-core"),
    ],
    "shop-core",
    expect.stringMatching(/use `shop-core` instead of `core-lib`\.$/),
  ],
  [
    [failed("./gradlew check", "Unable to locate a Java Runtime."), ok("JAVA_HOME=$(java_home -v 17) ./gradlew check")],
    "JAVA_HOME=$(java_home -v 17)",
    expect.stringMatching(/add `JAVA_HOME=/),
  ],
  [
    [
      failed("pytest", "E   psycopg.OperationalError: connection failed"),
      ok("docker compose ps"),
      ok("docker compose up -d db"),
      ok("pytest"),
    ],
    "run `docker compose up -d db` first",
    expect.stringMatching(/first\.$/),
  ],
  [
    [missing("pytest"), ok("uv run pytest test")],
    "uv run pytest",
    "`pytest` is not on the PATH here. Use `uv run pytest` instead.",
  ],
  [
    [missing("pytest"), ok("source .venv/bin/activate && pytest test")],
    "run `source .venv/bin/activate` first",
    "`pytest` is not on the PATH here. Run `source .venv/bin/activate` first.",
  ],
  [
    [failed("pnpm test", "sh: vitest: command not found"), ok("pnpm install"), ok("pnpm test")],
    "run `pnpm install` first",
    "`vitest` is not on the PATH here. Run `pnpm install` first.",
  ],
  [
    [failed("gh pr diff 4 --stat", "unknown flag: --stat"), ok("gh pr diff 4 --name-only")],
    "--name-only",
    "`gh pr diff` does not take `--stat` here. Use `--name-only` instead.",
  ],
  [
    [failed("npm run type-check", 'npm error Missing script: "type-check"'), ok("npm run typecheck")],
    "typecheck",
    "There is no `type-check` script. Run `npm run typecheck` instead.",
  ],
  [
    [failed("wrap bun test", "error: unrecognized subcommand 'bun'"), ok("bun test")],
    "drop `wrap`",
    "`wrap` has no `bun` subcommand. Run `bun` directly, without `wrap`.",
  ],
  [
    [unread("/srv/app/lint.yml"), read("/srv/app/lint.yaml")],
    "lint.yaml",
    "There is no `lint.yml`. Use `lint.yaml` instead.",
  ],
  [
    [NO_TAG, ok("go test -tags e2e ./e2e")],
    "-tags=e2e",
    "If `go test` fails with “build constraints exclude all Go files in e2e”, add `-tags=e2e`.",
  ],
  [
    [NO_CARGO, ok("cd engine && cargo test")],
    "run it in `engine/`",
    expect.stringMatching(/, run it in `engine\/`\.$/),
  ],
  [
    [NO_NETWORK, { ...ok("gh pr list"), input: { command: "gh pr list", sandbox_permissions: "require_escalated" } }],
    'call it with `sandbox_permissions: "require_escalated"`',
    expect.stringMatching(/^If `gh pr list` fails with .*, call it with/),
  ],
  [
    [failed("npm run lint", "Code style issues found in 2 files."), ok("npm run format && npm run lint")],
    "run `npm run format` first",
    "Format changed files with `npm run format` before running `npm run lint`.",
  ],
])("what got through in three sessions is the correction: %#", async (steps, correction, rule) => {
  expect(await first(times(3, steps))).toMatchObject({ correction, rule });
});

test.each([
  ["only one session tried it", [[missing("pnpm"), ok("npm test")], [missing("pnpm")]]],
  ["sessions disagree", ["npm", "yarn", "bun"].map((other) => [missing("pnpm"), ok(`${other} test`)])],
  ["the retry failed too", times(3, [missing("pnpm"), failed("npm test", "1 failed")])],
  ["the retry's failure was hidden", times(3, [missing("pnpm"), { ...missing("npm"), exit: 0 }])],
  ["other work went on", times(3, [missing("pnpm"), ok("git status")])],
  [
    "it skips a hook",
    times(3, [failed("git commit -m a", "husky - pre-commit script failed"), ok("git commit -m a --no-verify")]),
  ],
  [
    "the retry was given something else to do",
    times(3, [
      failed("git push origin main", "remote: error: protected branch hook declined"),
      ok("git push -u origin fix"),
    ]),
  ],
  [
    "the retry only asked for help",
    times(3, [failed("plat status --env a", "No such option: --env"), ok("plat status --help")]),
  ],
  ["it forces", times(3, [failed("git add dist", "The following paths are ignored by one"), ok("git add -f dist")])],
])("there is no correction when %s", async (_, stepLists) => {
  const finding = await first(stepLists);
  expect(finding.sessions).toBe(stepLists.length);
  expect(finding).not.toHaveProperty("correction");
});

test("one session is enough for what the failed tool itself advised", async () => {
  const refused = failed("git branch -d a", "error: the branch 'a' is not fully merged\nhint: run 'git branch -D a'");
  expect(await first([[refused, ok("git branch -D a")], [refused], [refused]])).toMatchObject({ correction: "-D" });
});
