// Moving a value between fields of different types, as a logical file and CPYF FMTOPT(*MAP) do.

import {
  byteLength,
  type DataType,
  type DateType,
  type DecimalType,
  type IntegerType,
  isDecimal,
  isNumeric,
  isString,
  isTemporal,
  type NumericType,
  type StringType,
  scaleOf,
  type TemporalType,
} from './data-type.ts';
import { dateFromDigits, dateToDigits, formatDate, parseDate } from './dates.ts';
import { rescale } from './decimal.ts';
import { DEFAULT_CCSID, readBytes, writeBytes } from './ebcdic.ts';
import { BadValue, isShownAsHex, validScaled, valueFromText, valueToText } from './field-text.ts';
import { floatToDecimal } from './floats.ts';
import { fitsType, packedToZoned, writeScaled, zonedToPacked } from './numeric-bytes.ts';
import { storeString, stringBytes } from './string-bytes.ts';

export interface Typed {
  type: DataType;
  ccsid?: number;
}

/** False, with the target unchanged, where the source is not valid or the target cannot hold it. */
export type Conversion = (to: Buffer, toOffset: number, from: Buffer, fromOffset: number) => boolean;

export function isSameType(left: Typed, right: Typed): boolean {
  const other = new Map(Object.entries(right.type));
  return (
    Object.entries(left.type).every(([name, value]) => other.get(name) === value) &&
    (left.type.kind !== 'char' || (left.ccsid ?? DEFAULT_CCSID) === (right.ccsid ?? DEFAULT_CCSID))
  );
}

/** Strings are cut or padded and surplus decimal places are dropped. Undefined if the types do not convert. */
export function conversionBetween(target: Typed, source: Typed): Conversion | undefined {
  const [to, from] = [target.type, source.type];
  if (isSameType(target, source)) return copying(byteLength(to));
  if (isString(to) && isString(from)) return betweenStrings(to, from, target.ccsid, source.ccsid);
  if (isNumeric(to) && isNumeric(from)) return betweenNumbers(to, from);
  if (isTemporal(to) && isTemporal(from)) return betweenTemporals(to, from);
  if (to.kind === 'date' && isWhole(from)) return numberToDate(to, from);
  if (isWhole(to) && from.kind === 'date') return dateToNumber(to, from);
  const [other, text] = to.kind === 'char' ? [from, to] : [to, from];
  if (text.kind !== 'char' || text.prefix > 0 || text.length !== byteLength(other)) return undefined;
  return other.kind === 'zoned' || isTemporal(other) ? copying(text.length) : undefined;
}

function isWhole(type: DataType): type is DecimalType {
  return isDecimal(type) && type.scale === 0;
}

function copying(length: number): Conversion {
  return (to, toOffset, from, fromOffset) => {
    for (let index = 0; index < length; index++) to[toOffset + index] = from[fromOffset + index];
    return true;
  };
}

function throughText(target: Typed, source: Typed, adjust: (text: string) => string): Conversion {
  return (to, toOffset, from, fromOffset) => {
    const text = valueToText(from, fromOffset, source.type, source.ccsid);
    if (text === undefined) return false;
    try {
      valueFromText(to, toOffset, target.type, adjust(text), target.ccsid);
      return true;
    } catch (thrown) {
      if (thrown instanceof BadValue) return false;
      throw thrown;
    }
  };
}

function betweenStrings(
  target: StringType,
  source: StringType,
  targetCcsid = DEFAULT_CCSID,
  sourceCcsid = DEFAULT_CCSID,
): Conversion | undefined {
  const unencoded = isShownAsHex(target, targetCcsid) || isShownAsHex(source, sourceCcsid);
  if (target.kind === source.kind && (unencoded || target.kind === 'ucs2' || targetCcsid === sourceCcsid)) {
    return (to, toOffset, from, fromOffset) => {
      const value = stringBytes(from, fromOffset, source);
      if (value) storeString(to, toOffset, target, value, targetCcsid);
      return value !== undefined;
    };
  }
  if (unencoded) return undefined;
  return throughText({ type: target, ccsid: targetCcsid }, { type: source, ccsid: sourceCcsid }, (text) =>
    text.slice(0, target.length),
  );
}

function betweenNumbers(target: NumericType, source: NumericType): Conversion {
  if (target.kind === 'float') return throughText({ type: target }, { type: source }, (text) => text);
  const scale = scaleOf(target);
  if (source.kind === 'float') {
    return (to, toOffset, from, fromOffset) => {
      const float = source.bytes === 8 ? from.readDoubleBE(fromOffset) : from.readFloatBE(fromOffset);
      return Number.isFinite(float) && storeFitting(to, toOffset, target, floatToDecimal(float, scale, true));
    };
  }
  if (isDecimal(target) && isDecimal(source) && target.digits === source.digits && scale === source.scale) {
    const move = NIBBLE_MOVES[`${source.kind} ${target.kind}`];
    if (move) {
      return (to, toOffset, from, fromOffset) => {
        move(to, toOffset, from, fromOffset, target.digits);
        return true;
      };
    }
  }
  return (to, toOffset, from, fromOffset) => {
    const value = validScaled(from, fromOffset, source);
    return value !== undefined && storeFitting(to, toOffset, target, rescale(value, scaleOf(source), scale));
  };
}

const NIBBLE_MOVES: Record<string, typeof zonedToPacked | undefined> = {
  'zoned packed': zonedToPacked,
  'packed zoned': packedToZoned,
};

function storeFitting(bytes: Buffer, offset: number, type: DecimalType | IntegerType, value: number | bigint): boolean {
  if (!fitsType(value, type)) return false;
  writeScaled(bytes, offset, type, value);
  return true;
}

function betweenTemporals(target: TemporalType, source: TemporalType): Conversion | undefined {
  if (target.kind !== source.kind && source.kind !== 'timestamp') return undefined;
  const start = target.kind === 'time' && source.kind === 'timestamp' ? 11 : 0;
  const length =
    target.kind === 'date' ? 10 : byteLength(target.kind === 'time' ? { ...target, separator: '.' } : target);
  const hasSeconds = target.kind !== 'time' || target.format !== 'USA';
  return throughText({ type: target }, { type: source }, (text) => {
    const part = text.slice(start, start + length);
    return hasSeconds ? part : `${part.slice(0, -2)}00`;
  });
}

function numberToDate(target: DateType, source: DecimalType): Conversion {
  return (to, toOffset, from, fromOffset) => {
    const date = dateFromDigits(Number(validScaled(from, fromOffset, source)), target.format);
    const stored = date === undefined ? undefined : formatDate(date, target);
    if (stored !== undefined) writeBytes(to, toOffset, stored.length, stored);
    return stored !== undefined;
  };
}

function dateToNumber(target: DecimalType, source: DateType): Conversion {
  return (to, toOffset, from, fromOffset) => {
    const date = parseDate(readBytes(from, fromOffset, byteLength(source)), source);
    const digits = date === undefined ? undefined : dateToDigits(date, source.format);
    return digits !== undefined && storeFitting(to, toOffset, target, digits);
  };
}
