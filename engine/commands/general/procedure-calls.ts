// CALLPRC. A CL procedure has no prototypes, so each argument's own type gives the shape of the call.

import { importedProcedure } from '../../runtime/cl/procedures.ts';
import { readPointer, writePointer } from '../../runtime/pointers.ts';
import { callProcedure } from '../../runtime/procedures.ts';
import type { Parameter } from '../../system/commands/definition.ts';
import { CommandGap } from '../../system/commands/syntax.ts';
import type { ClVariable } from '../../system/commands/variable.ts';
import type { Job } from '../../system/job.ts';
import type { BoundValue, ParameterShape } from '../../system/procedures.ts';
import { charType, packedType, scaleOf } from '../../values/data-type.ts';
import { fromEbcdic } from '../../values/ebcdic.ts';
import { checkedBytes, Pointer, temporaryArguments } from '../../values/storage.ts';
import { defineCommand } from '../command.ts';
import {
  type AnyValue,
  anyValue,
  choice,
  elements,
  list,
  optional,
  returned,
  text,
  withDefault,
} from '../parameters.ts';
import { literalBytes } from './programs.ts';

type Passed = [BoundValue, ParameterShape];

function variableValue(job: Job, variable: ClVariable): BoundValue {
  const { kind, pointer } = variable;
  if (kind === 'pointer') return readPointer(job, checkedBytes(pointer, 0, 16), pointer?.offset ?? 0);
  return kind === 'number' ? variable.decimal().value : variable.bytes();
}

function passed(job: Job, value: AnyValue, byValue: boolean): Passed {
  const { variable, form } = value;
  if (variable) return [byValue ? variableValue(job, variable) : variable.pointer, { byValue, type: variable.type }];
  const { bytes, decimal } = value;
  const type = decimal ? packedType(15, 5) : charType(bytes.length);
  if (form === 'unquoted' && fromEbcdic(bytes) === '*OMIT') return [null, { byValue: false, type }];
  if (byValue && decimal) throw new CommandGap('a numeric constant passed by value');
  if (byValue) return [bytes, { byValue, type }];
  // Unlike CALL, this does not pad characters.
  return [temporaryArguments([decimal ? literalBytes(value) : Buffer.from(bytes, 'latin1')])[0], { byValue, type }];
}

function store(job: Job, variable: ClVariable, result: BoundValue | undefined): void {
  const { kind, pointer, type } = variable;
  if (kind === 'pointer') {
    writePointer(job, checkedBytes(pointer, 0, 16), pointer?.offset ?? 0, result instanceof Pointer ? result : null);
  } else if (typeof result === 'string') variable.setBytes(result);
  else if (typeof result === 'number' || typeof result === 'bigint') {
    variable.setNumber(result, type.kind === 'packed' ? scaleOf(type) : 0);
  }
}

const RESULT = returned('any');

const RETURNED: Parameter<ClVariable | undefined> = {
  ...RESULT,
  read(items, keyword) {
    const [[first]] = items;
    if (first.kind === 'word' && first.text === '*NONE') return undefined;
    if (first.kind === 'string') throw new CommandGap('RTNVAL with a function');
    return RESULT.read(items, keyword);
  },
};

export const CALLPRC = defineCommand({
  name: 'CALLPRC',
  summary: 'Calls a bound procedure from an ILE CL program. Its name keeps its case if it is quoted.',
  positional: 'PRC PARM RTNVAL',
  parameters: {
    PRC: text(256),
    PARM: optional(list(elements({ value: anyValue(), how: withDefault(choice('*BYREF', '*BYVAL'), '*BYREF') }), 300)),
    RTNVAL: optional(RETURNED),
  },
  *run(job, { PRC, PARM = [], RTNVAL }) {
    const procedure = importedProcedure(job, PRC);
    if (!procedure) throw new CommandGap('outside an ILE CL program');
    const all = PARM.map(({ value, how }) => passed(job, value, how === '*BYVAL'));
    const shape = { parameters: all.map(([, each]) => each), returns: RTNVAL?.type };
    const result = yield* callProcedure(
      job,
      procedure,
      all.map(([value]) => value),
      shape,
    );
    if (RTNVAL) store(job, RTNVAL, result);
  },
});
