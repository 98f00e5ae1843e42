// Stores the text of an XML element in an RPG field.

import type { DataType } from '../../../values/data-type.ts';
import { dateType } from '../../../values/dates.ts';
import { toEbcdic, writeBytes } from '../../../values/ebcdic.ts';
import { Fault } from '../../../values/fault.ts';
import { writeFloat } from '../../../values/floats.ts';
import { fitsType, writeScaled } from '../../../values/numeric-bytes.ts';
import { writeVarying, writeWide } from '../../../values/text.ts';
import { timeType } from '../../../values/times.ts';
import { parseDecimalText, parseFloatText } from '../numbers.ts';
import { formatTemporal, parseTemporal } from '../temporal.ts';

export interface Conversion {
  round: boolean;
  blankIsZero: boolean;
}

/** Raises what the same assignment would in a calculation. Dates and times come in ISO format. */
export function storeText(
  bytes: Buffer,
  offset: number,
  type: DataType,
  text: string,
  { round, blankIsZero }: Conversion,
): void {
  const stored = toEbcdic(text);
  switch (type.kind) {
    case 'char':
    case 'ucs2': {
      const wide = type.kind === 'ucs2';
      if (type.prefix) writeVarying(bytes, offset, type.prefix, type.length, wide, wide ? text : stored);
      else (wide ? writeWide : writeBytes)(bytes, offset, type.length, wide ? text : stored);
      return;
    }
    case 'float':
      writeFloat(bytes, offset, type.bytes, parseFloatText(stored, blankIsZero));
      return;
    case 'date':
    case 'time':
    case 'timestamp': {
      const written = type.kind === 'timestamp' ? type : type.kind === 'date' ? dateType('ISO') : timeType('ISO');
      const value = formatTemporal(parseTemporal(stored, written), type);
      writeBytes(bytes, offset, value.length, value);
      return;
    }
    case 'graphic':
    case 'pointer':
      throw new Fault('RNX0105');
    default: {
      const value = parseDecimalText(stored, blankIsZero, type.kind === 'integer' ? 0 : type.scale, round);
      if (!fitsType(value, type)) throw new Fault('MCH1210');
      writeScaled(bytes, offset, type, value);
    }
  }
}
