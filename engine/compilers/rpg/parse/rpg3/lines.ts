// Builds the RPG IV lines that RPG III's are rewritten to.

import { entry } from '../columns.ts';
import type { Line } from '../source.ts';

/** The text to put at each starting column. */
export type Entries = Record<number, string | undefined>;

/** A line of the given form that keeps the place of `original` in the source. */
export function rewritten({ at }: Line, form: string, entries: Entries): Line {
  let text = `     ${form}`.padEnd(80);
  for (const [column, value = ''] of Object.entries(entries)) {
    const start = Number(column) - 1;
    text = text.slice(0, start) + value + text.slice(start + value.length);
  }
  return { at, form, text };
}

/** The columns as they stand, with letter case and blanks kept. */
export function raw(line: Line, from: number, to = from): string {
  return line.text.slice(from - 1, to);
}

/** A factor or field name. RPG III writes an index after a comma. */
export function operand(line: Line, from: number, to: number): string {
  const text = raw(line, from, to).trim();
  return text.includes("'") ? text : text.replace(/((?:^|:)[^\d:,+.-][^:,]*),([^:,]+)/g, '$1($2)');
}

/** One line for each keyword, so that none runs past column 80. */
export function keywordLines(line: Line, form: string, keywords: string[]): Line[] {
  return keywords.filter(Boolean).map((keyword) => rewritten(line, form, { 44: keyword }));
}

/** The keyword with the entry as its operand, or nothing if the entry is blank. */
export function keywordFrom(name: string, line: Line, from: number, to: number): string {
  return entry(line, from, to) && `${name}(${entry(line, from, to)})`;
}
