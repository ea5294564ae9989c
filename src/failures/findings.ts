import { obtain } from "../support/collections.ts";
import { paced } from "../support/pace.ts";
import { type Finding, type Sighting, Wall } from "./wall.ts";

/** What a scan has found so far, over all its logs. */
export class Findings {
  noise = 0;
  readonly #seen = new Set<string>();
  readonly #walls = new Map<string, Wall>();
  readonly #since: number | undefined;

  constructor(since: number | undefined) {
    this.#since = since;
  }

  get failures(): number {
    return this.#seen.size;
  }

  /** Counts a failure, unless it is too old or a copy of one already counted. */
  admit(key: string, at: number): boolean {
    if (this.#seen.has(key) || (this.#since !== undefined && at < this.#since)) return false;
    this.#seen.add(key);
    return true;
  }

  add(sighting: Sighting): Wall {
    const wall = obtain(this.#walls, sighting.diagnosis.signature, () => new Wall(sighting));
    wall.add(sighting);
    return wall;
  }

  /** Heaviest first. Equals stay in the order they were found in. */
  async ranked(): Promise<Finding[]> {
    const weighed: { finding: Finding; weight: number }[] = [];
    await paced([...this.#walls.values()], (wall) => weighed.push({ finding: wall.toFinding(), weight: wall.weight }));
    return weighed.sort((a, b) => b.weight - a.weight).map(({ finding }) => finding);
  }
}
