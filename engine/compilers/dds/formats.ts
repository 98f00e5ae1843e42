// Record formats: their layout, and sharing one through the FORMAT keyword.

import type { Field, KeyField, RecordFormat } from '../../values/layout.ts';
import { MAX_RECORD_LENGTH, recordFormat } from '../../values/record-format.ts';
import type { DdsContext } from './context.ts';
import { defined } from './fields.ts';
import { type Keyword, keywordValue } from './keywords.ts';
import { DDS } from './messages.ts';
import type { RecordOutline } from './outline.ts';

export function layOut(record: RecordOutline, fields: Field[], keys: KeyField[], context: DdsContext): RecordFormat {
  const format = recordFormat(record.name, fields, keys);
  if (format.length > MAX_RECORD_LENGTH) {
    context.report(DDS.recordTooLong, record, record.name, format.length, MAX_RECORD_LENGTH);
  }
  return defined({ ...format, text: keywordValue(record, 'TEXT') });
}

/** The format of the record's name in the file that its FORMAT keyword names. */
export function sharedFormat(record: RecordOutline, keyword: Keyword, context: DdsContext): RecordFormat | undefined {
  if (record.fields.length > 0) return context.report(DDS.conflict, keyword, 'FORMAT', 'field lines');
  const file = context.findFile(keyword.arguments[0].text, keyword);
  if (!file) return undefined;
  const format = file.description.formats.find(({ name }) => name === record.name);
  return format ?? context.report(DDS.formatNotFound, record, record.name, file.name);
}
