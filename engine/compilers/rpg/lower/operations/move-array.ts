// MOVEA, which treats an array as one run of bytes.

import { charType, isNumeric, isString } from '../../../../values/data-type.ts';
import * as ir from '../../../backend/build.ts';
import type { Expression, Statement } from '../../../backend/ir.ts';
import type { Expr, Operation } from '../../ast.ts';
import { wordOf } from '../../check/keywords.ts';
import type { Figurative, Operand, Reference } from '../../check/model.ts';
import type { Scope } from '../../check/scope.ts';
import { workField } from '../../check/storage.ts';
import { sizeOf, totalSize } from '../../check/types.ts';
import { reject } from '../../problems.ts';
import { assign } from '../assignment.ts';
import { lowerOperand } from '../expressions.ts';
import { BLANKS, ZEROS } from '../figuratives.ts';
import { setSignIndicators } from '../indicators.ts';
import { addressOf, asArray, findReference, partOf, positionIn, referenceTo, targetOf, usable } from '../references.ts';
import { isFigurative, isText, loadValue, scalarOf, textResult } from '../values.ts';
import { characters, moveFigurative, overlay } from './moves.ts';

/** A field's bytes, or an array's from the element named to its end. */
interface Run {
  reference: Reference;
  skip: Expression;
}

function runOf(scope: Scope, expr: Expr, find: (scope: Scope, expr: Expr) => Reference): Run {
  const isIndicator = expr.kind === 'special' && /^\*IN\d\d$/.test(expr.name);
  const [name, subscript] =
    expr.kind === 'apply'
      ? [expr.target, expr.operands[0]]
      : isIndicator
        ? [{ kind: 'special', name: '*IN' } as const, { kind: 'number', text: expr.name.slice(3) } as const]
        : [expr];
  const reference = find(scope, name);
  const { dimension, type } = reference;
  if ((dimension && dimension.stride !== sizeOf(type)) || (dimension && isString(type) && type.prefix))
    reject('badOperation', 'MOVEA', 'the elements must be of fixed length and next to each other');
  const skip = subscript
    ? ir.multiply(positionIn(scope, asArray(reference).dimension, subscript, false), ir.integer(sizeOf(type)))
    : ir.integer(0);
  return { reference, skip };
}

function arraySource(scope: Scope, expr: Expr): Operand {
  const whole = findReference(scope, expr.kind === 'apply' ? expr.target : expr);
  if (!whole || (!whole.dimension && !/^\*IN\d\d$/.test(wordOf(expr)))) return lowerOperand(scope, expr);
  const { reference, skip } = runOf(scope, expr, referenceTo);
  const size = totalSize(usable(reference));
  return textResult(ir.slice(loadValue(partOf(reference, charType(size))).code, skip, undefined, 'RNX0121'), size);
}

export function lowerMoveArray(
  scope: Scope,
  { extenders, indicators, factor2: [from], result: [to] }: Operation,
): Statement[] {
  if (!from || !to) reject('missingOperand', 'a blank entry');
  const { reference, skip } = runOf(scope, to, targetOf);
  const pad = extenders.includes('P');
  const source = arraySource(scope, from);
  const type = scalarOf(reference.type);
  if (!reference.dimension && !isNumeric(type)) {
    const moved = isFigurative(source)
      ? moveFigurative(reference, source)
      : overlay(reference, characters(source), { left: true, pad });
    return [...moved, ...setSignIndicators(scope, indicators, () => loadValue(reference))];
  }
  if (indicators.some(Boolean)) reject('badOperation', 'MOVEA', 'it sets no indicators when the result is an array');
  const effects: Statement[] = [];
  // Numbers move in the form that the result stores them in, and a constant is made once for one element.
  const stored = (operand: Operand): Expression => {
    const work = workField(scope, { type });
    effects.push(assign(work, operand));
    return loadValue(partOf(work, charType(sizeOf(type)))).code;
  };
  const fill = (constant: Figurative): Expression =>
    isNumeric(type) ? stored(constant.figurative === '*BLANKS' ? ZEROS : constant) : ir.text(constant.pattern);
  const padding = type.kind === 'indicator' || isNumeric(type) ? ZEROS : BLANKS;
  const bytes = isFigurative(source)
    ? ir.text('')
    : isNumeric(type) && !isText(source)
      ? stored(source)
      : characters(source).code;
  const filler = isFigurative(source) ? fill(source) : pad ? fill(padding) : ir.text('');
  return [...effects, ir.run('moveArray', addressOf(reference), ir.integer(totalSize(reference)), skip, bytes, filler)];
}
