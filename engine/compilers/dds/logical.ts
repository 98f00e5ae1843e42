// Logical files: simple, with several formats, and joins.

import { isDeepStrictEqual } from 'node:util';
import type { LogicalFileDescription, LogicalFormat } from '../../values/layout.ts';
import { mergedKeyCount } from '../../values/record-format.ts';
import type { DdsContext, FoundFile } from './context.ts';
import { defined } from './fields.ts';
import { layOut } from './formats.ts';
import { compileJoin, joinedFields } from './join.ts';
import { compileKeys, duplicateKeyRule, keyPositions } from './keys.ts';
import { findKeyword } from './keywords.ts';
import { fieldFinder, mappedFields } from './logical-fields.ts';
import { DDS } from './messages.ts';
import type { Outline, RecordOutline } from './outline.ts';
import { compileSelection } from './selection.ts';

function physicalFiles(record: RecordOutline, context: DdsContext): FoundFile[] | undefined {
  const [keyword, second] = record.keywords.filter(({ name }) => name === 'PFILE' || name === 'JFILE');
  if (!keyword) return context.report(DDS.requires, record, 'A logical record format', 'PFILE or JFILE');
  if (second) return context.report(DDS.conflict, second, second.name, keyword.name);
  const files = keyword.arguments.flatMap(({ text }) => {
    const file = context.findFile(text, keyword);
    return (
      (!file || file.description.kind === 'physical' ? file : context.report(DDS.notPhysical, keyword, file.name)) ?? []
    );
  });
  return files.length === keyword.arguments.length ? files : undefined;
}

/** Reports what belongs only in a join, or only outside one. */
function checkKind(file: Outline, record: RecordOutline, isJoin: boolean, context: DdsContext): void {
  const keywords = [file, record, ...record.fields].flatMap((owner) => owner.keywords);
  for (const keyword of keywords) {
    if (isJoin && ['UNIQUE', 'FORMAT'].includes(keyword.name))
      context.report(DDS.conflict, keyword, keyword.name, 'JFILE');
    if (!isJoin && ['JDFTVAL', 'JREF'].includes(keyword.name))
      context.report(DDS.requires, keyword, keyword.name, 'JFILE');
  }
  if (isJoin && file.records.length > 1) context.report(DDS.conflict, record, 'JFILE', 'another record format');
  if (!isJoin && record.joins.length > 0)
    context.report(DDS.requires, record.joins[0], 'A join specification', 'JFILE');
  if (file.records.length > 1 && record.keys.length === 0) {
    context.report(DDS.requires, record, 'Each of several record formats', 'a key field or *NONE');
  }
  if (record.selection.length > 0 && record.keys.length === 0 && !findKeyword(file, 'DYNSLT')) {
    context.report(DDS.requires, record.selection[0], 'A select or omit line', 'a key field or DYNSLT');
  }
}

function compileFormat(file: Outline, record: RecordOutline, context: DdsContext): LogicalFormat | undefined {
  const isJoin = findKeyword(record, 'JFILE') !== undefined;
  checkKind(file, record, isJoin, context);
  const files = physicalFiles(record, context);
  if (!files) return undefined;
  const all = isJoin ? joinedFields(record, files, context) : mappedFields(record, files[0], context);
  if (context.diagnostics.failed) return undefined;
  const hidden = record.fields.filter(({ usage }) => usage === 'N').map(({ name }) => name);
  const mapped = all.filter(({ field }) => !hidden.includes(field.name));
  if (mapped.length === 0) return context.report(DDS.noFields, record, record.name);
  const tested = record.selection.find(({ name }) => hidden.includes(name));
  if (tested) return context.unsupported('A select/omit field with usage N', tested);
  const find = fieldFinder(record, mapped, context);
  const keys = compileKeys(record, find, context);
  const [physical, ...others] = files.map(({ library, name }) => ({ library, name }));
  return defined({
    ...layOut(
      record,
      mapped.map(({ field }) => field),
      keys,
      context,
    ),
    physical,
    others: others.length > 0 ? others : undefined,
    keyPositions: keyPositions(record),
    sources: mapped.map(({ source }) => source),
    selection: compileSelection(record.selection, find, context),
    join: isJoin ? compileJoin(file, files, all, keys, context) : undefined,
  });
}

/** What decides the bytes of a key field's stored key. */
function keyShape({ keys, fields }: LogicalFormat, index: number): unknown {
  const { name, ...order } = keys[index];
  const field = fields.find((each) => each.name === name);
  return [order, field?.type, field?.nullable ?? false];
}

export function compileLogical(file: Outline, context: DdsContext): LogicalFileDescription | undefined {
  const formats = file.records.flatMap((record) => compileFormat(file, record, context) ?? []);
  if (context.diagnostics.failed) return undefined;
  for (let later = 1; later < formats.length; later++) {
    const pair = formats.slice(later - 1, later + 1);
    for (const [index, { name }] of pair[1].keys.slice(0, mergedKeyCount(pair)).entries()) {
      if (isDeepStrictEqual(keyShape(pair[0], index), keyShape(pair[1], index))) continue;
      context.report(DDS.unlikeFields, file.records[later], name, pair[0].keys[index].name);
    }
  }
  return { kind: 'logical', ...duplicateKeyRule(file, context), formats };
}
