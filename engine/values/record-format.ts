import { createHash } from 'node:crypto';
import { byteLength } from './data-type.ts';
import type { Field, KeyField, LogicalFormat, QualifiedName, RecordFormat } from './layout.ts';

export const MAX_RECORD_LENGTH = 32_766;
export const MAX_KEY_BYTES = 2000;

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

type Keyed = Pick<LogicalFormat, 'keys' | 'keyPositions'>;

/**
 * How many key fields merge the records of these adjacent formats. The merge ends at the first key position where
 * some have a field and others have none.
 */
export function mergedKeyCount(formats: readonly Keyed[]): number {
  const positions = formats.map(({ keys, keyPositions }) => keyPositions ?? keys.map((_, index) => index));
  const [first] = positions;
  const parting = first.findIndex((position, index) => positions.some((other) => other[index] !== position));
  return parting < 0 ? first.length : parting;
}

export function physicalFilesOf({ physical, others = [] }: LogicalFormat): QualifiedName[] {
  return [physical, ...others];
}
