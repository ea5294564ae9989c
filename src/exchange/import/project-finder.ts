// Which project an imported vent belongs to.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Ledger } from "../../ledger/ledger.ts";
import { projectName, projectOf } from "../../ledger/projects.ts";
import type { Stamps } from "../../model/vent-record.ts";
import { getOrCreate, unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { checkoutOf, repoOfUrl } from "../../support/git.ts";
import { isAbsoluteAnywhere, userPath } from "../../support/paths.ts";
import type { PeerEntry } from "./peer-entry.ts";

export type ProjectStamps = Pick<Stamps, "project" | "repo">;

export class ProjectFinder {
  /** What `project=` named. It holds for every vent. */
  readonly given: ProjectStamps | undefined;
  private readonly known: string[];
  private readonly byFolder = new Map<string, ProjectStamps>();
  private readonly byName = new Map<string, ProjectStamps>();

  constructor(given: string | undefined, ledger: Ledger, caller: { cwd: string; env: NodeJS.ProcessEnv }) {
    // A bare name that an earlier import could not place must not compete with the project itself.
    const stored = ledger.vents.map(({ project }) => project).filter((project) => /[\\/]/.test(project));
    this.known = unique([projectOf(caller.cwd), ...stored]);
    this.given = given === undefined ? undefined : this.typed(given, userPath(given, caller));
  }

  /** A log that is kept in a checkout is about that checkout, wherever its authors had theirs. */
  ofEntry({ cwd = ".", projectName: name }: PeerEntry, logFolder: string): ProjectStamps {
    if (this.given) return this.given;
    if (name) return this.named(name);
    return getOrCreate(this.byFolder, cwd, () => {
      const isElsewhere = isAbsoluteAnywhere(cwd);
      const isHere = isAbsolute(cwd) && existsSync(cwd);
      const isInCheckout = existsSync(join(checkoutOf(logFolder).worktree, ".git"));
      return stampsAt(isHere || (isElsewhere && !isInCheckout) ? cwd : logFolder);
    });
  }

  /** The one project of that name which is known here, or else a project that is only a name. */
  named(written: string): ProjectStamps {
    return getOrCreate(this.byName, written.normalize("NFC"), (name) => {
      const [project = name, another] = this.calledBy(name);
      return { project: another ? name : project };
    });
  }

  private typed(given: string, path: string): ProjectStamps {
    const repo =
      repoOfUrl(given) ?? (/^[\w-]+(?:\.[\w-]+)+\/./.test(given) ? repoOfUrl(`https://${given}`) : undefined);
    const matches = this.calledBy(given);
    if (matches.length > 1) {
      throw new VentError("usage", `project=${given} could be ${matches.join(" or ")}. Give one of those.`);
    }
    if (matches[0]) return { project: matches[0] };
    if (existsSync(path)) return stampsAt(path);
    if (repo) return { repo };
    if (!/[\\/]/.test(given)) return { project: given };
    throw new VentError("not_found", `${path} does not exist. Give project= a folder, a repository's URL or a name.`);
  }

  private calledBy(name: string): string[] {
    const wanted = name.toLowerCase();
    return this.known.filter(
      (project) => projectName(project).toLowerCase() === wanted || project.endsWith(`/${wanted}`),
    );
  }
}

function stampsAt(folder: string): ProjectStamps {
  const { project, repo } = checkoutOf(folder);
  return { project, repo };
}
