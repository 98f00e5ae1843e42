// Reads the entries of a fixed-form line. Columns count from 1 and include both ends, as in IBM's manual.

import type { Expr } from '../ast.ts';
import { reject } from '../problems.ts';
import { parseList, parseUnary } from './expressions.ts';
import type { Line } from './source.ts';
import { type Segment, Tokens } from './tokens.ts';

export function entry(line: Line, from: number, to = from): string {
  return line.text
    .slice(from - 1, to)
    .trim()
    .toUpperCase();
}

export function isBlank(line: Line, from: number, to: number): boolean {
  return entry(line, from, to) === '';
}

export function numberEntry(line: Line, from: number, to: number, what: string): number | undefined {
  const text = entry(line, from, to);
  if (text === '') return undefined;
  if (!/^\d+$/.test(text)) reject('badEntry', `${what} in columns ${from} to ${to}`, text);
  return Number(text);
}

export function choiceEntry(line: Line, from: number, to: number, what: string, choices: string[]): string {
  const text = entry(line, from, to);
  if (!choices.includes(text)) reject('badEntry', `${what} in column ${from}`, text);
  return text;
}

export function segment(line: Line, from: number, to = 80): Segment {
  return { at: line.at, text: line.text.slice(from - 1, to) };
}

/** The colon-separated parts of a factor. */
export function operandEntry(line: Line, from: number, to: number): Expr[] {
  if (isBlank(line, from, to)) return [];
  const tokens = Tokens.of([segment(line, from, to)]);
  const parts = parseList(tokens, parseUnary);
  tokens.expectEnd();
  return parts;
}

/** An indicator with N in front if it is negated, from the three columns that start at `from`. */
export function conditionEntry(line: Line, from: number): string | undefined {
  const negated = choiceEntry(line, from, from, 'a negation', ['', 'N']);
  const name = entry(line, from + 1, from + 2);
  if (name === '' && !negated) return undefined;
  if (name.length !== 2) reject('badEntry', `an indicator in column ${from + 1}`, name);
  return negated + name;
}

export function indicatorTest(condition: string): Expr {
  const indicator: Expr = { kind: 'special', name: `*IN${condition.slice(-2)}` };
  return condition.length === 3 ? { kind: 'unary', operator: 'NOT', operand: indicator } : indicator;
}

export function joined(operator: 'AND' | 'OR', parts: Expr[]): Expr | undefined {
  return parts.length === 0 ? undefined : parts.reduce((left, right) => ({ kind: 'binary', operator, left, right }));
}

/** Terms that were written with AND and OR lines. AND binds the tighter. */
export function anyOfAll(alternatives: Expr[][]): Expr | undefined {
  return joined(
    'OR',
    alternatives.flatMap((terms) => joined('AND', terms) ?? []),
  );
}
