// What input specifications ask for when a record is read: its identification, control breaks and fields.

import { charType, isNumeric } from '../../../values/data-type.ts';
import * as ir from '../../backend/build.ts';
import type { Expression, Statement, Target, Temporary } from '../../backend/ir.ts';
import type { InputField, InputRecord, RecordTest } from '../ast.ts';
import { recordFieldType } from '../check/files.ts';
import { wordOf } from '../check/keywords.ts';
import type { FileSymbol, Reference } from '../check/model.ts';
import type { Scope } from '../check/scope.ts';
import { sizeOf } from '../check/types.ts';
import { attempt, notImplemented, reject } from '../problems.ts';
import { elementOf, forEachElement } from './arrays.ts';
import { readField } from './assignment.ts';
import { isOn, setIndicator, setSignIndicators } from './indicators.ts';
import { characters } from './operations/moves.ts';
import { fieldReference, inRecord, moveFields } from './records.ts';
import { areaField, partOf, targetOf } from './references.ts';
import { asNumber, encoded, loadValue } from './values.ts';

export function inputRecordsOf({ unit }: Scope, file: FileSymbol): InputRecord[] {
  return file.formats.length > 0
    ? file.formats.flatMap(({ input }) => input ?? [])
    : unit.program.inputs.filter(({ name }) => name === file.name);
}

export function identifyingIndicators(scope: Scope, file: FileSymbol): string[] {
  return inputRecordsOf(scope, file).flatMap(({ alternatives }) => alternatives.map(({ indicator }) => indicator));
}

function passes(scope: Scope, file: FileSymbol, { position, negated, part, character }: RecordTest): Expression {
  if (position < 1 || position > file.recordLength) reject('badEntry', 'a position in the record', position);
  const byte = loadValue(areaField(scope, file.recordArea, charType(1), position - 1)).code;
  const wanted = ir.text(encoded(character));
  const holds =
    part === 'C'
      ? ir.compare('eq', byte, wanted)
      : ir.intrinsic('sameHalf', ir.BOOLEAN, byte, wanted, ir.boolean(part === 'Z'));
  return negated ? ir.not(holds) : holds;
}

/** Where the field lies in the record area. One that fills an array is an array there too. */
function recorded(scope: Scope, file: FileSymbol, field: InputField, target?: Reference): Reference {
  const { position, name } = field;
  if (!position) {
    const named =
      file.formats[0]?.fields.find((each) => each.name === wordOf(name)) ?? reject('undefinedName', wordOf(name));
    return inRecord(scope, file, named);
  }
  if (position.from < 1 || position.to > file.recordLength || position.to < position.from)
    reject('badEntry', 'positions in the record', `${position.from} ${position.to}`);
  const single = areaField(scope, file.recordArea, charType(1), position.from - 1);
  if (!target?.dimension) return partOf(single, recordFieldType(scope, position));
  const bytes = position.to - position.from + 1;
  const width = position.format === 'P' || !('digits' in target.type) ? sizeOf(target.type) : target.type.digits;
  const count = Math.floor(bytes / width);
  return { ...partOf(single, recordFieldType(scope, position, count)), dimension: { count, stride: width } };
}

function moveField(scope: Scope, file: FileSymbol, field: InputField): Statement[] {
  const { position, name, indicators, relation } = field;
  const target = position ? targetOf(scope.global, name) : fieldReference(scope, { name: wordOf(name) });
  const from = recorded(scope, file, field, target);
  const move = position
    ? forEachElement(scope, () => [readField(scope, elementOf(scope, target), elementOf(scope, from))])
    : [];
  const statements = [...move, ...setSignIndicators(scope, indicators, () => loadValue(target))];
  return relation ? [ir.when(isOn(scope, relation), statements)] : statements;
}

export const LEVELS = ['L1', 'L2', 'L3', 'L4', 'L5', 'L6', 'L7', 'L8', 'L9'];

/** The control fields of the last record, by level. */
export type ControlFields = Map<string, Temporary>;

/** Numbers are compared without their signs. A break at one level is a break at all those below. */
function controlBreaks(scope: Scope, file: FileSymbol, { fields }: InputRecord, previous: ControlFields): Statement[] {
  return LEVELS.flatMap((level, index) => {
    const parts = fields
      .filter((field) => field.level === level)
      .map((field) => {
        if (field.relation) notImplemented('A control field with a field record relation');
        const value = loadValue(recorded(scope, file, field));
        if (!isNumeric(value.type))
          return loadValue(partOf(recorded(scope, file, field), charType(sizeOf(value.type)))).code;
        return characters({ type: value.type, code: ir.intrinsic('absolute', value.code.type, asNumber(value).code) })
          .code;
      });
    if (parts.length === 0) return [];
    const last = previous.get(level) ?? scope.lasting(ir.TEXT);
    previous.set(level, last);
    const effects: Statement[] = [];
    const current = scope.once(parts.reduce(ir.concat), effects);
    const changed = ir.or(
      ir.compare('eq', ir.length(ir.temporary(last)), ir.integer(0)),
      ir.compare('ne', current, ir.temporary(last)),
    );
    const levelsOn = LEVELS.slice(0, index + 1).flatMap((each) => setIndicator(scope, each, ir.TRUE));
    return [...effects, ir.when(changed, [...levelsOn, ir.assign(last, current)])];
  });
}

export interface Input {
  /** Sets the record-identifying indicator on, and with control fields the level indicators too. */
  identify: Statement[];
  /** Makes the record's fields available. */
  move: Statement[];
}

export function lowerInput(scope: Scope, file: FileSymbol, controlFields?: ControlFields): Input {
  const records = inputRecordsOf(scope, file);
  const external = file.formats.length > 0 ? moveFields(scope, file.formats[0], 'in') : [];
  if (records.length === 0) return { identify: [], move: external };
  const { diagnostics } = scope.unit;
  const [chosen, done] = [scope.lasting(ir.COUNT), {} as Target];
  const choices = records.flatMap((record, index) => {
    const lower = (): Statement[] => {
      if (/^\d/.test(record.sequence)) notImplemented('Sequence checking of input records');
      if (record.alternatives.some(({ indicator }) => indicator === '**')) notImplemented('A look-ahead field');
      return record.alternatives.map(({ indicator, tests }) =>
        ir.when(tests.map((test) => passes(scope, file, test)).reduce(ir.and, ir.TRUE), [
          ir.assign(chosen, ir.integer(index)),
          ...setIndicator(scope, indicator, ir.TRUE),
          ...(controlFields ? controlBreaks(scope, file, record, controlFields) : []),
          ir.exit(done),
        ]),
      );
    };
    return attempt(diagnostics, record.at, lower) ?? [];
  });
  const moves = records.map(({ fields }, index) =>
    ir.when(
      ir.compare('eq', ir.temporary(chosen), ir.integer(index)),
      fields.flatMap((field) => attempt(diagnostics, field.at, () => moveField(scope, file, field)) ?? []),
    ),
  );
  const unknown = ir.run('unidentifiedRecord', file.handle);
  return { identify: [{ kind: 'block', target: done, body: [...choices, unknown] }], move: [...external, ...moves] };
}
