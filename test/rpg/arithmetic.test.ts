// Random expressions against a reference that follows the manual's precision rules with nothing but BigInt.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from './run.ts';

/** The manual leaves the order of evaluation open, so of a zero divisor and an overflow either may come first. */
class Failure {}

const power = (digits) => 10n ** BigInt(digits);
const magnitude = (value) => (value < 0n ? -value : value);
const rescaled = ({ value, scale }, to) => (to >= scale ? value * power(to - scale) : value / power(scale - to));

function text({ value, scale }) {
  const digits = `${magnitude(value)}`.padStart(scale || 1, '0');
  return `${value < 0n ? '-' : ''}${scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

function operate(operator, left, right) {
  const [leftWhole, rightWhole] = [left.digits - left.scale, right.digits - right.scale];
  let result = { digits: 63, scale: Math.max(63 - (leftWhole + right.scale), 0), value: 0n };
  if (operator === '/') {
    if (right.value === 0n) throw new Failure();
    result.value = (left.value * power(result.scale + right.scale)) / (right.value * power(left.scale));
  } else if (operator === '*') {
    const scale = Math.min(left.scale + right.scale, 63 - Math.min(leftWhole + rightWhole, 63));
    const value = rescaled({ value: left.value * right.value, scale: left.scale + right.scale }, scale);
    result = { digits: Math.min(left.digits + right.digits, 63), scale, value };
  } else {
    const whole = Math.min(Math.max(leftWhole, rightWhole) + 1, 63);
    const full = Math.max(left.scale, right.scale);
    const sum = rescaled(left, full) + (operator === '+' ? 1n : -1n) * rescaled(right, full);
    const scale = Math.min(full, 63 - whole);
    result = { digits: whole + scale, scale, value: rescaled({ value: sum, scale: full }, scale) };
  }
  if (magnitude(result.value) >= power(63)) throw new Failure();
  return result;
}

function evaluate(node, fields) {
  if (node.operator) return operate(node.operator, evaluate(node.left, fields), evaluate(node.right, fields));
  return node.literal ?? fields[node.field];
}

function written(node) {
  if (node.operator) return `(${written(node.left)} ${node.operator} ${written(node.right)})`;
  return node.literal ? node.literal.text : `f${node.field}`;
}

function expected({ tree, target, round }, fields) {
  try {
    const result = evaluate(tree, fields);
    const half = round ? (result.value < 0n ? -5n : 5n) : 0n;
    const value = (rescaled(result, target.scale + 1) + half) / 10n;
    return magnitude(value) < power(target.digits) ? text({ value, scale: target.scale }) : 'fails';
  } catch (thrown) {
    if (thrown instanceof Failure) return 'fails';
    throw thrown;
  }
}

const FIELDS = 6;
const precision = (digits) =>
  digits.chain((count) =>
    fc.record({ digits: fc.constant(count), scale: fc.oneof(fc.nat(count), fc.nat(Math.min(count, 4))) }),
  );
const anyDigits = fc.oneof(
  fc.integer({ min: 1, max: 9 }),
  fc.integer({ min: 13, max: 18 }),
  fc.integer({ min: 1, max: 63 }),
);

// Values crowd round the edges: the largest that fits, 2^53, and small numbers whose quotients come out even.
const field = precision(anyDigits).chain((type) => {
  const limit = power(type.digits) - 1n;
  const near = (centre) => fc.bigInt({ min: -3n, max: 3n }).map((offset) => (centre + offset) % (limit + 1n));
  const small = fc.bigInt({ min: -12n, max: 12n }).map((value) => (value * power(type.scale)) % (limit + 1n));
  const value = fc.oneof(
    fc.bigInt({ min: -limit, max: limit }),
    small,
    small,
    near(limit - 3n),
    near(2n ** 53n),
    near(-(2n ** 53n)),
    near(94906266n),
  );
  return fc.record({ kind: fc.constantFrom('packed', 'zoned'), value }).map((rest) => ({ ...type, ...rest }));
});

// Each has a decimal point, since whole literals would make integer arithmetic, which has other rules.
const literal = fc.constantFrom('100.0', '2.5', '3.0', '365.0', '0.08', '1200.00', '7.0').map((written) => {
  const [whole, fraction] = written.split('.');
  return {
    literal: { text: written, value: BigInt(whole + fraction), digits: written.length - 1, scale: fraction.length },
  };
});
const leaf = fc.oneof({ arbitrary: fc.record({ field: fc.nat(FIELDS - 1) }), weight: 3 }, literal);
const tree = (depth) =>
  depth === 0
    ? leaf
    : fc.record({
        operator: fc.constantFrom('+', '-', '*', '/', '/'),
        left: tree(depth - 1),
        right: fc.oneof(leaf, tree(depth - 1)),
      });
const statement = fc.record({
  tree: fc.integer({ min: 1, max: 3 }).chain(tree),
  target: precision(anyDigits),
  round: fc.boolean(),
});

function program(fields, statements) {
  return [
    '**FREE',
    ...fields.map((each, index) => `dcl-s f${index} ${each.kind}(${each.digits}:${each.scale}) inz(${text(each)});`),
    ...statements.map(({ target }, index) => `dcl-s r${index} packed(${target.digits}:${target.scale});`),
    ...statements.map(
      ({ tree, round }, index) =>
        `monitor; eval${round ? '(h)' : ''} r${index} = ${written(tree)}; dsply %char(r${index});
         on-error 102 : 103; dsply 'fails'; endmon;`,
    ),
    'return;',
  ].join('\n');
}

test('decimal expressions agree with the reference, with and without registers', () => {
  const fields = fc.array(field, { minLength: FIELDS, maxLength: FIELDS });
  const property = fc.property(
    fields,
    fc.array(statement, { minLength: 1, maxLength: 40, size: 'max' }),
    (values, statements) => {
      const source = program(values, statements);
      const wanted = statements.map((each) => expected(each, values));
      expect(run(source), source).toEqual(wanted);
      expect(run(source, false), source).toEqual(wanted);
    },
  );
  fc.assert(property, { seed: 5250, includeErrorInReport: true, numRuns: 300 });
});
