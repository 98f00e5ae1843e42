// Packed, zoned and binary numbers in storage. Writers expect a value that already fits the field.

import { byteLength, type DecimalType, type IntegerType } from './data-type.ts';
import { digitString, fitsDigits, fromBig, type Scaled } from './decimal.ts';
import { Fault } from './fault.ts';

/** The two digits of a packed byte, or -1 where a nibble is not a digit. */
const PAIR_VALUES = Int8Array.from({ length: 256 }, (_, byte) =>
  byte >> 4 > 9 || (byte & 15) > 9 ? -1 : (byte >> 4) * 10 + (byte & 15),
);
const PAIR_BYTES = Uint8Array.from({ length: 100 }, (_, pair) => (Math.trunc(pair / 10) << 4) | (pair % 10));

// A number is handled as its last seven digits and the eight before them, since 32-bit arithmetic is much the
// quickest. Only a value with further digits goes through text and bigints.
const LOW_PART = 1e7;
const QUICK_LIMIT = 1e15;

/** A, C, E and F are positive signs; B and D are negative. */
function signed(magnitude: Scaled, signNibble: number): Scaled {
  if (signNibble < 0xa) throw new Fault('MCH1202');
  return signNibble === 0xd || signNibble === 0xb ? -magnitude : magnitude;
}

function fromDigits(digits: string, signNibble: number): Scaled {
  if (!/^\d+$/.test(digits)) throw new Fault('MCH1202');
  return signed(fromBig(BigInt(digits)), signNibble);
}

function readLongPacked(bytes: Buffer, offset: number, digits: number): Scaled {
  const last = offset + (digits >> 1);
  return fromDigits(bytes.toString('hex', offset, last + 1).slice(-digits - 1, -1), bytes[last] & 15);
}

export function readPacked(bytes: Buffer, offset: number, digits: number): Scaled {
  const last = offset + (digits >> 1);
  // An even number of digits leaves a first nibble that the machine ignores.
  let mask = digits & 1 ? 0xff : 0x0f;
  let at = offset;
  let unusual = 0;
  let high = 0;
  let low = 0;
  for (; at < last - 7; at++, mask = 0xff) unusual |= -(bytes[at] & mask);
  for (; at < last - 3; at++, mask = 0xff) {
    const pair = PAIR_VALUES[bytes[at] & mask];
    unusual |= pair;
    high = (high * 100 + pair) | 0;
  }
  for (; at < last; at++, mask = 0xff) {
    const pair = PAIR_VALUES[bytes[at] & mask];
    unusual |= pair;
    low = (low * 100 + pair) | 0;
  }
  const digit = bytes[last] >> 4;
  if ((unusual | (9 - digit)) < 0) return readLongPacked(bytes, offset, digits);
  return signed(high * LOW_PART + (low * 10 + digit), bytes[last] & 15);
}

function writeLongPacked(bytes: Buffer, offset: number, digits: number, value: Scaled): void {
  bytes.write(digitString(value, digits | 1) + (value < 0 ? 'd' : 'f'), offset, 'hex');
}

export function writePacked(bytes: Buffer, offset: number, digits: number, value: Scaled): void {
  if (typeof value !== 'number' || Math.abs(value) >= QUICK_LIMIT) {
    writeLongPacked(bytes, offset, digits, value);
    return;
  }
  const last = offset + (digits >> 1);
  const magnitude = Math.abs(value);
  const high = (magnitude / LOW_PART) | 0;
  const low = (magnitude - high * LOW_PART) | 0;
  let rest = (low / 10) | 0;
  bytes[last] = ((low - rest * 10) << 4) | (value < 0 ? 0xd : 0xf);
  for (let at = last - 1; at >= offset; at--) {
    if (at === last - 4) rest = high;
    const next = (rest / 100) | 0;
    bytes[at] = PAIR_BYTES[rest - next * 100];
    rest = next;
  }
}

function readLongZoned(bytes: Buffer, offset: number, end: number): Scaled {
  return fromDigits(bytes.toString('hex', offset, end).replace(/.(.)/g, '$1'), bytes[end - 1] >> 4);
}

