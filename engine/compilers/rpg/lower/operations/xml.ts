// XML-INTO.

import type { Receiver } from '../../../../runtime/rpg/xml/into.ts';
import * as ir from '../../../backend/build.ts';
import type { Statement } from '../../../backend/ir.ts';
import type { Expr, Operation } from '../../ast.ts';
import { wordOf } from '../../check/keywords.ts';
import type { Subfield } from '../../check/model.ts';
import type { Scope } from '../../check/scope.ts';
import { storedType, totalSize } from '../../check/types.ts';
import { notImplemented, reject } from '../../problems.ts';
import { lowerValue } from '../expressions.ts';
import { addressOf, targetOf } from '../references.ts';
import { asText } from '../values.ts';
import { type Handlers, STATUS_RANGES } from './handler.ts';

function describe({ name, offset, type, dimension }: Subfield): Receiver {
  const common = { name, offset, dimension: dimension && { count: dimension.count, stride: dimension.stride } };
  if (type.kind === 'indicator') return { ...common, type: storedType(type), isIndicator: true };
  if (type.kind !== 'structure') return { ...common, type };
  const named = [...type.subfields.values()].filter((subfield) => subfield.name);
  return { ...common, type: storedType(type), subfields: named.map(describe) };
}

function lastName(expr: Expr): string {
  return expr.kind === 'apply' ? lastName(expr.target) : expr.kind === 'member' ? expr.name : wordOf(expr);
}

function lowerInto(scope: Scope, { extenders, factor2: [name], result: [source] }: Operation): Statement[] {
  if (name?.kind === 'builtin' && name.name === '%HANDLER') notImplemented('XML-INTO with %HANDLER');
  if (source?.kind !== 'builtin' || source.name !== '%XML') reject('badOperand', '%XML', 'another operand');
  const target = targetOf(scope, name);
  const [document, options] = source.operands;
  const receiver = { ...describe({ ...target, name: lastName(name), offset: 0 }), size: totalSize(target) };
  if (target.dimension?.current) notImplemented('XML-INTO an array of varying dimension');
  const read = ir.run(
    'readXmlInto',
    scope.unit.state,
    addressOf(target),
    ir.constant(receiver),
    asText(lowerValue(scope, document), true).code,
    options ? asText(lowerValue(scope, options), false).code : ir.text(''),
    ir.constant({ round: extenders.includes('H'), blankIsZero: scope.control.blankIsZero }),
  );
  return [read];
}

export function xmlHandlers(): Handlers {
  return { 'XML-INTO': { lower: lowerInto, errors: STATUS_RANGES.xml } };
}
