import type { Static, TObject } from "sinclair-typebox";
import type { Action } from "../../src/actions/action.ts";
import { call } from "../../src/actions/execute.ts";
import { Keeper } from "../../src/recurrence/keeper.ts";

/** Calls actions on a store from this process, as a person would. */
export class Person {
  readonly keeper: Keeper;

  constructor(storeDir: string) {
    this.keeper = new Keeper(storeDir);
  }

  async call<Params extends TObject, Details extends object>(
    action: Action<Params, Details>,
    params: Static<Params>,
    cwd = this.keeper.store.paths.storeDir,
  ): Promise<Details> {
    return (await call(action, params, { door: "cli", role: "person", cwd, env: {} }, this.keeper)).details;
  }
}
