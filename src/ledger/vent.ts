import { AmendedVent } from "./amended-vent.ts";
import type { Group } from "./group.ts";

/** A vent as the ledger holds it, in its group. */
export class Vent extends AmendedVent {
  /** Undefined once retracted. */
  group: Group | undefined = undefined;
}
