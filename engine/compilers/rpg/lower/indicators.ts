// The numbered indicators, which make up the array *IN, and the named ones such as LR.

import * as ir from '../../backend/build.ts';
import type { Expression, Statement } from '../../backend/ir.ts';
import type { Operation } from '../ast.ts';
import type { Reference, Value } from '../check/model.ts';
import type { Scope } from '../check/scope.ts';
import { allocate } from '../check/storage.ts';
import { INDICATOR } from '../check/types.ts';
import { reject } from '../problems.ts';
import { compareOperands } from './comparison.ts';
import { BLANKS, ZEROS } from './figuratives.ts';
import { type ArrayReference, elementAt, placeOf } from './references.ts';
import { asCondition, asText, conditionValue, isText, loadValue } from './values.ts';

export const NUMBERED_INDICATORS = 99;

const NAMED = /^(LR|RT|MR|1P|[LH][1-9]|O[A-GV]|U[1-8]|K[A-NP-Y])$/;

export function indicatorArray(scope: Scope): ArrayReference {
  const { global, unit } = scope;
  const dimension = { count: NUMBERED_INDICATORS, stride: 1 };
  unit.indicatorArray ??= allocate(global, { type: INDICATOR, dimension }, { name: '*IN' }) as ArrayReference;
  return unit.indicatorArray;
}

export function indicatorReference(scope: Scope, name: string): Reference {
  if (/^\d\d$/.test(name) && name !== '00') return elementAt(indicatorArray(scope), ir.integer(Number(name) - 1));
  if (!NAMED.test(name)) reject('badEntry', 'an indicator', name);
  const { namedIndicators } = scope.unit;
  const known = namedIndicators.get(name) ?? allocate(scope.global, { type: INDICATOR }, { name: `*IN${name}` });
  namedIndicators.set(name, known);
  return known;
}

/** `condition` is an indicator's name, with N in front to test for off. */
export function isOn(scope: Scope, condition: string): Expression {
  if (condition.length === 3) return ir.not(isOn(scope, condition.slice(1)));
  return condition === 'L0' ? ir.TRUE : asCondition(loadValue(indicatorReference(scope, condition)));
}

export function setFlag(reference: Reference, condition: Expression): Statement {
  return ir.store(placeOf(reference), asText(conditionValue(condition)).code);
}

/** Nothing, if `name` is empty. */
export function setIndicator(scope: Scope, name: string, condition: Expression): Statement[] {
  return name ? [setFlag(indicatorReference(scope, name), condition)] : [];
}

/** One indicator may stand in several positions, and is then on if any of their conditions holds. */
export function setResulting(
  scope: Scope,
  indicators: Operation['indicators'],
  conditions: (() => Expression)[],
): Statement[] {
  const effects: Statement[] = [];
  const results = [...new Set(indicators)].filter(Boolean).map((name) => {
    const own = conditions.filter((_, position) => indicators[position] === name);
    return { name, condition: scope.once(own.map((condition) => condition()).reduce(ir.or, ir.FALSE), effects) };
  });
  return [...effects, ...results.flatMap(({ name, condition }) => setIndicator(scope, name, condition))];
}

/** Plus, minus, and zero or blank. */
export function setSignIndicators(scope: Scope, indicators: Operation['indicators'], result: () => Value): Statement[] {
  const against = (operator: 'gt' | 'lt' | 'eq') => (): Expression => {
    const value = result();
    return compareOperands(scope, operator, value, isText(value) ? BLANKS : ZEROS);
  };
  return setResulting(scope, indicators, [against('gt'), against('lt'), against('eq')]);
}
