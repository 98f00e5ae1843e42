// Groups of EBCDIC digits with one separator between them, as dates and times are stored.

import { type ByteString, toEbcdic } from './ebcdic.ts';

export interface DigitPattern {
  groups: readonly number[];
  digits: number;
  /** The first number that has too many digits. */
  limit: number;
}

export function digitPattern(groups: readonly number[]): DigitPattern {
  const digits = groups.reduce((total, group) => total + group, 0);
  return { groups, digits, limit: 10 ** digits };
}

const ZERO = 0xf0;
const ASCII_AS_EBCDIC = toEbcdic(String.fromCharCode(...Array(128).keys()));

/** The digits as one number. The caller has checked the length; an empty separator means none. */
export function readPattern(text: ByteString, { groups }: DigitPattern, separator: string): number | undefined {
  let value = 0;
  let at = 0;
  for (const group of groups) {
    if (at > 0 && separator !== '' && text[at++] !== ASCII_AS_EBCDIC[separator.charCodeAt(0)]) return undefined;
    for (const end = at + group; at < end; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (!(digit >= 0 && digit <= 9)) return undefined;
      value = value * 10 + digit;
    }
  }
  return value;
}

export function writePattern(value: number, { groups }: DigitPattern, separator: string): ByteString {
  const codes: number[] = [];
  let rest = value;
  for (let index = groups.length - 1; index >= 0; index--) {
    for (let count = groups[index]; count > 0; count--) {
      codes.push(ZERO + (rest % 10));
      rest = (rest / 10) | 0;
    }
    if (index > 0 && separator !== '') codes.push(ASCII_AS_EBCDIC.charCodeAt(separator.charCodeAt(0)));
  }
  return String.fromCharCode(...codes.reverse());
}
