// The fixed-form arithmetic operations. Unlike an expression, they drop high-order digits in silence by default.

import { isNumeric, type NumericType, scaleOf } from '../../../../values/data-type.ts';
import * as ir from '../../../backend/build.ts';
import type { ArithmeticOperator, Expression, Statement } from '../../../backend/ir.ts';
import type { Expr, Operation } from '../../ast.ts';
import type { Reference } from '../../check/model.ts';
import type { Scope } from '../../check/scope.ts';
import { typeName } from '../../check/types.ts';
import { reject } from '../../problems.ts';
import { elementOf, forEachElement, withoutElements } from '../arrays.ts';
import { sumOfElements } from '../builtins/arrays.ts';
import { squareRoot } from '../builtins/numbers.ts';
import { lowerOperand } from '../expressions.ts';
import { materialize } from '../figuratives.ts';
import { setSignIndicators } from '../indicators.ts';
import { placeOf, targetOf } from '../references.ts';
import { asNumber, loadValue, type NumberValue } from '../values.ts';
import { ALL_INDICATORS, type Handler, type Handlers } from './handler.ts';

interface Computation {
  scope: Scope;
  operation: Operation;
  /** The result field's. */
  type: NumericType;
  /** Factor 1, or the result field if that is blank. */
  first(): NumberValue;
  second(): NumberValue;
  /** Runs before the result is stored. */
  effects: Statement[];
}

/** The decimal places to work to: one more than the result has, if it is to be half adjusted. */
function workingScale({ type, operation }: Computation): number {
  return type.kind === 'float' ? 0 : scaleOf(type) + (operation.extenders.includes('H') ? 1 : 0);
}

function computing(compute: (computation: Computation) => Expression): Handler {
  const lowerOne = (scope: Scope, operation: Operation, target: Reference): Statement[] => {
    const { type } = target;
    if (!isNumeric(type)) reject('badOperand', 'a numeric result field', `a ${typeName(type)} one`);
    const factor = (expr: Expr | undefined): NumberValue => asNumber(materialize(lowerOperand(scope, expr), type));
    const first = (): NumberValue =>
      operation.factor1[0] ? factor(operation.factor1[0]) : asNumber(loadValue(target));
    const effects: Statement[] = [];
    const value = compute({ scope, operation, type, first, second: () => factor(operation.factor2[0]), effects });
    const fitted = ir.fit(value, type, { round: operation.extenders.includes('H'), wrap: scope.control.truncate });
    return [
      ...effects,
      ir.store(placeOf(target), fitted),
      ...setSignIndicators(scope, operation.indicators, () => loadValue(target)),
    ];
  };
  return {
    indicators: ALL_INDICATORS,
    lower(scope: Scope, operation: Operation): Statement[] {
      const target = targetOf(scope, operation.result[0]);
      if (!target.dimension) return lowerOne(scope, operation, target);
      return forEachElement(scope, () => lowerOne(scope, operation, elementOf(scope, target)));
    },
  };
}

function combining(operator: ArithmeticOperator): Handler {
  return computing(({ first, second }) => ir.arithmetic(operator, first().code, second().code));
}

function divide(computation: Computation): Expression {
  const { scope, operation, type, first, second, effects } = computation;
  const operands = [first().code, second().code];
  if (type.kind === 'float' || operands.some((code) => code.type.kind === 'float'))
    return ir.divide(ir.toFloat(operands[0]), operands[1], 0);
  const [dividend, divisor] = operands.map((code) => scope.once(code, effects));
  if (!ir.literalValue(divisor))
    effects.push(ir.when(ir.compare('eq', divisor, ir.integer(0)), [ir.run('raiseStatus', ir.integer(102))]));
  const quotient = ir.divide(dividend, divisor, workingScale(computation));
  if (operation.extenders.includes('H')) scope.remainder = undefined;
  else {
    // An MVR that runs before its DIV finds zeros.
    const zeroed = [dividend, divisor].flatMap((code, index) =>
      code.kind === 'temporary' ? [ir.assign(code.temporary, ir.integer(index))] : [],
    );
    scope.remainder = () => {
      scope.prologue.push(...zeroed);
      return ir.exactSum('subtract', dividend, ir.exactProduct(quotient, divisor));
    };
  }
  return quotient;
}

export function arithmeticHandlers(): Handlers {
  return {
    ADD: combining('add'),
    SUB: combining('subtract'),
    MULT: combining('multiply'),
    DIV: computing(divide),
    MVR: computing(
      ({ scope }) =>
        scope.remainder?.() ?? reject('misplaced', 'MVR', 'it must follow a DIV that is not half adjusted'),
    ),
    'Z-ADD': computing(({ second }) => second().code),
    'Z-SUB': computing(({ second }) => ir.negate(second().code)),
    SQRT: computing((computation) => {
      const value = computation.second();
      const operand =
        computation.type.kind === 'float' ? { type: computation.type, code: ir.toFloat(value.code) } : value;
      return squareRoot(operand, workingScale(computation)).code;
    }),
    XFOOT: computing(({ scope, operation }) =>
      withoutElements(scope, () => sumOfElements(scope, operation.factor2[0]).code),
    ),
  };
}