/** Only the last byte's zone is examined, as on the machine. */
export function readZoned(bytes: Buffer, offset: number, digits: number): Scaled {
  const end = offset + digits;
  let value = 0;
  let unusual = 0;
  for (let at = offset; at < end; at++) {
    const digit = bytes[at] & 15;
    unusual |= 9 - digit;
    value = value * 10 + digit;
  }
  return unusual < 0 || value >= QUICK_LIMIT ? readLongZoned(bytes, offset, end) : signed(value, bytes[end - 1] >> 4);
}

export function writeZoned(bytes: Buffer, offset: number, digits: number, value: Scaled): void {
  const last = offset + digits - 1;
  if (typeof value !== 'number' || Math.abs(value) >= QUICK_LIMIT) {
    const text = digitString(value, digits);
    for (let index = 0; index < digits; index++) bytes[offset + index] = 0xf0 | text.charCodeAt(index);
  } else {
    const high = (Math.abs(value) / LOW_PART) | 0;
    let rest = (Math.abs(value) - high * LOW_PART) | 0;
    for (let at = last; at >= offset; at--) {
      if (at === last - 7) rest = high;
      const next = (rest / 10) | 0;
      bytes[at] = 0xf0 | (rest - next * 10);
      rest = next;
    }
  }
  if (value < 0) bytes[last] &= 0xdf;
}

export function readInteger(bytes: Buffer, offset: number, length: number, isSigned: boolean): Scaled {
  let value = isSigned ? (bytes[offset] << 24) >> 24 : bytes[offset];
  for (let index = 1; index < length; index++) value = value * 256 + bytes[offset + index];
  if (length < 8 || Math.abs(value) < QUICK_LIMIT) return value;
  return fromBig(isSigned ? bytes.readBigInt64BE(offset) : bytes.readBigUInt64BE(offset));
}

export function writeInteger(bytes: Buffer, offset: number, length: number, value: Scaled): void {
  if (length === 8) {
    bytes.writeBigUInt64BE(BigInt.asUintN(64, BigInt(value)), offset);
    return;
  }
  let rest = Number(value) | 0;
  for (let at = offset + length - 1; at >= offset; at--) {
    bytes[at] = rest;
    rest >>= 8;
  }
}

/** Throws MCH1202 for bad decimal data. */
export function readScaled(bytes: Buffer, offset: number, type: DecimalType | IntegerType): Scaled {
  if (type.kind === 'packed') return readPacked(bytes, offset, type.digits);
  if (type.kind === 'zoned') return readZoned(bytes, offset, type.digits);
  return readInteger(bytes, offset, byteLength(type), type.kind !== 'integer' || type.signed);
}

export function writeScaled(bytes: Buffer, offset: number, type: DecimalType | IntegerType, value: Scaled): void {
  if (type.kind === 'packed') writePacked(bytes, offset, type.digits, value);
  else if (type.kind === 'zoned') writeZoned(bytes, offset, type.digits, value);
  else writeInteger(bytes, offset, byteLength(type), value);
}

export function integerRange(type: IntegerType): [lowest: Scaled, highest: Scaled] {
  const count = 1n << BigInt(type.bytes * 8);
  return type.signed ? [fromBig(-count / 2n), fromBig(count / 2n - 1n)] : [0, fromBig(count - 1n)];
}

/** Whether a number that has the type's scale can be stored in it. */
export function fitsType(value: Scaled, type: DecimalType | IntegerType): boolean {
  if (type.kind !== 'integer') return fitsDigits(value, type.digits);
  const [lowest, highest] = integerRange(type);
  return value >= lowest && value <= highest;
}

/** Moves the nibbles without checking them, so that bad data fails where it is used and not where it is read. */
export function zonedToPacked(to: Buffer, toOffset: number, from: Buffer, fromOffset: number, digits: number): void {
  let source = fromOffset + digits - 1;
  let target = toOffset + (digits >> 1);
  to[target--] = (from[source] << 4) | (from[source] >> 4);
  for (source--; source >= fromOffset; source -= 2) {
    to[target--] = (source > fromOffset ? from[source - 1] << 4 : 0) | (from[source] & 15);
  }
}

export function packedToZoned(to: Buffer, toOffset: number, from: Buffer, fromOffset: number, digits: number): void {
  let source = fromOffset + (digits >> 1);
  let target = toOffset + digits - 1;
  to[target--] = (from[source] << 4) | (from[source] >> 4);
  while (target >= toOffset) {
    const pair = from[--source];
    to[target--] = 0xf0 | pair;
    if (target >= toOffset) to[target--] = 0xf0 | (pair >> 4);
  }
}
