// Dates, times and timestamps to and from characters and digits.

import { byteLength, packedType, type TemporalType } from '../../../values/data-type.ts';
import { dateDigitCount } from '../../../values/dates.ts';
import * as ir from '../../backend/build.ts';
import type { Expr } from '../ast.ts';
import { wordOf } from '../check/keywords.ts';
import type { TemporalFormat, Value } from '../check/model.ts';
import { formatOf, namedFormat } from '../check/temporal-formats.ts';
import {
  asText,
  asWhole,
  type ExactValue,
  isText,
  type TemporalValue,
  type TextValue,
  temporalCodeType,
  textResult,
} from './values.ts';

/** The format that an optional operand names, or else that of `like` itself. */
export function chosenFormat(expr: Expr | undefined, like: TemporalType): TemporalFormat {
  return expr ? namedFormat(wordOf(expr), like) : formatOf(like);
}

/** Reads characters or a number. Invalid data raises status 112. */
export function temporalFrom(source: Value, format: TemporalFormat, type: TemporalType): TemporalValue {
  const codeType = temporalCodeType(type);
  if (isText(source))
    return { type, code: ir.intrinsic('parseTemporal', codeType, asText(source, false).code, format.code) };
  const { code, type: numeric } = asWhole(source);
  const digits = ir.integer(numeric.kind === 'integer' ? 20 : numeric.digits);
  return { type, code: ir.intrinsic('temporalFromDigits', codeType, code, digits, format.code) };
}

export function temporalToText({ code }: TemporalValue, format: TemporalFormat): TextValue {
  const isKnown = format.code.kind === 'constant' && format.type.kind !== 'timestamp';
  const length = byteLength(format.type);
  return textResult(
    ir.intrinsic('formatTemporal', { ...ir.TEXT, length: isKnown ? length : undefined }, code, format.code),
    length,
  );
}

export function temporalToNumber({ code }: TemporalValue, { type, code: format }: TemporalFormat): ExactValue {
  const digits = type.kind === 'date' ? dateDigitCount(type.format) : type.kind === 'time' ? 6 : 14 + type.fraction;
  return {
    type: packedType(digits, 0),
    code: ir.intrinsic('temporalToDigits', ir.decimalType(digits, 0), code, format),
  };
}
