// Spooled files, as text: lines end in \n and a form feed starts a new page. They are stored in pieces.

import type { Database } from 'better-sqlite3';
import type { Store } from '../store/store.ts';
import type { Job } from './job.ts';
import { LIMITS } from './limits.ts';

export interface SpooledFile {
  /** The job's number. */
  job: string;
  /** From 1 within the job. */
  number: number;
  name: string;
  userData: string;
  /** In characters. */
  size: number;
}

export interface SpoolWriter {
  readonly number: number;
  /** Ends the job if it has spooled more than the limit. There is nothing to close. */
  write(text: string): void;
}

const PIECE_CHARACTERS = 65_536;

class SpoolUsage {
  files = 0;
  characters = 0;
}

export class Spool {
  private readonly db: Database;
  private readonly unsaved = new Map<SpooledFile, string>();

  constructor(store: Store) {
    this.db = store.db;
    this.db.exec(`
      CREATE TABLE IF NOT EXISTS spooled_files (
        job TEXT NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL, userData TEXT NOT NULL, size INTEGER NOT NULL,
        PRIMARY KEY (job, number));
      CREATE TABLE IF NOT EXISTS spool_pieces (
        job TEXT NOT NULL, number INTEGER NOT NULL, start INTEGER NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (job, number, start))`);
    store.onFlush(() => this.flush());
  }

  create(job: Job, name: string, userData = ''): SpoolWriter {
    const usage = job.attached(SpoolUsage);
    if (usage.files === LIMITS.spooledFiles) throw job.stop('SFX1004', [LIMITS.spooledFiles, 'spooled files']);
    const file: SpooledFile = { job: job.number, number: ++usage.files, name, userData, size: 0 };
    this.db.prepare('INSERT INTO spooled_files VALUES (@job, @number, @name, @userData, @size)').run(file);
    const write = (text: string): void => {
      usage.characters += text.length;
      if (usage.characters > LIMITS.spoolCharacters && !job.ending) {
        throw job.stop('SFX1004', [LIMITS.spoolCharacters, 'characters of spooled output']);
      }
      const pending = (this.unsaved.get(file) ?? '') + text;
      this.unsaved.set(file, pending);
      if (pending.length >= PIECE_CHARACTERS) this.save(file, pending);
    };
    return { number: file.number, write };
  }

  /** How many files an active job has made. */
  countOf(job: Job): number {
    return job.attached(SpoolUsage).files;
  }

  list(job: string): SpooledFile[] {
    this.flush();
    return this.db.prepare<[string], SpooledFile>('SELECT * FROM spooled_files WHERE job = ? ORDER BY number').all(job);
  }

  /** `start` and `length` count characters. */
  read({ job, number, size }: SpooledFile, start = 0, length = size): string {
    const pieces = this.db
      .prepare<[object], { start: number; text: string }>(
        `SELECT start, text FROM spool_pieces WHERE job = @job AND number = @number AND start < @end AND start >=
          (SELECT max(start) FROM spool_pieces WHERE job = @job AND number = @number AND start <= @start)
        ORDER BY start`,
      )
      .all({ job, number, start, end: start + length });
    const skipped = start - (pieces[0]?.start ?? 0);
    return pieces
      .map((piece) => piece.text)
      .join('')
      .slice(skipped, skipped + length);
  }

  deleteAll(job: string): void {
    this.flush();
    this.db.prepare('DELETE FROM spool_pieces WHERE job = ?').run(job);
    this.db.prepare('DELETE FROM spooled_files WHERE job = ?').run(job);
  }

  private flush(): void {
    for (const [file, text] of this.unsaved) this.save(file, text);
  }

  private save(file: SpooledFile, text: string): void {
    this.unsaved.delete(file);
    if (text === '') return;
    this.db.prepare('INSERT INTO spool_pieces VALUES (@job, @number, @size, @text)').run({ ...file, text });
    file.size += text.length;
    this.db.prepare('UPDATE spooled_files SET size = @size WHERE job = @job AND number = @number').run(file);
  }
}
