import { expect, test } from 'vitest';
import {
  byteLength,
  charType,
  type DataType,
  integerType,
  packedType,
  zonedType,
} from '../../engine/values/data-type.ts';
import { dateType } from '../../engine/values/dates.ts';
import { valueFromText, valueToText } from '../../engine/values/field-text.ts';
import { timeType } from '../../engine/values/times.ts';

const VARYING: DataType = { kind: 'char', length: 3, prefix: 2 };

function stored(type: DataType, text: string, ccsid?: number) {
  const bytes = Buffer.alloc(byteLength(type));
  valueFromText(bytes, 0, type, text, ccsid);
  return bytes.toString('hex').toUpperCase();
}

test.each<[DataType, string, string, number?]>([
  [packedType(5, 2), '-12.50', '01250D'],
  [packedType(20, 2), '123456789012345678.05', '012345678901234567805F'],
  [zonedType(3, 2), '0.05', 'F0F0F5'],
  [{ kind: 'binary', digits: 4, scale: 1 }, '-0.2', 'FFFE'],
  [integerType(8), '-9223372036854775808', '8000000000000000'],
  [{ kind: 'float', bytes: 4 }, '0.1', '3DCCCCCD'],
  [{ kind: 'float', bytes: 8 }, '-2.5', 'C004000000000000'],
  [charType(4), ' a', '40814040'],
  [charType(1), 'Ä', '4A', 273],
  [charType(2), '00FF', '00FF', 65535],
  [charType(3), 'é', 'C3A920', 1208],
  [VARYING, 'A ', '0002C14040'],
  [{ kind: 'ucs2', length: 2, prefix: 0 }, 'Ω', '03A90020'],
  [dateType('MDY'), '2031-02-03', 'F0F261F0F361F3F1'],
  [timeType('USA'), '13.45.00', 'F0F17AF4F540D7D4'],
])('%o holds %j as %s', (type, text, hex, ccsid) => {
  expect(stored(type, text, ccsid)).toBe(hex);
  expect(valueToText(Buffer.from(hex, 'hex'), 0, type, ccsid)).toBe(text);
});

test.each<[DataType, string, RegExp]>([
  [packedType(5, 2), '1.005', /2 decimal places/],
  [packedType(5, 2), '1000', /3 digits before the point/],
  [packedType(5, 2), '1,5', /needs a number/],
  [packedType(5, 2), '', /needs a number/],
  [integerType(2), '32768', /-32768 to 32767/],
  [{ kind: 'float', bytes: 4 }, '1e39', /cannot hold/],
  [charType(2), 'abc', /length 2/],
  [VARYING, 'abc ', /length 3/],
  [charType(2), '€', /CCSID 37, which has no "€"/],
  [dateType('ISO'), '2031-02-30', /needs a date/],
  [dateType('YMD'), '2040-01-01', /1940-01-01 to 2039-12-31/],
  [timeType('USA'), '13.45.01', /no seconds/],
  [{ kind: 'timestamp', fraction: 3 }, '2031-02-03-04.05.06.0001', /3 digits/],
])('%o refuses %j', (type, text, reason) => {
  expect(() => stored(type, text)).toThrow(reason);
});

test('what changes no value is accepted', () => {
  expect([stored(packedType(3, 1), '+01.500'), stored(charType(1), 'A  ')]).toEqual(['015F', 'C1']);
  const timestamp: DataType = { kind: 'timestamp', fraction: 6 };
  expect(stored(timestamp, '2031-02-03T04:05:06')).toBe(stored(timestamp, '2031-02-03-04.05.06.000000'));
});

test.each<[DataType, string]>([
  [packedType(3, 0), '4040'],
  [VARYING, '0004C1C1C1'],
  [dateType('YMD'), '4040404040404040'],
])('%o has no text for %s', (type, hex) => {
  expect(valueToText(Buffer.from(hex, 'hex'), 0, type)).toBeUndefined();
});
