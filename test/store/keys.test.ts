import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueEncoder } from '../../engine/store/key-encoding.ts';
import {
  byteLength,
  charType,
  type DataType,
  integerType,
  packedType,
  zonedType,
} from '../../engine/values/data-type.ts';
import { dateType } from '../../engine/values/dates.ts';
import { valueFromText } from '../../engine/values/field-text.ts';
import { timeType } from '../../engine/values/times.ts';

function keyOfBytes(type: DataType, bytes: Uint8Array, ordering?: 'absolute' | 'unsigned') {
  const encoder = valueEncoder({ type }, ordering);
  const key = Buffer.alloc(encoder.length);
  encoder.encode(key, 0, Buffer.from(bytes), 0);
  return key;
}

function keyOf(type: DataType, text: unknown, ordering?: 'absolute' | 'unsigned') {
  const bytes = Buffer.alloc(byteLength(type));
  valueFromText(bytes, 0, type, String(text));
  return keyOfBytes(type, bytes, ordering);
}

function expectOrder<Value>(
  type: DataType,
  values: fc.Arbitrary<Value>,
  ordering?: 'absolute',
  rank = (value: Value) => value,
) {
  fc.assert(
    fc.property(values, values, (left, right) => {
      const expected = rank(left) < rank(right) ? -1 : rank(left) > rank(right) ? 1 : 0;
      expect(keyOf(type, left, ordering).compare(keyOf(type, right, ordering))).toBe(expected);
    }),
    { seed: 7, numRuns: 200 },
  );
}

const WHOLE: [DataType, bigint][] = [
  [packedType(1, 0), 9n],
  [packedType(4, 0), 9999n],
  [packedType(31, 0), 10n ** 31n - 1n],
  [zonedType(5, 0), 99999n],
  [zonedType(20, 0), 10n ** 20n - 1n],
  [{ kind: 'binary', digits: 9, scale: 0 }, 999_999_999n],
  [integerType(2), 32767n],
  [integerType(8), 2n ** 63n - 1n],
];

test.each(WHOLE)('%o sorts by value, and by magnitude under ABSVAL', (type, limit) => {
  expectOrder(type, fc.bigInt(-limit, limit));
  expectOrder(type, fc.bigInt(-limit, limit), 'absolute', (value) => (value < 0n ? -value : value));
});

test('floats sort by value', () => {
  expectOrder({ kind: 'float', bytes: 8 }, fc.double({ noNaN: true, noDefaultInfinity: true }));
  expectOrder({ kind: 'float', bytes: 4 }, fc.float({ noNaN: true, noDefaultInfinity: true }));
});

const DATE_FORMATS = [
  'ISO',
  'USA',
  'EUR',
  'JIS',
  'MDY',
  'DMY',
  'YMD',
  'JUL',
  'CYMD',
  'CMDY',
  'CDMY',
  'LONGJUL',
] as const;

test.each(DATE_FORMATS)('*%s dates sort by the calendar', (format) => {
  const dates = fc.date({ min: new Date('1940-01-01'), max: new Date('2039-12-31'), noInvalidDate: true });
  for (const separator of [undefined, '']) {
    expectOrder(
      dateType(format, separator),
      dates.map((date) => date.toISOString().slice(0, 10)),
    );
  }
});

test.each(['ISO', 'HMS', 'USA'] as const)('*%s times sort by the clock', (format) => {
  const times = [
    '00.00.00',
    '00.01.00',
    '01.00.00',
    '11.59.00',
    '12.00.00',
    '12.30.00',
    '13.00.00',
    '23.59.00',
    '24.00.00',
  ];
  expectOrder(timeType(format), fc.constantFrom(...times));
});

test('a varying key ignores trailing blanks and whatever lies past its length', () => {
  const type: DataType = { kind: 'char', length: 4, prefix: 2 };
  expect(keyOfBytes(type, Buffer.from('0001C1FFFFFF', 'hex'))).toEqual(keyOf(type, 'A  '));
  expect(keyOf(type, 'B').compare(keyOf(type, 'AAAA'))).toBe(1);
});

test('every spelling of a sign gives one key, and minus zero is zero', () => {
  const packed = (hex: string) => keyOfBytes(packedType(3, 0), Buffer.from(hex, 'hex'));
  expect(packed('123C')).toEqual(packed('123F'));
  expect(packed('123B')).toEqual(packed('123D'));
  expect(packed('000D')).toEqual(packed('000F'));
});

test('UNSIGNED orders zoned numbers as the DDS reference shows', () => {
  const key = (value: number) => keyOf(zonedType(2, 0), value, 'unsigned');
  expect([98, 0, -98, 97, 20, 99].sort((left, right) => key(left).compare(key(right)))).toEqual([
    0, 20, -98, 97, 98, 99,
  ]);
});

test('any bytes at all have a key', () => {
  const types: DataType[] = [
    ...WHOLE.map(([type]) => type),
    charType(3),
    { kind: 'ucs2', length: 3, prefix: 2 },
    { kind: 'float', bytes: 4 },
    dateType('MDY'),
    timeType('USA'),
  ];
  fc.assert(
    fc.property(fc.constantFrom(...types), fc.uint8Array({ minLength: 32, maxLength: 32 }), (type, bytes) => {
      expect(keyOfBytes(type, bytes.subarray(0, byteLength(type)))).toEqual(keyOfBytes(type, bytes));
    }),
    { seed: 7, numRuns: 500 },
  );
});
