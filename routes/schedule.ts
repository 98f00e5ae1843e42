// The job schedule.

import { Type } from '@sinclair/typebox';
import { awaitRun } from '../engine/media/batch.ts';
import { refusing } from '../engine/media/job-queues.ts';
import { addEntry, awaitEntry, changeEntry, findEntry, viewEntry } from '../engine/media/schedule.ts';
import { RECOVERY_ACTIONS } from '../engine/system/work/job-schedule.ts';
import { FREQUENCIES, WEEKDAYS, WEEKS } from '../engine/system/work/recurrence.ts';
import { cmd, jobName, jobq, libraries, runRecordSchema, SCHEDULER_TOOL, waiting } from './batch-schemas.ts';
import { defineRoute, oneOf, orNull, type Route } from './route.ts';

const frequency = oneOf(FREQUENCIES, { description: 'For every night, *WEEKLY with `days` of *ALL.' });

const fields = Type.Partial(
  Type.Object({
    cmd,
    frequency,
    date: Type.String({
      description: 'The first date, such as 2031-02-03, or *MONTHSTR or *MONTHEND. Not with `days`.',
    }),
    days: Type.Array(oneOf([...WEEKDAYS, '*ALL']), { maxItems: 7 }),
    weeks: Type.Array(oneOf(WEEKS), { maxItems: 6, description: "For *MONTHLY with `days`: which of the month's." }),
    time: Type.String({ description: "Such as 22:30:00, by the estate's clock." }),
    omit: Type.Array(Type.String(), { maxItems: 20, description: 'Dates on which it submits nothing.' }),
    save: Type.Boolean({ description: 'Keeps a *ONCE entry after it has run.' }),
    recovery: oneOf(RECOVERY_ACTIONS, {
      description:
        'If its time passes while the engine is stopped: submit the job (the default), submit it held, or not.',
    }),
    jobq,
    jobd: Type.String({ description: 'A job description, whose library list then applies unless `libl` is given.' }),
    libl: libraries('Libraries to put at the front of your library list, for its jobs.'),
    text: Type.String({ maxLength: 50 }),
    held: Type.Boolean({ description: 'A held entry lets its times go by.' }),
  }),
).properties;

const reference = {
  name: jobName,
  number: Type.Optional(Type.Integer({ minimum: 1, description: 'Needed if several entries have the name.' })),
};

const entrySchema = Type.Object({
  name: Type.String(),
  number: Type.Integer(),
  user: Type.String(),
  ...fields,
  next: orNull(Type.String(), 'When it is next due.'),
  submissions: Type.Integer({ description: 'How many jobs it has submitted.' }),
  last: Type.Optional(
    Type.Object(
      { time: Type.String(), run: Type.Optional(Type.String()), error: Type.Optional(Type.String()) },
      { description: 'The latest attempt: the id of the run that it started, or why it started none.' },
    ),
  ),
});

const oneEntry = Type.Object({ entry: entrySchema });

const list = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_list',
  method: 'GET',
  path: '/api/schedule',
  description: 'Lists the job schedule entries, with when each is next due and what it last submitted.',
  input: Type.Object({}),
  output: Type.Object({ entries: Type.Array(entrySchema) }),
  effect: 'read',
  authority: '*READ',
  guard: { pages: 'entries', limit: 50 },
  handler: (_input, { estate }) => ({ entries: estate.schedule.list().map(viewEntry) }),
});

const add = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_add',
  path: '/api/schedule',
  description:
    "Schedules a command once, weekly or monthly, by the estate's clock. The date and the time are the current ones unless given. A moment that has passed is refused.",
  input: Type.Object({ name: jobName, ...fields, cmd, frequency }),
  output: oneEntry,
  handler: (input, { estate, caller }) => ({ entry: viewEntry(addEntry(estate, caller, input)) }),
});

const change = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_change',
  path: '/api/schedule/change',
  description: 'Changes, holds or releases a job schedule entry. What is not given stays as it is.',
  input: Type.Object({ ...reference, ...fields }),
  output: oneEntry,
  handler: (input, { estate, caller }) => ({ entry: viewEntry(changeEntry(estate, caller, input)) }),
});

const remove = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_remove',
  path: '/api/schedule/remove',
  description: 'Removes a job schedule entry and gives it as it was. Jobs that it has submitted go on.',
  input: Type.Object(reference),
  output: oneEntry,
  handler(input, { estate }) {
    const entry = findEntry(estate, input);
    estate.schedule.remove(entry);
    return { entry: viewEntry(entry) };
  },
});

const submitNow = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_submit_now',
  path: '/api/schedule/submit',
  description: "Submits an entry's job now and returns at once, without changing when the entry is next due.",
  input: Type.Object(reference),
  output: Type.Pick(runRecordSchema, ['id', 'job', 'status']),
  async handler(input, { estate }) {
    const run = refusing(() => estate.schedule.submit(findEntry(estate, input)));
    const { id, job, status } = await awaitRun(estate, run, { waitSeconds: 0, maxCharacters: 0 });
    return { id, job, status };
  },
});

const wait = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'sched_wait',
  path: '/api/schedule/wait',
  description:
    'Waits until an entry has submitted a job and its latest job is over, and gives that run record. It does not move a pinned clock: advance_clock does.',
  input: Type.Object({
    ...reference,
    after: Type.Integer({ minimum: 0, default: 0, description: 'Wait until its `submissions` is more than this.' }),
    ...waiting,
  }),
  output: Type.Object({
    entry: entrySchema,
    run: orNull(runRecordSchema, 'Null if there is no such job yet.'),
  }),
  effect: 'read',
  authority: '*READ',
  guard: { advice: 'Give a smaller `maxCharacters`.' },
  handler: (input, { estate }) => awaitEntry(estate, input),
});

export const scheduleRoutes: Route[] = [list, add, change, remove, submitNow, wait];
