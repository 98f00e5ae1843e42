// What a field holds when nothing is supplied for it.

import { byteLength, isString } from './data-type.ts';
import { formatDate, lowestDate } from './dates.ts';
import { writeBytes } from './ebcdic.ts';
import type { Field } from './layout.ts';
import { writeScaled } from './numeric-bytes.ts';
import { storeString } from './string-bytes.ts';
import { formatTime, LOWEST_TIME } from './times.ts';
import { formatTimestamp, LOWEST_TIMESTAMP } from './timestamps.ts';

/** The field's DFT value; without one, blanks, zero, or the lowest date or time. */
export function defaultBytes(field: Field): Buffer {
  const { type } = field;
  const bytes = Buffer.alloc(byteLength(type));
  if (field.defaultHex !== undefined) bytes.write(field.defaultHex, 'hex');
  else if (isString(type)) storeString(bytes, 0, type, Buffer.alloc(0), field.ccsid);
  else if (type.kind === 'date') writeBytes(bytes, 0, bytes.length, formatDate(lowestDate(type.format), type) ?? '');
  else if (type.kind === 'time') writeBytes(bytes, 0, bytes.length, formatTime(LOWEST_TIME, type));
  else if (type.kind === 'timestamp')
    writeBytes(bytes, 0, bytes.length, formatTimestamp(LOWEST_TIMESTAMP, type.fraction));
  else if (type.kind !== 'float' && type.kind !== 'pointer') writeScaled(bytes, 0, type, 0);
  return bytes;
}

/** A null-capable field with no DFT value defaults to null. */
export function defaultsToNull(field: Field): boolean {
  return field.nullable === true && field.defaultHex === undefined;
}
