// A project is known by its repository's remote, such as github.com/acme/shop, or else by its root folder.
import { existsSync } from "node:fs";
import { optionalPath } from "../model/vent-record.ts";
import { getOrCreate } from "../support/collections.ts";
import { checkoutOf, mainFolderOf } from "../support/git.ts";
import { isAbsoluteAnywhere } from "../support/paths.ts";

/** Caches of the projects that stored folders and names stand for. */
const projectsByFolder = new Map<string, string>();
const projectsByName = new Map<string, string>();

/** The project that a folder belongs to now. */
export function projectOf(folder: string): string {
  const { repo, project: root } = checkoutOf(folder);
  const project = optionalPath(repo ?? root) ?? "";
  // The root may have got its remote since a stored line named it.
  if (projectsByName.has(root)) projectsByName.set(root, project);
  return project;
}

/** The project of a line with this `context`. Empty when the line does not say where it was written. */
export function projectOfStamps({ repo, project, cwd }: { repo?: unknown; project?: unknown; cwd?: unknown }): string {
  const name = repo || project;
  if (typeof name === "string") return projectNamed(name);
  return typeof cwd === "string" ? getOrCreate(projectsByFolder, cwd, projectOf) : "";
}

/** Whether a decision holds in a project. A change of state with no `projects` was stored before they were kept. */
export function covers({ projects, scope }: { projects?: readonly string[]; scope?: "all" }, project: string): boolean {
  if (scope === "all" || projects === undefined || project === "") return true;
  const wanted = projectNamed(project);
  return projects.some((name) => projectNamed(name) === wanted);
}

export function projectName(project: string): string {
  return (
    project
      .split(/[\\/]/)
      .findLast(Boolean)
      ?.replace(/(?<=.)\.git$/, "") ?? project
  );
}

/** A stored name is a repository, or a root whose repository is looked up. */
function projectNamed(name: string): string {
  return getOrCreate(projectsByName, name, lookUpProject);
}

function lookUpProject(name: string): string {
  const isRepo = !isAbsoluteAnywhere(name);
  const root = isRepo || existsSync(name) ? name : mainFolderOf(name);
  // A deleted root was a project of its own, not part of a repository that happens to lie above it.
  return !isRepo && existsSync(root) ? projectOf(root) : (optionalPath(root) ?? "");
}
