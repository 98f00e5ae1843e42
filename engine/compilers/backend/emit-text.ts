// Prints comparisons and slices of text. Fields in bytes are examined where they lie, with no string made.

import { textType } from './build.ts';
import { emitExpression } from './emit-expression.ts';
import { emitByte, fixedBytesOf, locate, paddedLiteral, registerOf } from './emit-place.ts';
import type { Emitter } from './emitter.ts';
import type { Expression } from './ir.ts';
import { printString } from './printer.ts';

/** The two sides of a JavaScript comparison that has the same outcome. */
export function textComparands(emitter: Emitter, left: Expression, right: Expression): [string, string] {
  const [first, second] = [textType(left), textType(right)];
  if (!first.wide && first.length === 1 && second.length === 1)
    return [emitByte(emitter, left), emitByte(emitter, right)];
  const [leftBytes, rightBytes] = [fixedBytesOf(emitter, left), fixedBytesOf(emitter, right)];
  if (leftBytes) {
    const { bytes, offset } = locate(emitter, leftBytes);
    const field = [bytes, offset, leftBytes.type.length];
    if (!rightBytes) return [emitter.call('compareBytesToText', ...field, emitExpression(emitter, right)), '0'];
    const other = locate(emitter, rightBytes);
    return [emitter.call('compareBytes', ...field, other.bytes, other.offset, rightBytes.type.length), '0'];
  }
  if (first.length !== undefined && second.length !== undefined && first.length >= second.length) {
    const padded = first.length === second.length ? emitExpression(emitter, right) : paddedLiteral(right, first.length);
    if (padded) return [emitExpression(emitter, left), padded];
  }
  return [emitter.call('compareText', emitExpression(emitter, left), emitExpression(emitter, right), first.wide), '0'];
}

export function emitLength(emitter: Emitter, operand: Expression): string {
  if (operand.kind === 'load' && !registerOf(emitter, operand.place) && 'prefix' in operand.place.type) {
    const { bytes, offset } = locate(emitter, operand.place);
    return emitter.call('varyingLength', bytes, offset, operand.place.type.prefix, operand.place.type.length);
  }
  return `${emitExpression(emitter, operand)}.length`;
}

export function emitSlice(emitter: Emitter, { operand, start, count, fault }: Expression & { kind: 'slice' }): string {
  const range = (): string[] => [
    emitExpression(emitter, start),
    count ? emitExpression(emitter, count) : 'undefined',
    printString(fault),
  ];
  if (operand.kind !== 'load' || registerOf(emitter, operand.place) || operand.place.type.kind !== 'char') {
    return emitter.call('sliceText', emitExpression(emitter, operand), ...range());
  }
  const { prefix, length } = operand.place.type;
  // Only the part taken need exist: a parameter may be shorter than it is declared.
  const { bytes, offset } = locate(emitter, operand.place, prefix);
  return emitter.call('sliceBytes', bytes, offset, prefix, length, ...range());
}
