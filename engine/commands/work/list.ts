import type { CommandDefinition } from '../../system/commands/definition.ts';
import { descriptionCommands } from './job-descriptions.ts';
import { queueCommands } from './job-queues.ts';
import { scheduleCommands } from './job-schedule.ts';
import { SBMDBJOB } from './job-streams.ts';
import { SBMJOB } from './submit-job.ts';
import { subsystemCommands } from './subsystems.ts';

export const WORK_COMMANDS: readonly CommandDefinition[] = [
  ...descriptionCommands,
  ...queueCommands,
  ...scheduleCommands,
  ...subsystemCommands,
  SBMDBJOB,
  SBMJOB,
];
