// Calling and deleting programs.

import { findProgram, invokeProgram, reclaimPrograms } from '../../runtime/calls.ts';
import { CommandError, CommandGap } from '../../system/commands/syntax.ts';
import { byteLength, packedType } from '../../values/data-type.ts';
import { fitsDigits, rescale } from '../../values/decimal.ts';
import { fromEbcdic } from '../../values/ebcdic.ts';
import { writeScaled } from '../../values/numeric-bytes.ts';
import { type Arguments, temporaryArguments } from '../../values/storage.ts';
import { fitText } from '../../values/text.ts';
import { defineCommand } from '../command.ts';
import {
  type AnyValue,
  anyValue,
  choice,
  elements,
  list,
  optional,
  qualifiedName,
  withDefault,
} from '../parameters.ts';
import { deleteCommand } from './objects.ts';

const NUMBER_LITERAL = packedType(15, 5);
const SHORTEST_CHARACTER_LITERAL = 32;
const FLOAT_LITERAL = /^[+-]?(\d+\.?\d*|\.\d+)E[+-]?\d+$/;
const FLOAT_SPECIALS = new Map([
  ['*INF', Number.POSITIVE_INFINITY],
  ['*NEGINF', Number.NEGATIVE_INFINITY],
  ['*NAN', Number.NaN],
]);

/** CALL knows nothing of the callee, so a constant's form alone decides how it is passed. */
export function literalBytes({ form, bytes, decimal }: AnyValue): Buffer {
  if (form === 'hex') return Buffer.from(bytes, 'latin1');
  const unquoted = form === 'unquoted' ? fromEbcdic(bytes) : '';
  if (decimal) {
    const value = rescale(decimal.value, decimal.scale, NUMBER_LITERAL.scale);
    if (!fitsDigits(value, NUMBER_LITERAL.digits)) throw new CommandError('CPD0084', unquoted, 'PARM');
    const packed = Buffer.alloc(byteLength(NUMBER_LITERAL));
    writeScaled(packed, 0, NUMBER_LITERAL, value);
    return packed;
  }
  const float = FLOAT_LITERAL.test(unquoted) ? Number(unquoted) : FLOAT_SPECIALS.get(unquoted);
  if (float === undefined) {
    return Buffer.from(fitText(bytes, Math.max(bytes.length, SHORTEST_CHARACTER_LITERAL), false), 'latin1');
  }
  const double = Buffer.alloc(8);
  double.writeDoubleBE(float);
  return double;
}

function toArguments(values: AnyValue[]): Arguments {
  const literals = temporaryArguments(values.filter((value) => !value.variable).map(literalBytes));
  return values.map(({ variable }) => (variable ? variable.pointer : (literals.shift() ?? null)));
}

const CALL = defineCommand({
  name: 'CALL',
  summary: 'Calls a program. Variables pass by reference, numbers as packed (15 5), and text padded to 32 bytes.',
  positional: 'PGM PARM',
  parameters: {
    PGM: qualifiedName(),
    PARM: optional(list(elements({ value: anyValue(), type: optional(list(anyValue(), 3)) }), 255)),
  },
  run(job, { PGM, PARM = [] }) {
    if (PARM.some(({ type }) => type)) throw new CommandGap('PARM with a type and length');
    const parameters = toArguments(PARM.map(({ value }) => value));
    const program = findProgram(job, PGM.name, PGM.library === '*LIBL' ? undefined : PGM.library);
    if (!program) throw new CommandError('CPD0170', PGM.name, PGM.library);
    return invokeProgram(job, program, parameters);
  },
});

const RCLRSC = defineCommand({
  name: 'RCLRSC',
  summary: 'Frees the static storage, and closes the files, of programs that are no longer on the call stack.',
  positional: 'LVL OPTION',
  parameters: { LVL: withDefault(choice('*'), '*'), OPTION: withDefault(choice('*NORMAL', '*ABNORMAL'), '*NORMAL') },
  run: (job) => reclaimPrograms(job),
});

export const programCommands = [CALL, RCLRSC, deleteCommand('DLTPGM', 'PGM', 'programs')];
