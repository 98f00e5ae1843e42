// A field as QUSLFLD describes it.

import { TYPE_LETTERS } from '../../compilers/dds/field-types.ts';
import { byteLength, type DataType, digitsOf, isDecimal, isString, isTemporal } from '../../values/data-type.ts';
import { DEFAULT_CCSID } from '../../values/ebcdic.ts';
import type { Field } from '../../values/layout.ts';
import { HEX_CCSID } from '../../values/string-bytes.ts';
import { binary, char, flag, type Layout } from './layout.ts';

const UCS2_CCSID = 13_488;

function digitCount(type: DataType): number {
  if (type.kind === 'float') return type.bytes === 4 ? 9 : 17;
  return isDecimal(type) || type.kind === 'integer' ? digitsOf(type) : 0;
}

function dataCcsid({ type, ccsid }: Field): number {
  if (!isString(type) && !isTemporal(type)) return 0;
  return ccsid ?? (type.kind === 'ucs2' ? UCS2_CCSID : DEFAULT_CCSID);
}

export function describeField(field: Field): Layout {
  const { type, offset, editWord = '', headings = [], alias = '' } = field;
  const hasFormat = type.kind === 'date' || type.kind === 'time';
  const isVarying = isString(type) && type.prefix > 0;
  const quotedEditWord = editWord && `'${editWord}'`;
  return {
    name: char(10, field.name),
    type: char(1, type.kind === 'char' && field.ccsid === HEX_CCSID ? 'H' : TYPE_LETTERS[type.kind]),
    use: char(1, field.inputOnly ? 'I' : 'B'),
    outputPosition: binary(offset + 1),
    inputPosition: binary(offset + 1),
    bytes: binary(byteLength(type)),
    digits: binary(digitCount(type)),
    decimals: binary(isDecimal(type) ? type.scale : 0),
    text: char(50, field.text ?? headings.join(' ')),
    editCode: char(1, field.editCode) + char(1, field.editSymbol),
    editWord: binary(quotedEditWord.length) + char(64, quotedEditWord),
    headings: char(20, headings[0] ?? field.name) + char(20, headings[1]) + char(20, headings[2]),
    internalName: char(10, field.name),
    alias: char(30, alias) + binary(alias.length),
    doubleByteCharacters: binary(isString(type) && type.kind !== 'char' ? type.length : 0),
    allowsNull: flag(field.nullable),
    isHostVariable: flag(false),
    dateFormat: char(4, hasFormat ? `*${type.format}` : ''),
    dateSeparator: char(1, hasFormat && !['ISO', 'USA', 'EUR', 'JIS'].includes(type.format) ? type.separator : ''),
    isVarying: flag(isVarying),
    textCcsid: binary(DEFAULT_CCSID),
    dataCcsid: binary(dataCcsid(field)),
    headingCcsid: binary(DEFAULT_CCSID),
    editWordCcsid: binary(DEFAULT_CCSID),
  };
}
