// The fields of a logical record format, and where in a physical record each comes from.

import { charType, type DataType, isDecimal, isNumeric, isString, zonedType } from '../../values/data-type.ts';
import type { Field, FieldSource, LogicalFileDescription, RecordFormat } from '../../values/layout.ts';
import { HEX_CCSID } from '../../values/string-bytes.ts';
import type { Entry } from './columns.ts';
import type { DdsContext, FoundFile } from './context.ts';
import { fieldType, lengthOf, typeLetter } from './field-types.ts';
import { defined, describeField } from './fields.ts';
import { sharedFormat } from './formats.ts';
import { findKeyword, type Keyword } from './keywords.ts';
import { DDS } from './messages.ts';
import type { RecordOutline } from './outline.ts';

export interface MappedField {
  field: Field;
  source: FieldSource;
}

export type Named = Pick<Entry, 'name' | 'line'>;

export function physicalField({ name, line }: Named, physical: FoundFile, context: DdsContext): Field | undefined {
  const field = physical.description.formats[0].fields.find((other) => other.name === name);
  return field ?? context.report(DDS.fieldNotFound, { line }, name, physical.name);
}

function concatenated(
  entry: Entry,
  keyword: Keyword,
  physical: FoundFile,
  context: DdsContext,
): MappedField | undefined {
  const names = keyword.arguments.map(({ text }) => text);
  const parts = names.flatMap((name) => physicalField({ name, line: keyword.line }, physical, context) ?? []);
  const unfit = parts.find(({ type }) => (isDecimal(type) ? type.scale > 0 : type.kind !== 'char'));
  if (unfit) return context.report(DDS.badMapping, entry, entry.name, unfit.name);
  if (parts.length < names.length) return undefined;
  if (parts.some(({ type, nullable }) => nullable || (isString(type) && type.prefix > 0))) {
    return context.unsupported('CONCAT of varying-length or null-capable fields', keyword);
  }
  const length = parts.reduce((total, { type }) => total + lengthOf(type), 0);
  const type = parts.every((part) => isDecimal(part.type)) ? zonedType(length, 0) : charType(length);
  const ccsid = parts.some((part) => part.ccsid === HEX_CCSID) ? HEX_CCSID : parts[0].ccsid;
  return { field: { name: entry.name, type, offset: 0, ccsid }, source: { fields: names } };
}

function substring(entry: Entry, keyword: Keyword, whole: MappedField, context: DdsContext): MappedField | undefined {
  const [, start, length = Number(entry.length)] = keyword.arguments.map(({ text }) => Number(text));
  const { type, ccsid, nullable, name } = whole.field;
  if (entry.usage !== 'I') return context.report(DDS.requires, entry, 'SST', 'an I in column 38');
  if (type.kind === 'ucs2' || (isString(type) && type.prefix > 0)) {
    return context.unsupported('SST of a varying-length or graphic field', keyword);
  }
  const simple = whole.source.fields.length === 1 && !whole.source.substring;
  const inside = start >= 1 && length >= 1 && start + length - 1 <= lengthOf(type);
  if (
    !simple ||
    !inside ||
    (type.kind !== 'char' && type.kind !== 'zoned') ||
    Number(entry.length || length) !== length
  ) {
    return context.report(DDS.badMapping, entry, entry.name, name);
  }
  const field = { name: entry.name, type: charType(length), offset: 0, ccsid, nullable };
  return { field, source: { fields: whole.source.fields, substring: { start, length } } };
}

/** What the entry would be if it changed no attribute. */
function underlying(
  entry: Entry,
  earlier: MappedField[],
  physical: FoundFile,
  context: DdsContext,
): MappedField | undefined {
  const [keyword, second] = entry.keywords.filter(({ name }) => ['CONCAT', 'RENAME', 'SST'].includes(name));
  if (second) return context.report(DDS.conflict, second, second.name, keyword.name);
  if (keyword?.name === 'CONCAT') return concatenated(entry, keyword, physical, context);
  const name = keyword?.arguments[0].text ?? entry.name;
  const own = keyword?.name === 'SST' ? earlier.find(({ field }) => field.name === name) : undefined;
  const field = own?.field ?? physicalField({ name, line: entry.line }, physical, context);
  const whole = own ?? (field && { field, source: { fields: [name] } });
  return whole && keyword?.name === 'SST' ? substring(entry, keyword, whole, context) : whole;
}

