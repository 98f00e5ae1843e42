// Job queues, and chains of jobs on them.

import { Type } from '@sinclair/typebox';
import { runChain } from '../engine/media/chains.ts';
import { allQueues, createQueue, JOB_STATES, requireQueue, viewQueue } from '../engine/media/job-queues.ts';
import { Callers } from '../engine/system/callers.ts';
import type { SystemObject } from '../engine/system/objects.ts';
import { RUN_STATUSES } from '../engine/system/runs.ts';
import {
  cmd,
  jobName,
  jobOptions,
  jobq,
  outputOptions,
  runRecordSchema,
  SCHEDULER_TOOL,
  waiting,
} from './batch-schemas.ts';
import { outputSchema } from './records.ts';
import { defineRoute, type EstateContext, oneOf, orNull, type Route } from './route.ts';

const queueSchema = Type.Object({
  jobq: Type.String(),
  text: Type.String(),
  held: Type.Boolean(),
  subsystem: orNull(Type.String(), 'Null if no active subsystem takes its jobs.'),
  maxact: orNull(Type.Integer(), 'How many jobs run at once. Null is no limit.'),
  jobs: Type.Array(
    Type.Object({
      job: Type.String(),
      state: oneOf(JOB_STATES),
      priority: Type.Integer(),
      scheduled: Type.Optional(Type.String()),
    }),
    { description: 'Those that have started, then the others in the order in which they would.' },
  ),
});

function named(written: string, { estate, caller }: EstateContext): SystemObject {
  return requireQueue(estate, written, estate.attached(Callers).scope(caller));
}

const list = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'jobq_list',
  method: 'GET',
  path: '/api/job-queues',
  description: 'Lists the job queues, or one of them, each with its running and waiting jobs.',
  input: Type.Object({ jobq: Type.Optional(jobq) }),
  output: Type.Object({ queues: Type.Array(queueSchema) }),
  effect: 'read',
  authority: '*READ',
  guard: { pages: 'queues', limit: 100 },
  handler(input, context) {
    const queues = input.jobq === undefined ? allQueues(context.estate) : [named(input.jobq, context)];
    return { queues: queues.map((queue) => viewQueue(context.estate, queue)) };
  },
});

const create = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'jobq_create',
  path: '/api/job-queues',
  description: 'Creates a job queue, in QGPL unless a library is named, and has subsystem QBATCH run its jobs.',
  input: Type.Object({
    jobq,
    maxact: Type.Integer({ minimum: 1, maximum: 32_000, default: 1, description: 'How many of its jobs run at once.' }),
    text: Type.String({ maxLength: 50, default: '' }),
  }),
  output: queueSchema,
  effect: 'write',
  handler: (input, { estate }) => viewQueue(estate, createQueue(estate, input.jobq, input.maxact, input.text)),
});

function holdRoute(action: 'hold' | 'release', description: string): Route {
  return defineRoute({
    ...SCHEDULER_TOOL,
    runs: 'estate',
    name: `jobq_${action}`,
    path: `/api/job-queues/${action}`,
    description,
    input: Type.Object({ jobq }),
    output: queueSchema,
    // Releasing a queue runs whatever waits on it.
    effect: action === 'hold' ? 'write' : 'destructive',
    handler(input, context) {
      const queue = named(input.jobq, context);
      context.estate.queues.setHeld(queue, action === 'hold');
      return viewQueue(context.estate, queue);
    },
  });
}

const clear = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'jobq_clear',
  path: '/api/job-queues/clear',
  description: 'Ends every job that waits on a job queue. Those that have started go on.',
  input: Type.Object({ jobq }),
  output: Type.Object({ cleared: Type.Integer() }),
  handler: (input, context) => ({
    cleared: context.estate.queues.clear(named(input.jobq, context), context.caller.user),
  }),
});

const { context: _context, ...stepOptions } = jobOptions;

const chain = defineRoute({
  ...SCHEDULER_TOOL,
  runs: 'estate',
  name: 'run_chain',
  path: '/api/chains',
  description:
    "Runs commands in order on a job queue, each as a job of its own. Gives each step's run record, with its job log and spooled files, and what the whole chain did to the files in `outputs`. If the wait runs out, use wait_job on the steps.",
  input: Type.Object({
    jobq: Type.String({
      default: 'QGPL/QBATCH',
      description: 'NAME or LIB/NAME. A LIB/NAME that is missing is created.',
    }),
    maxact: Type.Integer({
      minimum: 1,
      maximum: 100,
      default: 1,
      description: "How many steps run at once, even if the queue's own limit is lower.",
    }),
    steps: Type.Array(Type.Object({ cmd, name: Type.Optional(jobName) }), { minItems: 1, maxItems: 100 }),
    onFailure: oneOf(['continue', 'stop'], {
      default: 'continue',
      description: 'A job queue goes on after a job fails. `stop` ends the steps that have not started.',
    }),
    ...stepOptions,
    ...outputOptions,
    ...waiting,
  }),
  output: Type.Object({
    status: oneOf(RUN_STATUSES, { description: '`completed` only if every step is.' }),
    steps: Type.Array(runRecordSchema),
    outputs: Type.Array(outputSchema),
  }),
  guard: { advice: 'Call wait_job on each step, or name fewer `outputs`.' },
  handler: (input, { estate, caller }) => runChain(estate, caller, input),
});

export const jobQueueRoutes: Route[] = [
  list,
  create,
  holdRoute('hold', 'Stops jobs starting from a job queue. Those that have started go on.'),
  holdRoute('release', 'Lets jobs start from a job queue again.'),
  clear,
  chain,
];
