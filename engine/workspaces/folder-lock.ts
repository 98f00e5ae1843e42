// One server to a data folder.

import { mkdirSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { Refusal } from '../system/refusal.ts';
import { announcedServer, type DataFolder } from './data-folder.ts';

/**
 * Takes the folder and returns the function that gives it up. The lock is an open SQLite write transaction,
 * which is an operating-system file lock: exactly one contender gets it, and a crash cannot leave it behind.
 */
export function lockFolder(folder: DataFolder): () => void {
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
  const lock = new Sqlite(folder.lock, { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN IMMEDIATE');
  } catch (error) {
    lock.close();
    if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    const holder = announcedServer(folder);
    const where = holder ? ` at ${holder.url} (process ${holder.pid})` : '';
    throw new Refusal(409, 'folder_in_use', `Another server${where} is already using ${folder.root}.`);
  }
  const withdraw = (): void => {
    for (const path of [folder.server, folder.localToken]) rmSync(path, { force: true });
  };
  withdraw();
  return () => {
    withdraw();
    lock.close();
  };
}
