// Packed, zoned and binary numbers in storage. Writers expect a value that already fits the field.

import { byteLength, type DecimalType, type IntegerType } from './data-type.ts';
import { digitString, fitsDigits, fromBig, SAFE_DIGITS, type Scaled } from './decimal.ts';
import { Fault } from './fault.ts';

const INVALID = Number.NaN;

/** The two digits of a packed byte; NaN, which spreads through a sum, where a nibble is not a digit. */
const PAIR_VALUES = Float64Array.from({ length: 256 }, (_, byte) =>
  byte >> 4 > 9 || (byte & 15) > 9 ? INVALID : (byte >> 4) * 10 + (byte & 15),
);
const PAIR_BYTES = Uint8Array.from({ length: 100 }, (_, pair) => (Math.trunc(pair / 10) << 4) | (pair % 10));
const DIGIT_VALUES = Float64Array.from({ length: 16 }, (_, nibble) => (nibble > 9 ? INVALID : nibble));
/** A, C, E and F are positive signs; B and D are negative. */
const SIGN_VALUES = Float64Array.from({ length: 16 }, (_, nibble) =>
  nibble < 10 ? INVALID : nibble === 0xb || nibble === 0xd ? -1 : 1,
);

function badData(): never {
  throw new Fault('MCH1202');
}

function fromDigits(digits: string, signNibble: number): Scaled {
  const sign = SIGN_VALUES[signNibble];
  if (Number.isNaN(sign) || !/^\d+$/.test(digits)) badData();
  return fromBig(sign < 0 ? -BigInt(digits) : BigInt(digits));
}

export function readPacked(bytes: Buffer, offset: number, digits: number): Scaled {
  const last = offset + (digits >> 1);
  let value = 0;
  let at = offset;
  // An even number of digits leaves a first nibble that the machine ignores.
  if ((digits & 1) === 0) value = DIGIT_VALUES[bytes[at++] & 15];
  for (; at < last; at++) value = value * 100 + PAIR_VALUES[bytes[at]];
  value = value * 10 + DIGIT_VALUES[bytes[last] >> 4];
  const signed = value * SIGN_VALUES[bytes[last] & 15];
  if (Math.abs(signed) <= Number.MAX_SAFE_INTEGER) return signed;
  return fromDigits(bytes.toString('hex', offset, last + 1).slice(-digits - 1, -1), bytes[last] & 15);
}

export function writePacked(bytes: Buffer, offset: number, digits: number, value: Scaled): void {
  const last = offset + (digits >> 1);
  const sign = value < 0 ? 0xd : 0xf;
  if (typeof value === 'bigint') {
    bytes.write(digitString(value, digits | 1) + sign.toString(16), offset, 'hex');
    return;
  }
  const magnitude = Math.abs(value);
  let rest = Math.floor(magnitude / 10);
  bytes[last] = ((magnitude - rest * 10) << 4) | sign;
  let at = last - 1;
  for (; rest > 0x7fffffff; at--) {
    const next = Math.floor(rest / 100);
    bytes[at] = PAIR_BYTES[(rest - next * 100) | 0];
    rest = next;
  }
  // The rest fits 32 bits, where division is much cheaper.
  for (let small = rest | 0; at >= offset; at--) {
    const next = (small / 100) | 0;
    bytes[at] = PAIR_BYTES[small - next * 100];
    small = next;
  }
}

/** Only the last byte's zone is examined, as on the machine. */
export function readZoned(bytes: Buffer, offset: number, digits: number): Scaled {
  const end = offset + digits;
  let value = 0;
  for (let at = offset; at < end; at++) value = value * 10 + DIGIT_VALUES[bytes[at] & 15];
  const signed = value * SIGN_VALUES[bytes[end - 1] >> 4];
  if (Math.abs(signed) <= Number.MAX_SAFE_INTEGER) return signed;
  return fromDigits(bytes.toString('hex', offset, end).replace(/.(.)/g, '$1'), bytes[end - 1] >> 4);
}

export function writeZoned(bytes: Buffer, offset: number, digits: number, value: Scaled): void {
  const last = offset + digits - 1;
  if (typeof value === 'bigint') {
    const text = digitString(value, digits);
    for (let index = 0; index < digits; index++) bytes[offset + index] = 0xf0 | text.charCodeAt(index);
  } else {
    let rest = Math.abs(value);
    for (let at = last; at >= offset; at--) {
      const next = Math.floor(rest / 10);
      bytes[at] = 0xf0 | (rest - next * 10);
      rest = next;
    }
  }
  if (value < 0) bytes[last] &= 0xdf;
}

export function readInteger(bytes: Buffer, offset: number, length: number, signed: boolean): Scaled {
  let value = signed ? (bytes[offset] << 24) >> 24 : bytes[offset];
  for (let index = 1; index < length; index++) value = value * 256 + bytes[offset + index];
  if (length < 8 || Math.abs(value) < 10 ** SAFE_DIGITS) return value;
  return fromBig(signed ? bytes.readBigInt64BE(offset) : bytes.readBigUInt64BE(offset));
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
