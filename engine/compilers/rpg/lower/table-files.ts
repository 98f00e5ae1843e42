// Loads prerun-time arrays and tables from their files.

import { Reading } from '../../../runtime/rpg/disk.ts';
import { charType, digitsOf, isDecimal } from '../../../values/data-type.ts';
import * as ir from '../../backend/build.ts';
import type { Expression, Statement, Target } from '../../backend/ir.ts';
import type { FileSymbol, Reference, RpgType } from '../check/model.ts';
import type { Scope } from '../check/scope.ts';
import { letterType, sizeOf } from '../check/types.ts';
import { attempt, notImplemented, reject } from '../problems.ts';
import { countedLoop } from './arrays.ts';
import { transfer } from './assignment.ts';
import { compareOperands } from './comparison.ts';
import { BLANKS } from './figuratives.ts';
import { recordOf } from './records.ts';
import { type ArrayReference, displaced, elementAt, partOf } from './references.ts';
import { arrayOf, entriesPerRecord, type Table, withAlternate } from './tables.ts';
import { loadValue } from './values.ts';

function typeInRecord(scope: Scope, { type }: ArrayReference, { keywords }: Table): RpgType {
  const [format = 'S'] = keywords.words('EXTFMT');
  if (format === 'L' || format === 'R') notImplemented(`The data format ${format}`);
  if (type.kind === 'integer' && !keywords.has('EXTFMT')) return letterType(scope, 'S', digitsOf(type));
  return isDecimal(type) ? letterType(scope, format, type.digits, type.scale) : type;
}

function sequenceCheck(scope: Scope, array: ArrayReference, position: Expression): Statement[] {
  const { order } = array.dimension;
  if (!order) return [];
  const [previous, current] = [ir.subtract(position, ir.integer(1)), position].map((each) =>
    loadValue(elementAt(array, each)),
  );
  const isWrong = compareOperands(scope, order === 'ascend' ? 'gt' : 'lt', previous, current);
  return [
    ir.when(ir.and(ir.compare('gt', position, ir.integer(0)), isWrong), [ir.run('raiseStatus', ir.integer(120))]),
  ];
}

/** The blank entries that fill the last record leave their elements as they are. */
function load(scope: Scope, main: Table, file: FileSymbol): Statement[] {
  const columns = withAlternate(scope, main).map((table) => {
    const array = arrayOf(scope, table);
    return { array, type: typeInRecord(scope, array, table) };
  });
  const width = columns.reduce((sum, { type }) => sum + sizeOf(type), 0);
  const perRecord = entriesPerRecord(scope, main);
  if (width * perRecord > file.recordLength)
    reject('badDefinition', main.definition.name, 'its entries do not fit a record');
  const [loaded, counter] = [scope.temporary(ir.COUNT), scope.temporary(ir.COUNT)];
  const position = ir.temporary(loaded);
  const entry: Reference = displaced(
    partOf(recordOf(scope, file), charType(width)),
    ir.multiply(ir.temporary(counter), ir.integer(width)),
  );
  const moves = columns.flatMap(({ array, type }, index) => [
    transfer(elementAt(array, position), partOf(entry, type, index === 0 ? 0 : sizeOf(columns[0].type))),
    ...sequenceCheck(scope, array, position),
  ]);
  const isFull = ir.compare('ge', position, ir.integer(Math.min(...columns.map(({ array }) => array.dimension.count))));
  const overflow = ir.run(
    'refuseConstruct',
    ir.JOB,
    ir.constant(`Loading more entries than ${main.definition.name} has elements`),
  );
  const take = [
    ir.when(compareOperands(scope, 'ne', loadValue(entry), BLANKS), [ir.when(isFull, [overflow]), ...moves]),
    ir.assign(loaded, ir.add(position, ir.integer(1))),
  ];
  const target: Target = {};
  const found = ir.intrinsic('readRecord', ir.BOOLEAN, file.handle, ir.integer(Reading.next), ir.integer(0), ir.FALSE);
  const body = [ir.when(ir.not(found), [ir.exit(target)]), ...countedLoop(counter, ir.integer(perRecord), take)];
  return [
    ir.assign(loaded, ir.integer(0)),
    { kind: 'loop', target, body },
    ir.run('closeFile', file.handle),
    ir.run('clearStatus', scope.unit.state),
  ];
}

/** Runs when the files have been opened. */
export function loadTableFiles(scope: Scope): Statement[] {
  const { tables, diagnostics } = scope.unit;
  const used = new Set<FileSymbol>();
  return tables.flatMap((table) => {
    const [name] = table.keywords.words('FROMFILE');
    const lower = (): Statement[] => {
      const file = scope.lookup(name);
      if (file.kind !== 'file' || file.designation !== 'T') reject('badOperand', 'an array or table file', name);
      if (used.has(file)) notImplemented('Loading several arrays from one file');
      used.add(file);
      return load(scope, table, file);
    };
    return (name && attempt(diagnostics, table.definition.at, lower)) || [];
  });
}
