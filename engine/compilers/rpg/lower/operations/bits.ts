// The operations on bits, zones and digits.

import { charType, isNumeric } from '../../../../values/data-type.ts';
import { fromEbcdic } from '../../../../values/ebcdic.ts';
import * as ir from '../../../backend/build.ts';
import type { Expression, Statement } from '../../../backend/ir.ts';
import type { Expr, Operation } from '../../ast.ts';
import type { Value } from '../../check/model.ts';
import type { Scope } from '../../check/scope.ts';
import { reject } from '../../problems.ts';
import { assign } from '../assignment.ts';
import { lowerValue } from '../expressions.ts';
import { setResulting } from '../indicators.ts';
import { partOf, pinned, placeOf, targetOf } from '../references.ts';
import { asText, loadValue, textResult } from '../values.ts';
import { ALL_INDICATORS, type Handler, type Handlers } from './handler.ts';
import { characters, moveToNumber } from './moves.ts';

/** A character literal lists bit numbers; anything else is the mask itself. */
function maskOf(scope: Scope, expr: Expr): Expression {
  const value = lowerValue(scope, expr);
  const { code, type } = asText(value, false);
  if (code.kind !== 'literal' || value.hex)
    return type.length === 1 ? code : reject('badOperand', 'one byte', `${type.length}`);
  const bits = fromEbcdic(`${code.value}`);
  if (!/^[0-7]+$/.test(bits)) reject('badEntry', 'a list of bit numbers', bits);
  return ir.text(String.fromCharCode([...bits].reduce((mask, bit) => mask | (0x80 >> Number(bit)), 0)));
}

function combined(operator: 'and' | 'or' | 'not', ...bytes: Expression[]): Expression {
  return ir.intrinsic('combineBytes', { ...ir.TEXT, length: 1 }, ir.constant(operator), ir.list(bytes));
}

function changing(change: (byte: Expression, mask: Expression) => Expression): Handler {
  return {
    lower(scope: Scope, { factor2, result }: Operation): Statement[] {
      const effects: Statement[] = [];
      const target = pinned(scope, targetOf(scope, result[0]), effects);
      if (asText(loadValue(target)).type.length !== 1)
        reject('badOperand', 'a field of one character', target.root.name);
      const byte = partOf(target, charType(1));
      return [...effects, ir.store(placeOf(byte), change(loadValue(byte).code, maskOf(scope, factor2[0])))];
    },
  };
}

/** The runtime gives the position, 0 to 2, of the indicator to set on, or -1 for none. */
function testing(name: 'testBits' | 'testNumeric' | 'testZone'): Handler {
  return {
    indicators: ALL_INDICATORS,
    lower(scope: Scope, { factor2, result, indicators }: Operation): Statement[] {
      const effects: Statement[] = [];
      const operands = [
        asText(lowerValue(scope, result[0]), false).code,
        ...(name === 'testBits' ? [maskOf(scope, factor2[0])] : []),
      ];
      const outcome = scope.once(ir.intrinsic(name, ir.COUNT, ...operands), effects);
      const conditions = [0, 1, 2].map((position) => (): Expression => ir.compare('eq', outcome, ir.integer(position)));
      return [...effects, ...setResulting(scope, indicators, conditions)];
    },
  };
}

/** The zone of a number's last digit is its sign. */
function lowerZoneMove(scope: Scope, { opcode, factor2, result }: Operation): Statement[] {
  const [fromHigh, toHigh] = [opcode[1] === 'H', opcode[2] === 'H'];
  const effects: Statement[] = [];
  const target = pinned(scope, targetOf(scope, result[0]), effects);
  const [source, current] = [lowerValue(scope, factor2[0]), loadValue(target)];
  const bytes = (value: Value, high: boolean): Expression => (high ? asText(value, false) : characters(value)).code;
  const before = bytes(current, toHigh);
  const moved = ir.intrinsic(
    'moveZone',
    before.type,
    bytes(source, fromHigh),
    before,
    ir.boolean(fromHigh),
    ir.boolean(toHigh),
  );
  const value = textResult(moved, characters(current).type.length);
  const stored = isNumeric(current.type)
    ? moveToNumber(target, value, { left: false, pad: false })
    : [assign(target, value)];
  return [...effects, ...stored];
}

export function bitHandlers(): Handlers {
  return {
    BITON: changing((byte, mask) => combined('or', byte, mask)),
    BITOFF: changing((byte, mask) => combined('and', byte, combined('not', mask))),
    MHHZO: { lower: lowerZoneMove },
    MHLZO: { lower: lowerZoneMove },
    MLHZO: { lower: lowerZoneMove },
    MLLZO: { lower: lowerZoneMove },
    TESTB: testing('testBits'),
    TESTN: testing('testNumeric'),
    TESTZ: testing('testZone'),
  };
}
