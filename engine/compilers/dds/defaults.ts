import { byteLength, isDecimal, isString } from '../../values/data-type.ts';
import { dateFromIso, formatDate } from '../../values/dates.ts';
import { parseDecimal } from '../../values/decimal.ts';
import { toEbcdic, writeBytes } from '../../values/ebcdic.ts';
import { writeFloat } from '../../values/floats.ts';
import type { Field } from '../../values/layout.ts';
import { writeScaled } from '../../values/numeric-bytes.ts';
import { writeWide } from '../../values/text.ts';
import { formatTime, timeFromIso } from '../../values/times.ts';
import type { Literal } from './literals.ts';

/** The stored form, in hexadecimal, of a value that suits the field. */
export function defaultBytes({ type, ccsid }: Field, value: Literal): string | undefined {
  if ('null' in value) return undefined;
  const bytes = Buffer.alloc(byteLength(type));
  const start = isString(type) ? type.prefix : 0;
  const text = 'hex' in value ? Buffer.from(value.hex, 'hex').toString('latin1') : value.literal;
  const put = (stored = ''): void => writeBytes(bytes, start, bytes.length - start, stored);
  if (start) bytes.writeUInt16BE('hex' in value && type.kind === 'ucs2' ? text.length / 2 : text.length);
  if ('hex' in value) put(text);
  else if (type.kind === 'ucs2') writeWide(bytes, start, type.length, text);
  else if (isDecimal(type)) writeScaled(bytes, 0, type, parseDecimal(text)?.value ?? 0);
  else if (type.kind === 'float') writeFloat(bytes, 0, type.bytes, Number(text));
  else if (type.kind === 'date') put(formatDate(dateFromIso(text) ?? 0, type));
  else if (type.kind === 'time') put(formatTime(timeFromIso(text) ?? 0, type));
  else put(toEbcdic(text, ccsid));
  return bytes.toString('hex').toUpperCase();
}
