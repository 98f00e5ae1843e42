// Submitting, delaying and ending jobs.

import { DAY_MS, timeText } from '../../system/clock.ts';
import { CommandError, CommandGap, type Item, printTokens, splitQualifiers } from '../../system/commands/syntax.ts';
import { END_CODES, type Job } from '../../system/job.ts';
import { MAX_USER_LIBRARIES } from '../../system/library-list.ts';
import { catalogMessage } from '../../system/message-catalog.ts';
import type { SystemObject } from '../../system/objects.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { defineCommand } from '../command.ts';
import {
  choice,
  commandString,
  integer,
  list,
  map,
  name,
  optional,
  orSingle,
  qualifiedName,
  scalar,
  text,
  withDefault,
} from '../parameters.ts';
import { settingsChange, sharedParameters, timeOfDay } from './job-attributes.ts';
import { currentLibrary, userLibraries } from './libraries.ts';
import { requireMessageQueue } from './message-targets.ts';

/** Until there are job queues and descriptions, only the supplied ones in QGPL can be named. */
function supplied(keyword: string, ...names: string[]): (object: QualifiedName) => void {
  return ({ library, name }) => {
    if (!names.includes(name) || !['*LIBL', 'QGPL'].includes(library)) throw new CommandGap(`${keyword}(${name})`);
  };
}

function reportEnd(job: Job, queue: SystemObject, endCode: number): void {
  const { objects, messageQueues } = job.estate;
  const values = [job.name, job.user, job.number, timeText(job.clock.now())];
  const content = catalogMessage(endCode === END_CODES.normal ? 'CPF1241' : 'CPF1240', values);
  if (objects.exists(queue)) messageQueues.send(queue, job.stamp(content, 'COMP', queue.name, 'QWTMCEOJ'), job);
}

const SBMJOB = defineCommand({
  name: 'SBMJOB',
  summary: "Starts a job at once, with a copy of this job's library list, local data area and clock.",
  positional: 'CMD JOB JOBD JOBQ',
  parameters: {
    CMD: optional(commandString()),
    JOB: withDefault(name('*JOBD'), '*JOBD'),
    JOBD: optional(
      orSingle(
        { ...map(qualifiedName(), supplied('JOBD', 'QDFTJOBD', 'QBATCH')), accepts: 'QDFTJOBD, QBATCH' },
        '*USRPRF',
      ),
    ),
    JOBQ: optional(orSingle({ ...map(qualifiedName(), supplied('JOBQ', 'QBATCH')), accepts: 'QBATCH' }, '*JOBD')),
    USER: optional(choice('*CURRENT')),
    RQSDTA: withDefault(text(3000), '*CMD'),
    CURLIB: withDefault(name('*CURRENT', '*CRTDFT'), '*CURRENT'),
    INLLIBL: withDefault(orSingle(list(name(), MAX_USER_LIBRARIES), '*CURRENT', '*NONE'), '*CURRENT'),
    ...sharedParameters('*JOBD'),
    HOLD: optional(choice('*JOBD', '*NO')),
    MSGQ: withDefault(orSingle(qualifiedName(), '*USRPRF', '*NONE'), '*USRPRF'),
  },
  unsupported: `JOBPTY OUTPTY PRTDEV OUTQ ACGCDE PRTTXT RTGDTA SYSLIBL INLASPGRP LOGOUTPUT JOBMSGQMX JOBMSGQFL SCDDATE
    SCDTIME DSPSBMJOB SBMFOR SRTSEQ LANGID CNTRYID CCSID CPYENVVAR ALWMLTTHD SPLFACN`,
  run(submitter, values) {
    const { CMD, JOB, RQSDTA, CURLIB, INLLIBL, MSGQ } = values;
    const { jobs, runs, messageQueues } = submitter.estate;
    if (RQSDTA !== '*CMD' && RQSDTA.startsWith('*')) throw new CommandGap(`RQSDTA(${RQSDTA})`);
    if ((CMD === undefined) === (RQSDTA === '*CMD')) throw new CommandError('SFX1014', 'CMD', 'RQSDTA');
    const command = CMD ?? RQSDTA;
    const applySettings = settingsChange(submitter, values);
    const libraries = submitter.libraryList.snapshot();
    let queue = MSGQ === '*USRPRF' ? messageQueues.ofUser(submitter.user) : undefined;
    let job: Job;
    try {
      if (CURLIB !== '*CURRENT') libraries.current = currentLibrary(submitter, CURLIB);
      if (INLLIBL !== '*CURRENT') libraries.user = userLibraries(submitter, INLLIBL);
      if (typeof MSGQ === 'object') queue = requireMessageQueue(submitter, MSGQ);
      const { user, clock } = submitter;
      job = jobs.create({ user, name: JOB === '*JOBD' ? 'QDFTJOBD' : JOB, libraries, clock });
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      submitter.send(thrown.id, 'DIAG', thrown.values);
      throw new Fault('CPF1338');
    }
    applySettings(job);
    submitter.localData.copy(job.localData);
    const identity = [job.name, job.user, job.number];
    job.post(catalogMessage('CPI1125', [...identity, submitter.qualifiedName]), 'INFO', job.external, 'QWTPIIPP');
    const onFinish = (endCode: number): void => queue && reportEnd(job, queue, endCode);
    runs.start(job, { text: command, work: () => job.execute(command), onFinish });
    submitter.send('CPC1221', 'COMP', [...identity, 'QBATCH', 'QGPL']);
  },
});

