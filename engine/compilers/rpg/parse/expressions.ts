// Expressions, by precedence climbing, and the keyword lists that are made of them.

import type { BinaryOperator, Expr, Keyword, LiteralKind } from '../ast.ts';
import { reject } from '../problems.ts';
import type { Tokens } from './tokens.ts';

const PRECEDENCE: Record<string, number | undefined> = {
  OR: 1,
  AND: 2,
  IN: 3,
  '=': 3,
  '<>': 3,
  '<': 3,
  '<=': 3,
  '>': 3,
  '>=': 3,
  '+': 4,
  '-': 4,
  '*': 5,
  '/': 5,
  '**': 6,
};

/** IBM's limit. */
const MAX_NESTING = 100;
/** A chain of operators makes a tree as deep as it is long, and later passes recurse over it. */
const MAX_OPERATORS = 500;

const TEMPORAL_FORMAT = /^\*(ISO|USA|EUR|JIS|C?MDY|C?DMY|C?YMD|(LONG)?JUL|HMS|(LONG)?JOBRUN)$/;

function nested<Result>(tokens: Tokens, parse: () => Result): Result {
  if (++tokens.depth > MAX_NESTING) reject('tooDeep', 'Expressions', MAX_NESTING);
  const result = parse();
  tokens.depth--;
  return result;
}

export function parseExpression(tokens: Tokens, lowest = 1): Expr {
  let left = parseUnary(tokens);
  for (let count = 0; ; count++) {
    const { text, kind } = tokens.peek();
    const precedence = kind === 'symbol' || kind === 'name' ? PRECEDENCE[text] : undefined;
    if (precedence === undefined || precedence < lowest) return left;
    if (count > MAX_OPERATORS) reject('tooLarge', 'The expression', `${MAX_OPERATORS} operators in a row`);
    tokens.next();
    // Only exponentiation groups from the right.
    const right =
      text === '**'
        ? nested(tokens, () => parseExpression(tokens, precedence))
        : parseExpression(tokens, precedence + 1);
    left = { kind: 'binary', operator: text as BinaryOperator, left, right };
  }
}

/** An operand with its signs. NOT binds as tightly as they do, so `NOT a = b` compares `NOT a` with `b`. */
export function parseUnary(tokens: Tokens, tightOnly = false): Expr {
  for (const operator of ['-', '+', 'NOT'] as const) {
    if (tokens.take(operator))
      return { kind: 'unary', operator, operand: nested(tokens, () => parseUnary(tokens, tightOnly)) };
  }
  return parsePostfix(tokens, tightOnly);
}

/** With `tightOnly`, a parenthesis after a blank starts the next operand instead of an index. */
export function parsePostfix(tokens: Tokens, tightOnly = false): Expr {
  let target = parsePrimary(tokens);
  const indexable = target.kind === 'name' || (target.kind === 'special' && target.name === '*IN');
  for (let parts = 0; indexable; parts++) {
    if (parts > MAX_NESTING) reject('tooDeep', 'Qualified names', MAX_NESTING);
    if (tokens.sees('(') && (!tightOnly || tokens.peek().tight)) {
      target = { kind: 'apply', target, operands: parseOperands(tokens) };
    } else if (tokens.take('.')) target = { kind: 'member', target, name: tokens.expectName() };
    else break;
  }
  return target;
}

export function parseList(tokens: Tokens, parseItem: (tokens: Tokens) => Expr = parseExpression): Expr[] {
  const items = [parseItem(tokens)];
  while (tokens.take(':')) items.push(parseItem(tokens));
  return items;
}

function parseOperands(tokens: Tokens): Expr[] {
  tokens.expect('(');
  const operands = tokens.sees(')') ? [] : nested(tokens, () => parseList(tokens));
  tokens.expect(')');
  return operands;
}

function parsePrimary(tokens: Tokens): Expr {
  if (tokens.sees('(')) {
    const items = parseOperands(tokens);
    if (items.length === 0) reject('missingOperand', "')'");
    return { kind: 'list', items };
  }
  if (tokens.take('*')) return parseSpecial(tokens);
  if (tokens.done || tokens.peek().kind === 'symbol') reject('missingOperand', tokens.describe());
  const { kind, text } = tokens.next();
  if (kind === 'number') return { kind, text };
  if (kind === 'name') return { kind, name: text };
  if (kind === 'builtin') return { kind, name: text, operands: tokens.sees('(') ? parseOperands(tokens) : [] };
  return { kind: 'literal', of: kind as LiteralKind, text };
}

function parseSpecial(tokens: Tokens): Expr {
  if (tokens.peek().kind !== 'name' || !tokens.peek().tight) {
    if (!tokens.sees(')')) reject('missingOperand', "'*'");
    return { kind: 'special', name: '*' };
  }
  const name = `*${tokens.next().text}`;
  const after = tokens.peek();
  const repeated = /^\*ALL([XUG]?)$/.exec(name);
  if (repeated && after.kind === 'char' && after.tight) {
    const of = ({ '': 'char', X: 'hex', U: 'ucs2', G: 'graphic' } as const)[repeated[1] as '' | 'X' | 'U' | 'G'];
    return { kind: 'repeat', pattern: { kind: 'literal', of, text: tokens.next().text } };
  }
  if (!TEMPORAL_FORMAT.test(name) || after.kind !== 'symbol' || !after.tight) return { kind: 'special', name };
  // A colon is a separator only where it cannot be the one between operands.
  const closes = tokens.sees(')', 1) || !tokens.peek(1).tight;
  const isSeparator = '/-.,&'.includes(after.text) || (after.text === ':' && closes);
  return { kind: 'special', name: isSeparator ? name + tokens.next().text : name };
}

/** Reads keywords to the end of the statement, or up to a hyphenated word such as END-DS. */
export function parseKeywords(tokens: Tokens): Keyword[] {
  const keywords: Keyword[] = [];
  while (!tokens.done && tokens.peekWord().length !== 3) {
    const { at } = tokens.peek();
    // A subfield of a status structure is placed by a word such as *STATUS.
    const name = tokens.take('*') ? `*${tokens.expectName()}` : tokens.expectName();
    keywords.push({ name, at, operands: tokens.sees('(') ? parseOperands(tokens) : [] });
  }
  return keywords;
}

/** A named constant's value, with or without CONST. */
export function parseConstantValue(tokens: Tokens): Keyword[] {
  if (tokens.sees('CONST')) return parseKeywords(tokens);
  return [{ name: 'CONST', at: tokens.peek().at, operands: [parseExpression(tokens)] }];
}
