// Join logical files: which file each field comes from, and how each secondary file is found.

import { isDeepStrictEqual } from 'node:util';
import type { DataType } from '../../values/data-type.ts';
import type { DerivedRecord, Join, JoinLink, KeyField } from '../../values/layout.ts';
import { recordFormat } from '../../values/record-format.ts';
import type { Entry } from './columns.ts';
import type { DdsContext, FoundFile, OnLine } from './context.ts';
import { defined } from './fields.ts';
import { findKeyword } from './keywords.ts';
import { logicalField, type MappedField, type Named, physicalField } from './logical-fields.ts';
import { DDS } from './messages.ts';
import type { Outline, RecordOutline } from './outline.ts';

/** The one file that passes the test, counted from 0. */
function onlyFile(files: FoundFile[], test: (file: FoundFile) => boolean): number | undefined {
  const places = files.flatMap((file, place) => (test(file) ? place : []));
  return places.length === 1 ? places[0] : undefined;
}

/** `written` is a name or a number from 1. */
function fileNamed(written: string, files: FoundFile[], at: OnLine, context: DdsContext): number | undefined {
  const place = /^\d+$/.test(written) ? Number(written) - 1 : onlyFile(files, ({ name }) => name === written);
  return place !== undefined && files[place] ? place : context.report(DDS.notJoined, at, written);
}

function fileOfField(
  entry: Entry,
  earlier: MappedField[],
  files: FoundFile[],
  context: DdsContext,
): number | undefined {
  const reference = findKeyword(entry, 'JREF');
  if (reference) return fileNamed(reference.arguments[0].text, files, reference, context);
  const keyword = findKeyword(entry, 'CONCAT', 'RENAME', 'SST');
  const name = keyword?.arguments[0].text ?? entry.name;
  const own = keyword?.name === 'SST' ? earlier.find(({ field }) => field.name === name) : undefined;
  const has = ({ description }: FoundFile): boolean =>
    description.formats[0].fields.some((field) => field.name === name);
  if (!own && !files.some(has)) return context.report(DDS.fieldNotFound, entry, name, 'the joined files');
  return (
    own?.source.file ??
    onlyFile(files, has) ??
    context.report(DDS.requires, entry, `Field ${name}, being in several files,`, 'JREF')
  );
}

/** Those with usage N too. */
export function joinedFields(record: RecordOutline, files: FoundFile[], context: DdsContext): MappedField[] {
  const mapped: MappedField[] = [];
  for (const entry of record.fields) {
    if (!['', 'I', 'N'].includes(entry.usage)) context.report(DDS.badColumns, entry, 'column 38');
    const file = fileOfField(entry, mapped, files, context);
    if (file === undefined) continue;
    const earlier = mapped.filter(({ source }) => source.file === file);
    const made = logicalField({ ...entry, usage: 'I' }, earlier, files[file], context);
    if (made) mapped.push({ field: made.field, source: { ...made.source, file } });
  }
  return mapped;
}

function derived(mapped: MappedField[]): DerivedRecord {
  const { length, fields } = recordFormat(
    '',
    mapped.map(({ field }) => field),
  );
  return { length, fields, sources: mapped.map(({ source }) => source) };
}

/** Character fields of different lengths are compared as the longer one. Others must be alike. */
function commonType(one: DataType, other: DataType): DataType | undefined {
  if (one.kind === 'char' && other.kind === 'char') return one.length > other.length ? one : other;
  return isDeepStrictEqual(one, other) ? one : undefined;
}

function compileLink(
  entry: Entry,
  to: number,
  files: FoundFile[],
  mapped: MappedField[],
  context: DdsContext,
): JoinLink | undefined {
  const pairing = findKeyword(entry, 'JOIN');
  if (!pairing && files.length > 2) return context.report(DDS.requires, entry, 'A join of more than two files', 'JOIN');
  const [from, written] = pairing?.arguments.map(({ text }) => fileNamed(text, files, pairing, context)) ?? [0, 1];
  if (from === undefined || written === undefined) return undefined;
  if (written !== to || from >= to)
    return context.report(DDS.requires, entry, 'This JOIN', `an earlier file, then file ${to + 1}`);
  if (!findKeyword(entry, 'JFLD')) return context.report(DDS.requires, entry, 'A join specification', 'JFLD');

  /** The join's own fields come before the physical ones. */
  const find = (named: Named, file: number): MappedField | undefined => {
    const own = mapped.find(({ field, source }) => field.name === named.name && source.file === file);
    const field = own?.field ?? physicalField(named, files[file], context);
    return own ?? (field && { field, source: { fields: [named.name], file } });
  };
  const sides: [from: MappedField[], to: MappedField[]] = [[], []];
  const keys: KeyField[] = [];
  const addTo = (side: MappedField[], { field, source }: MappedField, type = field.type): void => {
    side.push({
      field: defined({ ...field, name: `${field.name} ${side.length + 1}`, type, defaultHex: undefined }),
      source,
    });
  };
  for (const { arguments: names, line } of entry.keywords.filter(({ name }) => name === 'JFLD')) {
    const [left, right] = [from, to].map((file, index) => find({ name: names[index].text, line }, file));
    if (!left || !right) return undefined;
    const type = commonType(left.field.type, right.field.type);
    if (!type) return context.report(DDS.unlikeFields, { line }, left.field.name, right.field.name);
    addTo(sides[0], { ...left, field: { ...left.field, ccsid: right.field.ccsid } }, type);
    addTo(sides[1], right, type);
  }
  keys.push(...sides[1].map(({ field }) => ({ name: field.name })));
  for (const {
    arguments: [name, descend],
    line,
  } of entry.keywords.filter((keyword) => keyword.name === 'JDUPSEQ')) {
    const sequencing = find({ name: name.text, line }, to);
    if (!sequencing) return undefined;
    addTo(sides[1], sequencing);
    keys.push(defined({ name: sides[1][keys.length].field.name, descending: descend && true }));
  }
  return { from: derived(sides[0]), to: derived(sides[1]), keys };
}

export function compileJoin(
  file: Outline,
  files: FoundFile[],
  mapped: MappedField[],
  keys: KeyField[],
  context: DdsContext,
): Join | undefined {
  const [record] = file.records;
  if (record.joins.length !== files.length - 1) {
    return context.report(DDS.requires, record, 'JFILE', 'one join specification for each secondary file');
  }
  const keyFields = keys.flatMap(({ name }) => mapped.find(({ field }) => field.name === name) ?? []);
  const stray = keyFields.find(({ source }) => source.file !== 0);
  if (stray)
    context.report(DDS.requires, record.keys[0], `Key field ${stray.field.name}`, 'a field of the primary file');
  const links = record.joins.flatMap((entry, index) => compileLink(entry, index + 1, files, mapped, context) ?? []);
  return { defaults: findKeyword(file, 'JDFTVAL') !== undefined, key: derived(keyFields), links };
}