const DLYJOB = defineCommand({
  name: 'DLYJOB',
  summary: 'Waits for some seconds, or until a time of day. Under a pinned clock it takes no time.',
  positional: 'DLY RSMTIME',
  parameters: { DLY: optional(integer(0, 999_999)), RSMTIME: optional(scalar('time', timeOfDay)) },
  unsupported: 'RSMDATE CTLEND',
  *run({ clock, estate }, { DLY, RSMTIME }) {
    if ((DLY === undefined) === (RSMTIME === undefined)) throw new CommandError('SFX1014', 'DLY', 'RSMTIME');
    const untilResume = ((RSMTIME ?? 0) - (clock.now() % DAY_MS) + DAY_MS) % DAY_MS;
    // An estate whose own clock is pinned waits in hidden time, which keeps delays in order and costs nothing.
    const skips = clock.pinned && !estate.clock.pinned;
    yield skips ? undefined : { reason: 'delay', timeoutMs: DLY === undefined ? untilResume : DLY * 1000 };
  },
});

/** `NAME`, `USER/NAME` or `NUMBER/USER/NAME`, as its parts from the name on. */
function readJobName(items: Item[], keyword: string): string[] {
  const parts = splitQualifiers(items.flat()).reverse();
  if (parts.length > 3) throw new CommandError('CPD0078', printTokens(items.flat()), keyword);
  return parts.map((part) => text(10).read([part], keyword));
}

function findActiveJob(job: Job, [name, user, number]: string[]): Job {
  if (name === '*') return job;
  const { jobs } = job.estate;
  const matches = (other: { name: string; user: string; number: string }): boolean =>
    other.name === name && other.user === (user ?? other.user) && other.number === (number ?? other.number);
  const [found, another] = [...jobs.active.values()].filter(matches);
  if (another) throw new Fault('CPF1332');
  if (found) return found;
  const ended = number === undefined ? undefined : jobs.find(number);
  throw new Fault(ended && matches(ended) ? 'CPF1362' : 'CPF1321', name, user ?? '*N', number ?? '*N');
}

const ENDJOB = defineCommand({
  name: 'ENDJOB',
  summary: 'Ends a job: at once with *IMMED, and otherwise if it has not finished after DELAY seconds.',
  positional: 'JOB OPTION DELAY SPLFILE',
  parameters: {
    JOB: { accepts: 'number/user/name, *', read: readJobName },
    OPTION: withDefault(choice('*CNTRLD', '*IMMED'), '*CNTRLD'),
    DELAY: withDefault(integer(1, 999_999), '30'),
    SPLFILE: optional(choice('*NO')),
    DUPJOBOPT: optional(choice('*SELECT', '*MSG')),
  },
  unsupported: 'LOGLMT ADLINTJOBS',
  run(job, { JOB, OPTION, DELAY }) {
    const { jobs, scheduler, runs } = job.estate;
    const target = findActiveJob(job, JOB);
    const identity = [target.name, target.user, target.number];
    if (OPTION === '*CNTRLD' && runs.isBusy(target)) {
      if (target.endRequested) throw new Fault('CPF1363', ...identity);
      target.endRequested = true;
      target.onEnd(scheduler.after(DELAY * 1000, () => jobs.terminate(target, job.user)));
    } else if (target === job) throw job.stop('CPC1125', [...identity, job.user], END_CODES.ended);
    else jobs.terminate(target, job.user);
    job.send('CPC1231', 'COMP', identity);
  },
});

export const jobCommands = [SBMJOB, DLYJOB, ENDJOB];
