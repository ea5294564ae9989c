import type { Category } from "../membrane/vocabulary.ts";
import type { Vent } from "./vent.ts";

/** The names that occur among some vents. */
export class Facets {
  readonly categories = new Set<Category>();
  readonly tags = new Set<string>();
  readonly tools = new Set<string>();
  readonly packages = new Set<string>();
  readonly projects = new Set<string>();

  add({ category, tags, tool, packageName, project }: Vent): void {
    this.categories.add(category);
    for (const tag of tags) this.tags.add(tag);
    if (tool) this.tools.add(tool);
    if (packageName) this.packages.add(packageName);
    if (project) this.projects.add(project);
  }
}
