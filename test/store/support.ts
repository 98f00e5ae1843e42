import type { AccessPath } from '../../engine/store/access-path.ts';
import { MemberCursor } from '../../engine/store/member-cursor.ts';
import type { PathDefinition } from '../../engine/store/path-keys.ts';
import type { RecordSet } from '../../engine/store/record-set.ts';
import { byteLength, type DataType } from '../../engine/values/data-type.ts';
import { valueFromText, valueToText } from '../../engine/values/field-text.ts';
import type { Field, KeyField } from '../../engine/values/layout.ts';

export function layoutOf(types: Record<string, DataType>, extra: Record<string, Partial<Field>> = {}) {
  let length = 0;
  const fields = Object.entries(types).map(([name, type]): Field => {
    length += byteLength(type);
    return { name, type, offset: length - byteLength(type), ...extra[name] };
  });
  return { length, fields };
}

export function pathOn(keys: (string | KeyField)[], rest: Partial<PathDefinition> = {}): PathDefinition {
  const keyFields = keys.map((key) => (typeof key === 'string' ? { name: key } : key));
  return { keys: keyFields, unique: false, duplicates: 'FIFO', selection: [], ...rest };
}

export type Value = string | number | null;

/** A cursor whose areas are read and filled as text. */
export function openCursor(records: RecordSet, path: AccessPath, { keyed = true, job = { name: 'JOB' } } = {}) {
  const { fields, length } = path.definition.record ?? records.layout;
  const record = Buffer.alloc(length + 3);
  const key = Buffer.alloc(200);
  const nulls = Buffer.alloc(fields.length, 0xf0);
  const areas = {
    record: { bytes: record, offset: 3 },
    key: { bytes: key, offset: 0 },
    nulls: { bytes: nulls, offset: 0 },
  };
  return Object.assign(new MemberCursor(records, path, { keyed, areas, owner: job }), {
    image: record.subarray(3),
    fill(values: Value[]) {
      fields.forEach((field, index) => {
        nulls[index] = values[index] === null ? 0xf1 : 0xf0;
        if (values[index] !== null) valueFromText(record, 3 + field.offset, field.type, String(values[index]));
      });
      return this;
    },
    /** Fills the search argument and gives its number of fields. */
    key(...values: Value[]) {
      let offset = 0;
      for (const [index, value] of values.entries()) {
        const { type } = path.keys.fields[index];
        valueFromText(key, offset, type, String(value));
        offset += byteLength(type);
      }
      return values.length;
    },
    values: () =>
      fields.map((field, index) => (nulls[index] === 0xf1 ? null : valueToText(record, 3 + field.offset, field.type))),
  });
}

export function readAll(cursor: ReturnType<typeof openCursor>) {
  const rows = [];
  for (cursor.positionAtStart(); cursor.readNext(false) === 1; ) rows.push(cursor.values());
  return rows;
}
