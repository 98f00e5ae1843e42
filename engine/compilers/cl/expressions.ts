// Checks and lowers expressions.

import type { Token } from '../../system/commands/syntax.ts';
import { BLANK } from '../../values/ebcdic.ts';
import * as ir from '../backend/build.ts';
import type { CompareOperator, Expression } from '../backend/ir.ts';
import { lowerFunction } from './functions.ts';
import { CL, SourceError } from './messages.ts';
import { CONCATENATIONS, type ExpressionTree, parseExpression } from './parse-expression.ts';
import type { Scope, Value } from './scope.ts';
import { expect, loadVariable } from './values.ts';

/** The most decimal places that a CL variable can have. */
const QUOTIENT_SCALE = 9;

const ARITHMETIC: Record<string, ((left: Expression, right: Expression) => Expression) | undefined> = {
  '+': ir.add,
  '-': ir.subtract,
  '*': ir.multiply,
  '/': (left, right) => ir.widen(ir.divide(left, right, QUOTIENT_SCALE), QUOTIENT_SCALE),
};

function concatenate(operator: string, left: Expression, right: Expression): Expression {
  if (operator === '*CAT') return ir.concat(left, right);
  const trimmed = ir.intrinsic('trimText', ir.TEXT, left, ir.text(BLANK), ir.FALSE, ir.TRUE);
  return ir.concat(trimmed, operator === '*BCAT' ? ir.concat(ir.text(BLANK), right) : right);
}

function compare(operator: string, left: Value, right: Value): Expression {
  const [first, second] = [left, right].map(({ kind }) => (kind === 'logical' ? 'char' : kind));
  if (first !== second) throw new SourceError(CL.mixedTypes, operator);
  const relation = operator.slice(1).toLowerCase() as CompareOperator;
  return ir.compare(relation, expect(left, first, operator), expect(right, first, operator));
}

function lowerBinary(operator: string, left: Value, right: Value): Value {
  const both = (kind: Value['kind']): [Expression, Expression] => [
    expect(left, kind, operator),
    expect(right, kind, operator),
  ];
  const arithmetic = ARITHMETIC[operator];
  if (arithmetic) return { kind: 'number', expression: arithmetic(...both('number')) };
  if (CONCATENATIONS.includes(operator)) return { kind: 'char', expression: concatenate(operator, ...both('char')) };
  if (operator === '*AND') return { kind: 'logical', expression: ir.and(...both('logical')) };
  if (operator === '*OR') return { kind: 'logical', expression: ir.or(...both('logical')) };
  return { kind: 'logical', expression: compare(operator, left, right) };
}

/** *NULL is a pointer beside a pointer, and otherwise just a word. */
export function lowerAs(scope: Scope, tree: ExpressionTree, beside: Value['kind']): Value {
  const isNull = beside === 'pointer' && tree.kind === 'text' && tree.word === '*NULL';
  return isNull ? { kind: 'pointer', expression: ir.NULL } : lowerExpression(scope, tree);
}

export function lowerExpression(scope: Scope, tree: ExpressionTree): Value {
  switch (tree.kind) {
    case 'text':
      return { kind: 'char', expression: ir.text(tree.bytes) };
    case 'number':
      return { kind: 'number', expression: ir.decimal(tree.value, tree.scale) };
    case 'variable':
      return loadVariable(scope.variable(tree.name));
    case 'function':
      return lowerFunction({ scope, ...tree, lower: (operand) => lowerExpression(scope, operand) });
    case 'unary': {
      const operand = lowerExpression(scope, tree.operand);
      if (tree.operator === '*NOT') return { kind: 'logical', expression: ir.not(expect(operand, 'logical', '*NOT')) };
      const number = expect(operand, 'number', tree.operator);
      return { kind: 'number', expression: tree.operator === '-' ? ir.negate(number) : number };
    }
    case 'binary': {
      const left = lowerExpression(scope, tree.left);
      return lowerBinary(tree.operator, left, lowerAs(scope, tree.right, left.kind));
    }
  }
}

export function lowerTokens(scope: Scope, tokens: readonly Token[]): Value {
  return lowerExpression(scope, parseExpression(tokens));
}
