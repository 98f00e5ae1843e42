import { createHash } from 'node:crypto';
import { byteLength } from './data-type.ts';
import type { Field, KeyField, RecordFormat } from './layout.ts';

/** Lays the fields out one after another. As on IBM i, keys and descriptive text do not change the level id. */
export function recordFormat(name: string, unplaced: Omit<Field, 'offset'>[], keys: KeyField[] = []): RecordFormat {
  let length = 0;
  const fields = unplaced.map((field) => {
    const offset = length;
    length += byteLength(field.type);
    return { ...field, offset };
  });
  const layout = fields.map((field) => [field.name, Object.entries(field.type).sort(), field.nullable ?? false]);
  const hash = createHash('sha256').update(JSON.stringify([name, layout]));
  return { name, length, fields, keys, levelId: hash.digest('hex').slice(0, 13).toUpperCase() };
}
