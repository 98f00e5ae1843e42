// Exact decimal arithmetic on scaled integers. The scale is known to the caller and is not carried along.

import { Fault } from './fault.ts';

/** A number whenever the value is a safe integer and a bigint only otherwise, so `===` compares values. */
export type Scaled = number | bigint;

export interface Decimal {
  value: Scaled;
  scale: number;
}

const LIMIT = Number.MAX_SAFE_INTEGER;
const BIG_LIMIT = BigInt(LIMIT);

/** Every integer of this many digits is a safe integer. */
export const SAFE_DIGITS = 15;

export function fromBig(value: bigint): Scaled {
  return value <= BIG_LIMIT && value >= -BIG_LIMIT ? Number(value) : value;
}

const powers: Scaled[] = [];

export function powerOfTen(exponent: number): Scaled {
  powers[exponent] ??= fromBig(10n ** BigInt(exponent));
  return powers[exponent];
}

export function add(left: Scaled, right: Scaled): Scaled {
  if (typeof left === 'number' && typeof right === 'number') {
    const sum = left + right;
    if (Math.abs(sum) <= LIMIT) return sum;
  }
  return fromBig(BigInt(left) + BigInt(right));
}

export function subtract(left: Scaled, right: Scaled): Scaled {
  if (typeof left === 'number' && typeof right === 'number') {
    const difference = left - right;
    if (Math.abs(difference) <= LIMIT) return difference;
  }
  return fromBig(BigInt(left) - BigInt(right));
}

export function multiply(left: Scaled, right: Scaled): Scaled {
  if (typeof left === 'number' && typeof right === 'number') {
    const product = left * right;
    if (Math.abs(product) <= LIMIT) return product;
  }
  return fromBig(BigInt(left) * BigInt(right));
}

/** Truncates toward zero. The quotient of two safe integers never rounds up to the next integer. */
export function divide(dividend: Scaled, divisor: Scaled): Scaled {
  if (divisor === 0) throw new Fault('MCH1211');
  if (typeof dividend === 'number' && typeof divisor === 'number') return Math.trunc(dividend / divisor);
  return fromBig(BigInt(dividend) / BigInt(divisor));
}

/** Takes the sign of the dividend. */
export function remainder(dividend: Scaled, divisor: Scaled): Scaled {
  if (divisor === 0) throw new Fault('MCH1211');
  if (typeof dividend === 'number' && typeof divisor === 'number') {
    // Faster than `%`, which calls the C library once an operand is past 32 bits.
    return dividend - Math.trunc(dividend / divisor) * divisor;
  }
  return fromBig(BigInt(dividend) % BigInt(divisor));
}

/** Divides by `unit`, given with its half, rounding half away from zero. */
export function divideRounded(value: Scaled, unit: Scaled, half: Scaled): Scaled {
  return divide(value < 0 ? subtract(value, half) : add(value, half), unit);
}

export function absolute(value: Scaled): Scaled {
  return value < 0 ? -value : value;
}

export function rescale(value: Scaled, from: number, to: number, round = false): Scaled {
  if (to >= from) return multiply(value, powerOfTen(to - from));
  const unit = powerOfTen(from - to);
  return round ? divideRounded(value, unit, divide(unit, 2)) : divide(value, unit);
}

export function fitsDigits(value: Scaled, digits: number): boolean {
  return absolute(value) < powerOfTen(digits);
}

/** Reads `-12.50`, `+3` or `.5`, keeping the scale as written. */
export function parseDecimal(text: string): Decimal | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?$/.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = ''] = match;
  const digits = whole + fraction;
  if (digits === '') return undefined;
  const magnitude = digits.length <= SAFE_DIGITS ? Number(digits) : fromBig(BigInt(digits));
  return { value: sign === '-' && magnitude !== 0 ? -magnitude : magnitude, scale: fraction.length };
}

/** The magnitude's digits, padded with zeros on the left. */
export function digitString(value: Scaled, digits: number): string {
  return absolute(value).toString().padStart(digits, '0');
}

/** Writes every decimal place and one digit before the point: `-12.50`, `0.05`. */
export function formatDecimal(value: Scaled, scale: number): string {
  const digits = digitString(value, scale + 1);
  const text = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return value < 0 ? `-${text}` : text;
}
