// Bits, zones and digits.

import type { IntegerType } from '../../values/data-type.ts';
import { fromBig, type Scaled } from '../../values/decimal.ts';
import type { ByteString } from '../../values/ebcdic.ts';

type BitOperator = 'and' | 'or' | 'xor' | 'not';

function combine(operator: BitOperator, values: bigint[]): bigint {
  if (operator === 'not') return ~values[0];
  return values.reduce((left, right) =>
    operator === 'and' ? left & right : operator === 'or' ? left | right : left ^ right,
  );
}

export function combineBits(operator: BitOperator, values: Scaled[], { bytes, signed }: IntegerType): Scaled {
  return fromBig((signed ? BigInt.asIntN : BigInt.asUintN)(bytes * 8, combine(operator, values.map(BigInt))));
}

/** A shorter operand is padded on the right with bits that leave the others as they are. */
export function combineBytes(operator: BitOperator, texts: ByteString[]): ByteString {
  const result = Buffer.alloc(Math.max(...texts.map(({ length }) => length)));
  for (let index = 0; index < result.length; index++) {
    const bytes = texts.filter(({ length }) => index < length).map((text) => BigInt(text.charCodeAt(index)));
    result[index] = Number(combine(operator, bytes) & 0xffn);
  }
  return result.toString('latin1');
}

// Each test gives the position of the resulting indicator that it sets on, or -1.

/** All off, mixed, or all on. */
export function testBits(byte: ByteString, mask: ByteString): number {
  const wanted = mask.charCodeAt(0);
  const set = byte.charCodeAt(0) & wanted;
  return wanted === 0 ? -1 : set === 0 ? 0 : set === wanted ? 2 : 1;
}

/** Numeric, numeric after leading blanks, or all blanks. */
export function testNumeric(text: ByteString): number {
  const match = /^(\x40*)([\xf0-\xf9]*[\xc0-\xc9\xd0-\xd9\xf0-\xf9])?$/.exec(text);
  return !match ? -1 : !match[2] ? 2 : match[1] ? 1 : 0;
}

/** The ampersand counts as having the zone of A to I, the hyphen that of J to R, and the blank that of the digits. */
function zoneOf(text: ByteString): number {
  const byte = text.charCodeAt(0);
  return byte === 0x50 ? 0xc : byte === 0x60 ? 0xd : byte === 0x40 ? 0xf : byte >> 4;
}

/** Plus, minus, or any other zone. */
export function testZone(text: ByteString): number {
  return zoneOf(text) === 0xc ? 0 : zoneOf(text) === 0xd ? 1 : 2;
}

/** A record identification code that tests only a zone or a digit. */
export function sameHalf(byte: ByteString, wanted: ByteString, zone: boolean): boolean {
  return zone ? zoneOf(byte) === zoneOf(wanted) : (byte.charCodeAt(0) & 15) === (wanted.charCodeAt(0) & 15);
}

/** Gives `target` with the zone of its first or last byte taken from the first or last byte of `source`. */
export function moveZone(source: ByteString, target: ByteString, fromHigh: boolean, toHigh: boolean): ByteString {
  const at = toHigh ? 0 : target.length - 1;
  const byte = (source.charCodeAt(fromHigh ? 0 : source.length - 1) & 0xf0) | (target.charCodeAt(at) & 0x0f);
  return target.slice(0, at) + String.fromCharCode(byte) + target.slice(at + 1);
}
