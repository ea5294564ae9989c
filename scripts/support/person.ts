import type { Static, TObject } from "sinclair-typebox";
import type { Action } from "../../src/actions/action.ts";
import { call } from "../../src/actions/execute.ts";
import { Database } from "../../src/ledger/database.ts";

/** Calls actions on a store from this process, as a person would. */
export class Person {
  readonly db: Database;

  constructor(storeDir: string) {
    this.db = new Database(storeDir);
  }

  async call<Params extends TObject, Details extends object>(
    action: Action<Params, Details>,
    params: Static<Params>,
    cwd = this.db.store.paths.storeDir,
  ): Promise<Details> {
    return (await call(action, params, { via: "cli", role: "person", cwd, env: {} }, this.db)).details;
  }
}
