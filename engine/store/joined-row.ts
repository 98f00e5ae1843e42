// The records of a join side by side, as one row that the usual mappings and selections can work on.

import type { DerivedRecord, Field } from '../values/layout.ts';
import { copyBytes, defaultRow, type Layout, nullMapLength, type Span } from './rows.ts';

function qualified(file: number, name: string): string {
  return `${file}.${name}`;
}

/** The same record, with its sources named as in a joined row. */
export function overJoinedRow({ length, fields, sources }: DerivedRecord): DerivedRecord {
  const renamed = sources.map(({ file = 0, ...source }) => ({
    ...source,
    fields: source.fields.map((name) => qualified(file, name)),
  }));
  return { length, fields, sources: renamed };
}

export class JoinedRow {
  readonly layout: Layout;
  readonly row: Span;
  private readonly pieces: { start: number; firstField: number; length: number; flags: number; defaults: Span }[];

  constructor(files: readonly Layout[]) {
    const fields: Field[] = [];
    let length = 0;
    this.pieces = files.map((file, index) => {
      const [start, firstField] = [length, fields.length];
      for (const field of file.fields) {
        fields.push({ ...field, name: qualified(index, field.name), offset: start + field.offset });
      }
      length += file.length;
      return { start, firstField, length: file.length, flags: nullMapLength(file), defaults: defaultRow(file) };
    });
    this.layout = { length, fields };
    this.row = defaultRow(this.layout);
  }

  /** Puts a file's record in its place or, with none, that file's default values. */
  set(file: number, record: Span | undefined): void {
    const { start, firstField, length, flags, defaults } = this.pieces[file];
    const { bytes, offset } = record ?? defaults;
    bytes.copy(this.row.bytes, start, offset, offset + length);
    copyBytes(this.row.bytes, this.layout.length + firstField, bytes, offset + length, flags);
  }
}
