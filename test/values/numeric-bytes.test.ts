import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBig } from '../../engine/values/decimal.ts';
import { fromEbcdic, isKnownCcsid, toEbcdic } from '../../engine/values/ebcdic.ts';
import * as bytes from '../../engine/values/numeric-bytes.ts';

const number = fc.integer({ min: 1, max: 63 }).chain((digits) =>
  fc.integer({ min: 1, max: digits }).chain((used) => {
    const limit = 10n ** BigInt(used) - 1n;
    return fc.record({ digits: fc.constant(digits), value: fc.bigInt({ min: -limit, max: limit }) });
  }),
);

const figures = (value, digits) => `${value < 0n ? -value : value}`.padStart(digits, '0');
const sign = (value) => (value < 0n ? 'd' : 'f');
const packedHex = ({ value, digits }) => figures(value, digits | 1) + sign(value);
const zonedHex = ({ value, digits }) =>
  [...figures(value, digits)].map((digit, at) => (at === digits - 1 ? sign(value) : 'f') + digit).join('');

test('packed and zoned bytes are the digits and sign, at every length', () => {
  const property = fc.property(number, (each) => {
    const { digits } = each;
    const value = fromBig(each.value);
    const [packed, zoned] = [Buffer.alloc((digits >> 1) + 1, 0xee), Buffer.alloc(digits, 0xee)];
    bytes.writePacked(packed, 0, digits, value);
    bytes.writeZoned(zoned, 0, digits, value);
    expect([packed.toString('hex'), zoned.toString('hex')]).toEqual([packedHex(each), zonedHex(each)]);
    expect([bytes.readPacked(packed, 0, digits), bytes.readZoned(zoned, 0, digits)]).toEqual([value, value]);
    bytes.zonedToPacked(packed.fill(0xee), 0, zoned, 0, digits);
    bytes.packedToZoned(zoned.fill(0xee), 0, packed, 0, digits);
    expect([packed.toString('hex'), zoned.toString('hex')]).toEqual([packedHex(each), zonedHex(each)]);
  });
  fc.assert(property, { seed: 37, numRuns: 2000 });
});

test('any bad digit or sign is a decimal data error', () => {
  const property = fc.property(number, fc.nat(), (each, pick) => {
    const nibbles = [...packedHex(each)];
    const at = nibbles.length - 1 - (pick % (each.digits + 1));
    nibbles[at] = at === nibbles.length - 1 ? '4' : 'a';
    expect(() => bytes.readPacked(Buffer.from(nibbles.join(''), 'hex'), 0, each.digits)).toThrow(
      expect.objectContaining({ id: 'MCH1202' }),
    );
  });
  fc.assert(property, { seed: 37, numRuns: 1000 });
  expect(() => bytes.readZoned(Buffer.from('404040', 'hex'), 0, 3)).toThrow(expect.objectContaining({ id: 'MCH1202' }));
});

test('C is a plus sign and B a minus, and only the last zone counts', () => {
  expect(bytes.readPacked(Buffer.from('123c', 'hex'), 0, 3)).toBe(123);
  expect(bytes.readPacked(Buffer.from('912b', 'hex'), 0, 2)).toBe(-12);
  expect(bytes.readZoned(Buffer.from('40c1d2', 'hex'), 0, 3)).toBe(-12);
});

test('integers are big-endian two’s complement', () => {
  const property = fc.property(
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
    fc.constantFrom(1, 2, 4, 8),
    (wide, length) => {
      const value = BigInt.asIntN(length * 8, wide);
      const stored = Buffer.alloc(length);
      bytes.writeInteger(stored, 0, length, fromBig(value));
      const unsigned = BigInt.asUintN(length * 8, value);
      expect(stored.toString('hex')).toBe(unsigned.toString(16).padStart(length * 2, '0'));
      expect([true, false].map((signed) => bytes.readInteger(stored, 0, length, signed))).toEqual(
        [value, unsigned].map(fromBig),
      );
    },
  );
  fc.assert(property, { seed: 37, numRuns: 1000 });
});

test.each([
  37, 273, 277, 278, 280, 284, 285, 297, 500, 871, 1140, 1141, 1142, 1143, 1144, 1145, 1146, 1147, 1148, 1149,
])('CCSID %i round-trips every byte and has the invariant characters', (ccsid) => {
  const all = String.fromCharCode(...Array(256).keys());
  expect(isKnownCcsid(ccsid)).toBe(true);
  expect(toEbcdic(fromEbcdic(all, ccsid), ccsid)).toBe(all);
  expect(toEbcdic('Az 09.', ccsid)).toBe('\xc1\xa9\x40\xf0\xf9\x4b');
});
