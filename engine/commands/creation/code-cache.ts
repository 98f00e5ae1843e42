// The JavaScript of each program. It is kept apart from the object, so that it never travels with one.

import type { Database } from 'better-sqlite3';
import type { Estate } from '../../system/estate.ts';
import type { SystemObject } from '../../system/objects.ts';
import type { ParameterDescription } from '../../system/programs.ts';
import { ENGINE_VERSION } from '../../system/version.ts';

export interface GeneratedCode {
  code: string;
  parameters: ParameterDescription[];
}

export class CodeCache {
  /** The back end's option. Tests turn it off before they compile anything. */
  registers = true;
  private readonly db: Database;

  constructor(estate: Estate) {
    this.db = estate.store.db;
    this.db.exec(`CREATE TABLE IF NOT EXISTS program_code (
      object INTEGER PRIMARY KEY, version TEXT NOT NULL, code TEXT NOT NULL, parameters TEXT NOT NULL)`);
    estate.objects.onDelete('*PGM', ({ id }) => this.db.prepare('DELETE FROM program_code WHERE object = ?').run(id));
  }

  /** Finds nothing for a program that another build of the engine compiled. */
  find({ id }: SystemObject): GeneratedCode | undefined {
    const row = this.db
      .prepare<[number, string], { code: string; parameters: string }>(
        'SELECT code, parameters FROM program_code WHERE object = ? AND version = ?',
      )
      .get(id, ENGINE_VERSION);
    return row && { code: row.code, parameters: JSON.parse(row.parameters) };
  }

  save({ id }: SystemObject, { code, parameters }: GeneratedCode): void {
    this.db
      .prepare('INSERT OR REPLACE INTO program_code VALUES (?, ?, ?, ?)')
      .run(id, ENGINE_VERSION, code, JSON.stringify(parameters));
  }
}
