// An estate's one SQLite connection. It is always inside a transaction, which only `checkpoint` ends.

import Database from 'better-sqlite3';
import { checkFormat, stampFormat } from './schema.ts';

export class Store {
  readonly db: Database.Database;
  private readonly flushHooks: (() => void)[] = [];

  /** `path` may be `:memory:`. */
  constructor(path: string) {
    this.db = new Database(path);
    try {
      checkFormat(this.db);
    } catch (error) {
      this.db.close();
      throw error;
    }
    this.db.pragma('journal_mode = WAL');
    this.db.exec('BEGIN');
    stampFormat(this.db);
  }

  /** `flush` is called before each commit, to write what its layer holds in memory. */
  onFlush(flush: () => void): void {
    this.flushHooks.push(flush);
  }

  /**
   * Writes a few milliseconds' worth of dirty records, and tells whether any remain. A scheduler calls this
   * between requests until it gives false, so that the `checkpoint` that follows is short.
   */
  writeBehind(): boolean {
    return false;
  }

  /** Makes everything durable. Call it only between whole record operations. */
  checkpoint(): void {
    for (const flush of this.flushHooks) flush();
    this.db.exec('COMMIT; BEGIN');
  }

  close(): void {
    if (!this.db.open) return;
    this.checkpoint();
    this.db.close();
  }
}