/** Characters and zoned digits stand for each other only byte for byte. */
function isConvertible(from: DataType, to: DataType): boolean {
  if (from.kind === to.kind || (isNumeric(from) && isNumeric(to))) return true;
  const sameBytes = (text: DataType, number: DataType): boolean =>
    text.kind === 'char' && text.prefix === 0 && number.kind === 'zoned' && text.length === number.digits;
  return sameBytes(from, to) || sameBytes(to, from);
}

export function logicalField(
  entry: Entry,
  earlier: MappedField[],
  physical: FoundFile,
  context: DdsContext,
): MappedField | undefined {
  if (!['', 'B', 'I'].includes(entry.usage)) return context.report(DDS.badColumns, entry, 'column 38');
  if (!['', 'R'].includes(entry.reference)) return context.report(DDS.badColumns, entry, 'column 29');
  const mapped = underlying(entry, earlier, physical, context);
  if (!mapped) return undefined;
  const base = mapped.field;
  const letter = typeLetter(entry, base, 'P');
  const unchanged = typeLetter({ ...entry, dataType: '' }, base, 'P');
  if (letter !== unchanged && /[LTZG]/.test(letter + unchanged)) {
    return context.unsupported(`A logical field of type ${letter} over one of type ${unchanged}`, entry);
  }
  // A new length makes a varying field fixed, unless the entry has VARLEN.
  const baseType: DataType = entry.length && isString(base.type) ? { ...base.type, prefix: 0 } : base.type;
  const type = fieldType(letter, entry, baseType, context);
  if (!type) return undefined;
  if (!isConvertible(base.type, type)) return context.report(DDS.badMapping, entry, entry.name, base.name);
  const field = {
    ...describeField(entry, type, base, context),
    nullable: base.nullable,
    inputOnly: entry.usage === 'I' || undefined,
  };
  return { field: defined(field), source: mapped.source };
}

function formatToShare(record: RecordOutline, physical: FoundFile, context: DdsContext): RecordFormat | undefined {
  const keyword = findKeyword(record, 'FORMAT');
  if (keyword) return sharedFormat(record, keyword, context);
  const [format] = physical.description.formats;
  return format.name === record.name ? format : context.report(DDS.formatNotFound, record, record.name, physical.name);
}

export function mappedFields(record: RecordOutline, physical: FoundFile, context: DdsContext): MappedField[] {
  const mapped: MappedField[] = [];
  if (record.fields.length > 0 && !findKeyword(record, 'FORMAT')) {
    for (const entry of record.fields) {
      const field = logicalField(entry, mapped, physical, context);
      if (field) mapped.push(field);
    }
    return mapped;
  }
  const format = formatToShare(record, physical, context);
  const sources = format && 'sources' in format ? (format as LogicalFileDescription['formats'][0]).sources : undefined;
  for (const [index, field] of format?.fields.entries() ?? []) {
    const source = sources?.[index] ?? { fields: [field.name] };
    const parts = source.fields.map((name) => physicalField({ name, line: record.line }, physical, context));
    if (!sources && parts[0] && !isConvertible(parts[0].type, field.type)) {
      context.report(DDS.badMapping, record, field.name, field.name);
    }
    mapped.push({ field, source });
  }
  return mapped;
}

/** Finds the fields of keys and tests, which may also use the physical name of a renamed field. */
export function fieldFinder(
  record: RecordOutline,
  mapped: MappedField[],
  context: DdsContext,
): (entry: Named) => Field | undefined {
  return (entry) => {
    const named = mapped.find(({ field }) => field.name === entry.name);
    const using = named ?? mapped.find(({ source }) => !source.substring && source.fields.includes(entry.name));
    if (!using) return context.report(DDS.fieldNotFound, entry, entry.name, record.name);
    if (named || using.source.fields.length === 1) return using.field;
    return context.unsupported('A key or select/omit field that is only part of a CONCAT field', entry);
  };
}
