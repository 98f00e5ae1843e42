// Date and time formats as RPG writes them: *YMD, *MDY-, *ISO0, *HMS&.

import type { DateType, TemporalType, TimeType } from '../../../values/data-type.ts';
import { dateType, isDateFormat } from '../../../values/dates.ts';
import { isTimeFormat, timeType } from '../../../values/times.ts';
import * as ir from '../../backend/build.ts';
import { reject } from '../problems.ts';
import type { TemporalFormat } from './model.ts';

function split(word = ''): [name: string, separator: string | undefined] {
  const [, name = '', mark] = /^\*([A-Z]+)([-/.,&:0])?$/.exec(word) ?? [];
  return [name, mark === '0' ? '' : mark === '&' ? ' ' : mark];
}

export function parseDateFormat(word: string): DateType {
  const [name, separator] = split(word);
  return isDateFormat(name) ? dateType(name, separator) : reject('badEntry', 'a date format', word);
}

export function parseTimeFormat(word: string): TimeType {
  const [name, separator] = split(word);
  return isTimeFormat(name) ? timeType(name, separator) : reject('badEntry', 'a time format', word);
}

export function formatOf(type: TemporalType): TemporalFormat {
  return { type, code: ir.constant(type) };
}

/** The format that `word` names for a value like `like`. */
export function namedFormat(word: string, like: TemporalType): TemporalFormat {
  const [name, separator] = split(word);
  if (like.kind === 'timestamp') {
    if (name !== 'ISO') reject('badEntry', 'a timestamp format', word);
    return { type: like, code: ir.constant({ ...like, bare: separator === '' }) };
  }
  if (name !== 'JOBRUN' && name !== 'LONGJOBRUN')
    return formatOf(like.kind === 'date' ? parseDateFormat(word) : parseTimeFormat(word));
  const type =
    like.kind === 'time' ? timeType('HMS', separator) : dateType(name === 'JOBRUN' ? 'MDY' : 'USA', separator);
  return { type, code: ir.intrinsic('jobFormat', ir.OPAQUE, ir.JOB, ir.constant(type)) };
}
