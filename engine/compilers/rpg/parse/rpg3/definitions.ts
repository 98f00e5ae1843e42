// RPG III's arrays, tables, data structures and named constants, which become definition specifications.

import { entry, isBlank } from '../columns.ts';
import type { Line } from '../source.ts';
import { keywordFrom, keywordLines, raw, rewritten } from './lines.ts';

/** One array or table of an extension specification, which may hold two. */
export interface Extension {
  line: Line;
  name: string;
  length: string;
  decimals: string;
  format: string;
  keywords: string[];
  isCompileTime: boolean;
}

export function readExtensions(line: Line): Extension[] {
  const main = entry(line, 27, 32);
  const isCompileTime = !isBlank(line, 33, 35) && isBlank(line, 11, 18);
  const array = (name: string, from: number, keywords: string[]): Extension => {
    const order = { A: 'ASCEND', D: 'DESCEND' }[entry(line, from + 5)] ?? '';
    const [length, format, decimals] = [entry(line, from, from + 2), entry(line, from + 3), entry(line, from + 4)];
    const external = isBlank(line, 33, 35) ? '' : format && `EXTFMT(${format})`;
    return {
      line,
      name,
      length,
      decimals,
      format,
      keywords: [keywordFrom('DIM', line, 36, 39), order, external, ...keywords],
      isCompileTime: isCompileTime && name === main,
    };
  };
  const loading = [
    isCompileTime ? 'CTDATA' : keywordFrom('FROMFILE', line, 11, 18),
    keywordFrom('TOFILE', line, 19, 26),
    keywordFrom('PERRCD', line, 33, 35),
  ];
  const alternate = entry(line, 46, 51);
  return [array(main, 40, loading), ...(alternate ? [array(alternate, 52, [`ALT(${main})`])] : [])];
}

export function rewriteExtension({ line, name, length, decimals, keywords }: Extension): Line[] {
  return [
    rewritten(line, 'D', { 7: name, 24: 'S', 33: length.padStart(7), 42: decimals }),
    ...keywordLines(line, 'D', keywords),
  ];
}

export function isStructure(line: Line): boolean {
  return entry(line, 19, 20) === 'DS';
}

export function rewriteStructure(line: Line): Line[] {
  const option = entry(line, 18);
  const heading = rewritten(line, 'D', {
    7: entry(line, 7, 12),
    22: raw(line, 17),
    23: option === 'I' ? '' : option,
    24: 'DS',
    36: raw(line, 48, 51),
  });
  const keywords = [
    option === 'I' ? 'INZ' : '',
    keywordFrom('EXTNAME', line, 21, 30),
    keywordFrom('OCCURS', line, 44, 47),
  ];
  return [heading, ...keywordLines(line, 'D', keywords)];
}

/** `array` is the extension specification of the same name, if there is one. */
export function rewriteSubfield(line: Line, array: Extension | undefined): Line[] {
  const name = entry(line, 53, 58);
  const initialized = entry(line, 8) === 'I';
  const value = raw(line, 21, 42).trim();
  const initial = initialized ? (value ? `INZ(${value})` : 'INZ') : '';
  if (isBlank(line, 44, 51)) {
    const renaming = initialized ? '' : keywordFrom('EXTFLD', line, 21, 30);
    return [rewritten(line, 'D', { 8: name, 22: 'E' }), ...keywordLines(line, 'D', [renaming, initial])];
  }
  const keyword = entry(line, 44, 51);
  const position = keyword.startsWith('*')
    ? { 26: keyword === '*PROGRAM' ? '*PROC' : keyword }
    : { 29: raw(line, 44, 47), 36: raw(line, 48, 51) };
  const format = entry(line, 43) || (array?.format ?? '');
  const decimals = entry(line, 52) || (array?.decimals ?? '');
  // An array of an even number of digits keeps that number in packed storage.
  const packEven = array && format === 'P' && Number(array.length) % 2 === 0 ? 'PACKEVEN' : '';
  const definition = rewritten(line, 'D', { 8: name, ...position, 40: format, 42: decimals });
  return [definition, ...keywordLines(line, 'D', [initial, packEven, ...(array?.keywords ?? [])])];
}

export function isConstant(line: Line): boolean {
  return entry(line, 43) === 'C' && isBlank(line, 7, 20);
}

/** A part ends in a hyphen if the next line goes on with it. */
export function continuesConstant(line: Line): boolean {
  return entry(line, 21, 42).endsWith('-');
}

/** Each continued part of a character constant starts with an apostrophe of its own. */
export function rewriteConstant(lines: Line[]): Line[] {
  const heading = rewritten(lines[0], 'D', { 7: entry(lines[0], 53, 58), 24: 'C' });
  const parts = lines.map((line) => raw(line, 21, 42).trim());
  if (!parts[0].includes("'"))
    return [
      heading,
      ...keywordLines(lines[0], 'D', [
        parts.map((part, index) => (index < parts.length - 1 ? part.slice(0, -1) : part)).join(''),
      ]),
    ];
  const bodies = parts.map((part, index) =>
    (index === 0 ? part : part.replace(/^X?'/i, '')).replace(/(?<!')((?:'')*)'-$/, '$1-'),
  );
  return [heading, ...bodies.map((body, index) => rewritten(lines[index], 'D', { 44: body }))];
}
