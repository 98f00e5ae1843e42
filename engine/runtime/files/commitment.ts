// A job's commitment definitions: starting and ending them, and their boundaries.

import { CommitCycle, type LockLevel } from '../../store/commit-cycle.ts';
import type { ActivationGroup } from '../../system/activations.ts';
import type { Job } from '../../system/job.ts';
import { Fault } from '../../values/fault.ts';
import { currentGroup } from '../calls.ts';
import { OpenFiles } from './open-files.ts';

type CommitScope = ActivationGroup | '*JOB';

class Definitions {
  readonly byScope = new Map<CommitScope, CommitCycle>();

  constructor(private readonly job: Job) {
    job.onEnd(() => {
      for (const scope of this.byScope.keys()) this.abandon(scope);
    });
  }

  /** Rolls back what is pending, and gives how many changes that was. */
  end(scope: CommitScope): number {
    const cycle = this.byScope.get(scope);
    const pending = cycle?.changes ?? 0;
    cycle?.rollBack();
    this.byScope.delete(scope);
    return pending;
  }

  abandon(scope: CommitScope): void {
    const pending = this.end(scope);
    if (pending > 0) this.job.send('CPF8356', 'DIAG', [pending]);
  }
}

/** A program uses its activation group's definition if there is one, and otherwise the job's. */
function currentScope(job: Job): CommitScope {
  const group = currentGroup(job);
  return job.attached(Definitions).byScope.has(group) ? group : '*JOB';
}

/** The cycle that the running program's files would join. */
export function currentCycle(job: Job): CommitCycle | undefined {
  return job.attached(Definitions).byScope.get(currentScope(job));
}

function cycleAtBoundary(job: Job): CommitCycle {
  const cycle = currentCycle(job);
  if (!cycle) throw new Fault('CPF8350');
  if (cycle.operations > 0) throw new Fault('CPF835F');
  return cycle;
}

export function startCommitment(job: Job, level: LockLevel, wanted: '*ACTGRP' | '*JOB'): void {
  const definitions = job.attached(Definitions);
  const scope = wanted === '*JOB' ? wanted : currentGroup(job);
  if (definitions.byScope.has(scope)) throw new Fault('CPF8351');
  const cycle = new CommitCycle(job.estate.store.undo, job.attached(OpenFiles), level);
  definitions.byScope.set(scope, cycle);
  if (scope === '*JOB') return;
  // A group that ends normally commits. The default group ends only with the job, which never does.
  scope.endHooks.add((normally) => {
    if (normally) definitions.byScope.get(scope)?.commit();
    definitions.abandon(scope);
  });
}

/** As in a batch job, changes that are pending are rolled back. */
export function endCommitment(job: Job): void {
  if (cycleAtBoundary(job).openFiles > 0) throw new Fault('CPF8355');
  const pending = job.attached(Definitions).end(currentScope(job));
  if (pending > 0) throw new Fault('CPF8356', pending);
}

export function commit(job: Job, identifier?: Buffer): void {
  const cycle = cycleAtBoundary(job);
  if (cycle.changes > 0) job.estate.driver.commitSoon();
  cycle.commit(identifier);
}

export function rollBack(job: Job): void {
  cycleAtBoundary(job).rollBack();
}
