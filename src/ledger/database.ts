import pLimit from "p-limit";
import { explainStoreError } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import { pendingFiles } from "../store/pending.ts";
import { settleReceipts } from "../store/receipts.ts";
import { Store } from "../store/store.ts";
import { systemCode } from "../support/errors.ts";
import { Ledger } from "./ledger.ts";
import { applyEvidence } from "./verdicts.ts";

export interface Writer {
  /** Appends durably and gives the ledger as it then stands. */
  append<T extends { id: string }>(log: Log<T>, entries: readonly T[]): Promise<Ledger>;
  /** The ledger as it stands now. */
  current(): Promise<Ledger>;
}

/** The store and its ledger, kept up to date for one process. Calls are queued, since each yields as it works. */
export class Database {
  readonly store: Store;
  private ledger: Ledger | undefined;
  private readonly queue = pLimit(1);

  constructor(storeDir: string) {
    this.store = new Store(storeDir);
  }

  read<T>(work: (ledger: Ledger) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.finishPendingIfAble();
      return work(await this.current());
    });
  }

  /** `prepare` does the slow part of a first call before the lock is taken, so that other processes need not wait. */
  write<T>(
    work: (ledger: Ledger, writer: Writer) => Promise<T>,
    prepare?: (ledger: Ledger) => Promise<unknown>,
  ): Promise<T> {
    const current = (): Promise<Ledger> => this.current();
    const writer: Writer = { current, append: (log, entries) => log.append(entries).then(current) };
    return this.inTurn(async () => {
      const ledger = await current();
      await prepare?.(ledger);
      return this.store.locked(async () => {
        await this.finishPending();
        return work(await current(), writer);
      });
    });
  }

  private async current(): Promise<Ledger> {
    await this.store.refresh();
    const ledger = this.ledger?.canCatchUp() ? this.ledger : new Ledger(this.store);
    this.ledger = undefined;
    await ledger.catchUp();
    applyEvidence(ledger);
    this.ledger = ledger;
    return ledger;
  }

  /** Finishes what a process that was killed left half done. Call with the lock held. */
  private async finishPending(): Promise<void> {
    await settleReceipts(this.store);
    if (pendingFiles(this.store.paths.storeDir, "erasure").length === 0) return;
    await (await import("../store/erasure.ts")).finishErasures(this.store);
  }

  /** A store that cannot be written can still be read. */
  private async finishPendingIfAble(): Promise<void> {
    if (pendingFiles(this.store.paths.storeDir, "receipt", "erasure").length === 0) return;
    try {
      await this.store.locked(() => this.finishPending());
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue(work).catch((error) => {
      throw explainStoreError(error, this.store.paths.storeDir);
    });
  }
}
