// Fixed-form C specifications.

import type { Expr, Operation } from '../ast.ts';
import { reject } from '../problems.ts';
import type { ProgramBuilder } from './builder.ts';
import {
  anyOfAll,
  conditionEntry,
  entry,
  indicatorTest,
  isBlank,
  numberEntry,
  operandEntry,
  segment,
} from './columns.ts';
import { OPCODES, takesExpression } from './opcodes.ts';
import { addOperation, newOperation, parseOperands } from './operands.ts';
import type { Line } from './source.ts';
import { Tokens } from './tokens.ts';

const EXTENDED_FACTOR_COLUMN = 36;

export function continuesExpression(line: Line): boolean {
  return isBlank(line, 7, EXTENDED_FACTOR_COLUMN - 1);
}

/** A line with only conditioning indicators, which the AN and OR lines after it add to. */
export function awaitsOpcode(line: Line): boolean {
  return isBlank(line, 12, 35) && !isBlank(line, 7, 11);
}

function conditionOf(lines: Line[]): Expr | undefined {
  const alternatives: Expr[][] = [[]];
  for (const line of lines) {
    if (entry(line, 7, 8) === 'OR') alternatives.push([]);
    const condition = conditionEntry(line, 9);
    if (condition) alternatives[alternatives.length - 1].push(indicatorTest(condition));
  }
  return anyOfAll(alternatives);
}

function parseFactors(line: Line, operation: Operation): void {
  operation.factor2 = operandEntry(line, 36, 49);
  operation.result = operandEntry(line, 50, 63);
  // *LIKE DEFINE may adjust the length by a signed number.
  const length = entry(line, 64, 68).replace(/\s/g, '');
  const signed = operation.opcode === 'DEFINE' && /^[+-]\d+$/.test(length);
  operation.length = signed ? Number(length) : numberEntry(line, 64, 68, 'a field length');
  operation.decimals = numberEntry(line, 69, 70, 'decimal positions');
  operation.indicators = [entry(line, 71, 72), entry(line, 73, 74), entry(line, 75, 76)];
}

export function parseCalculation(lines: Line[], builder: ProgramBuilder): void {
  const index = lines.findIndex((line) => !awaitsOpcode(line));
  const line = lines[index] ?? reject('syntax', 'an operation code', 'only conditioning indicators');
  const written = entry(line, 26, 35);
  const [, opcode, extenders = ''] = /^([^\s(]+)\s*(?:\(([A-Z ]*)\))?$/.exec(written) ?? [];
  const syntax = OPCODES.get(opcode) ?? reject('badOpcode', written || 'A blank');
  const operation = newOperation(opcode, line.at);
  operation.extenders = extenders.replaceAll(' ', '');
  builder.closeDefinitions();
  addOperation(builder.codeSection('A calculation').operations, operation, () => {
    const invalid = [...operation.extenders].find((letter) => !syntax.extenders.includes(letter));
    if (invalid) reject('badEntry', `an extender of ${opcode}`, invalid);
    const level = entry(lines[0], 7, 8);
    if (!/^(L[0-9R]|SR|)$/.test(level)) reject('badEntry', 'a control level', level);
    operation.level = level === 'SR' ? '' : level;
    operation.condition = conditionOf(lines.slice(0, index + 1));
    operation.factor1 = operandEntry(line, 12, 25);
    if (takesExpression(syntax)) {
      const tokens = Tokens.of(lines.slice(index).map((part) => segment(part, EXTENDED_FACTOR_COLUMN)));
      if (operation.factor1.length > 0) reject('badOperation', opcode, 'it takes no factor 1');
      parseOperands(tokens, operation, syntax);
    } else if (index + 1 < lines.length) reject('badOperation', opcode, 'it cannot be continued on the next line');
    else parseFactors(line, operation);
  });
}
