// Subsystem descriptions, which say from which job queues jobs are taken, and how many at a time.

import type { Database } from 'better-sqlite3';
import type { QualifiedName } from '../../values/layout.ts';
import type { Objects, SystemObject } from '../objects.ts';

/** Null is *NOMAX. */
export type Limit = number | null;

export interface QueueEntry {
  queue: QualifiedName;
  sequence: number;
  maxActive: Limit;
  /** For priorities 1 to 9. */
  maxByPriority: Limit[];
  /** Made together with its queue by a tool, and so deleted with it. */
  automatic?: boolean;
}

export interface Subsystem {
  maxJobs: Limit;
  entries: QueueEntry[];
}

export function sameName(left: QualifiedName, right: QualifiedName): boolean {
  return left.name === right.name && left.library === right.library;
}

export function nameOf({ library, name }: QualifiedName): QualifiedName {
  return { library, name };
}

/** Each with its job queue and that queue's MAXACT, as IBM ships them. */
const SUPPLIED: [string, QualifiedName, Limit][] = [
  ['QBATCH', { library: 'QGPL', name: 'QBATCH' }, 1],
  ['QSYSWRK', { library: 'QSYS', name: 'QSYSNOMAX' }, null],
  ['QUSRWRK', { library: 'QSYS', name: 'QUSRNOMAX' }, null],
];

export class Subsystems {
  /** In the order in which they were started. */
  private started: SystemObject[];

  constructor(
    private readonly objects: Objects,
    private readonly db: Database,
  ) {
    db.exec('CREATE TABLE IF NOT EXISTS active_subsystems (sequence INTEGER PRIMARY KEY, object INTEGER NOT NULL)');
    const select = 'SELECT library, name FROM active_subsystems JOIN objects ON id = object ORDER BY sequence';
    const rows = db.prepare<[], QualifiedName>(select).all();
    this.started = rows.map(({ library, name }) => objects.require(name, '*SBSD', library));
    for (const [name, queue, maxActive] of SUPPLIED) {
      if (!objects.find(queue.name, '*JOBQ', queue.library)) objects.create({ ...queue, type: '*JOBQ' });
      if (objects.find(name, '*SBSD', 'QSYS')) continue;
      const definition: Subsystem = { maxJobs: null, entries: [{ queue, sequence: 10, maxActive, maxByPriority: [] }] };
      this.start(objects.create({ library: 'QSYS', name, type: '*SBSD', definition }));
    }
  }

  get active(): readonly SystemObject[] {
    return this.started;
  }

  start(subsystem: SystemObject): void {
    this.db.prepare('INSERT INTO active_subsystems VALUES (NULL, ?)').run(subsystem.id);
    this.started.push(subsystem);
  }

  stop(subsystem: SystemObject): void {
    this.db.prepare('DELETE FROM active_subsystems WHERE object = ?').run(subsystem.id);
    this.started = this.started.filter((other) => other !== subsystem);
  }

  describe(subsystem: SystemObject): Subsystem {
    return this.objects.definition<Subsystem>(subsystem);
  }

  entryFor(subsystem: SystemObject, queue: QualifiedName): QueueEntry | undefined {
    return this.describe(subsystem).entries.find((entry) => sameName(entry.queue, queue));
  }

  /** Adds or replaces the entry for a queue, or without `entry` removes it. */
  setEntry(subsystem: SystemObject, queue: QualifiedName, entry?: QueueEntry): void {
    const description = this.describe(subsystem);
    const others = description.entries.filter((other) => !sameName(other.queue, queue));
    const entries = [...others, ...(entry ? [entry] : [])].sort((left, right) => left.sequence - right.sequence);
    this.objects.saveContents(subsystem, { ...description, entries });
  }

  /** A queue belongs to the first subsystem that started with an entry for it. */
  serving(queue: QualifiedName): { subsystem: SystemObject; entry: QueueEntry } | undefined {
    for (const subsystem of this.started) {
      const entry = this.entryFor(subsystem, queue);
      if (entry) return { subsystem, entry };
    }
    return undefined;
  }

  /** Has subsystem QBATCH take jobs from the queue. */
  attach(queue: QualifiedName, maxActive: Limit): void {
    const subsystem = this.objects.require('QBATCH', '*SBSD', 'QSYS');
    const sequence = (this.describe(subsystem).entries.at(-1)?.sequence ?? 0) + 1;
    this.setEntry(subsystem, queue, { queue: nameOf(queue), sequence, maxActive, maxByPriority: [], automatic: true });
  }
}
