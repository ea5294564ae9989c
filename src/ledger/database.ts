import pLimit from "p-limit";
import { explainStoreError } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import { pendingReceipts, settleReceipts } from "../store/receipts.ts";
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

/** The store and its ledger, kept up to date for one process. Calls yield as they work, so they take turns. */
export class Database {
  readonly store: Store;
  private ledger: Ledger | undefined;
  private readonly queue = pLimit(1);

  constructor(storeDir: string) {
    this.store = new Store(storeDir);
  }

  read<T>(work: (ledger: Ledger) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.settleIfAble();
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
        await settleReceipts(this.store);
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

  /** A store that cannot be written can still be read; its receipts wait. */
  private async settleIfAble(): Promise<void> {
    if (pendingReceipts(this.store).length === 0) return;
    try {
      await this.store.locked(() => settleReceipts(this.store));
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
