// The APIs by which a program runs or checks a command.

import type { Frame } from '../../system/call-stack.ts';
import { checkCommand, executeCommand } from '../../system/commands/execute.ts';
import { CommandGap } from '../../system/commands/syntax.ts';
import type { Job } from '../../system/job.ts';
import { charType, integerType, packedType } from '../../values/data-type.ts';
import { Fault } from '../../values/fault.ts';
import { readPacked } from '../../values/numeric-bytes.ts';
import { ApiFailure, defineApi } from './api.ts';
import { binary } from './layout.ts';
import { type ApiParameter, type Area, area, ERROR_CODE, format, INTEGER, only, text } from './parameters.ts';

const MAX_COMMAND_BYTES = 32_702;
const COMMAND = area(charType(MAX_COMMAND_BYTES));

const LENGTH: ApiParameter<number> = {
  type: packedType(15, 5),
  read: (given) => Math.trunc(Number(readPacked(given.view(8), 0, 15)) / 100_000),
};

function commandText(command: Area, length: number): string {
  if (length < 1 || length > MAX_COMMAND_BYTES) throw new Fault('CPF0006');
  return command.text(length);
}

const QCMDEXC = defineApi({
  name: 'QCMDEXC',
  summary: 'Runs a command.',
  parameters: { command: COMMAND, length: LENGTH },
  optional: { doubleByte: only(text(3), 'double-byte data', '') },
  run: (job, { command, length }) => executeCommand(job, commandText(command, length), 'CPF0006'),
});

const QCMDCHK = defineApi({
  name: 'QCMDCHK',
  summary: 'Checks the syntax of a command.',
  parameters: { command: COMMAND, length: LENGTH },
  longest: 3,
  run: (job, { command, length }) => checkCommand(job, commandText(command, length), 'CPF0006'),
});

/** A command's escape message becomes the API's own failure, unless it says that the engine lacks something. */
function asFailure(job: Job, thrown: unknown, frame: Frame): unknown {
  const caught = job.receive(thrown, frame);
  if (caught.message.id === 'SFX1001') return caught;
  return new ApiFailure(caught.message);
}

/** The types of processing in which the command runs, or is only checked, as it would be by QCMDEXC or a command line. */
const [RUNNING, CHECKING] = [
  [0, 2],
  [1, 3],
];

const QCAPCMD = defineApi({
  name: 'QCAPCMD',
  summary: 'Runs or checks a command, with an error code parameter.',
  parameters: {
    command: COMMAND,
    length: INTEGER,
    options: area(charType(20)),
    optionsLength: INTEGER,
    optionsFormat: format('CPOP0100'),
    changed: area(),
    changedRoom: INTEGER,
    changedLength: area(integerType(4)),
    error: ERROR_CODE,
  },
  *run(job, { command, length, options, changedLength, error }) {
    const { frame } = job;
    const processing = options.integer();
    if (![...RUNNING, ...CHECKING].includes(processing)) throw new CommandGap(`type of processing ${processing}`);
    if (options.text(1, 5) === '1') throw new CommandGap('prompting');
    if (options.text(1, 6) === '1') throw new CommandGap('System/38 syntax');
    changedLength.write(binary(0));
    const source = commandText(command, length);
    try {
      yield* (RUNNING.includes(processing) ? executeCommand : checkCommand)(job, source, 'CPF0006');
    } catch (thrown) {
      throw error?.integer() ? asFailure(job, thrown, frame) : thrown;
    }
  },
});

export const commandApis = [QCMDEXC, QCMDCHK, QCAPCMD];
