import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Outcome } from '../../engine/store/cursor.ts';
import { readText, toEbcdic } from '../../engine/values/ebcdic.ts';
import { PART_ROWS, withParts, workbench } from './support.ts';

const keyword = (start: string, text: string) => start.padEnd(28) + text;
const FILES = ['X', 'Y', 'Z'];

/** Files X, Y and Z, whose records are two letters and then the file's name and the record's number. */
function withLetters(contents: string[][]) {
  const bench = workbench();
  for (const [index, name] of FILES.entries()) {
    bench.create(name, [
      `R ${name}R`,
      `  ${name}A             1`,
      `  ${name}B             1`,
      `  ${name}ID            2`,
    ]);
    const row = ([a, b], place) => ({ [`${name}A`]: a, [`${name}B`]: b, [`${name}ID`]: name + place });
    bench.load(name, contents[index].map(row));
  }
  const records = contents.map((pairs, index) => pairs.map((pair, place) => pair + FILES[index] + place));
  return { ...bench, records };
}

const INPUT = { update: false, output: false, delete: false };

/** Reads both ways, from each end and from each first key. */
function expectOrder({ cursor, record, key }, expected: string[], length: number) {
  const rest = (read) => {
    const found = [];
    while (read.call(cursor, false) === Outcome.done) found.push(readText(record, 0, length).padEnd(length));
    return found;
  };
  expect(rest(cursor.readNext)).toEqual(expected);
  expect(rest(cursor.readPrevious).reverse()).toEqual(expected);
  for (const letter of 'ABC') {
    key.write(toEbcdic(letter), 'latin1');
    expect(cursor.positionAt(1) === Outcome.equal).toBe(expected.some((text) => text[0] === letter));
    expect(rest(() => cursor.readNextEqual(1, false))).toEqual(expected.filter((text) => text[0] === letter));
    cursor.positionAfter(1);
    expect(rest(cursor.readPrevious).reverse()).toEqual(expected.filter((text) => text[0] <= letter));
  }
}

const CONTENTS = fc.array(fc.array(fc.stringMatching(/^[ABC]{2}$/), { maxLength: 6 }), { minLength: 3, maxLength: 3 });
const RUNS = { seed: 4, numRuns: 15 };
const sortedBy = (texts: string[], key) => [...texts].sort((left, right) => key(left).localeCompare(key(right)));

test.each([
  ['every format has both keys', 'K YB', (text) => text],
  [
    '*NONE in the middle format keeps the others apart',
    'K *NONE',
    (text) => text[0] + text[2] + (text[2] === 'Y' ? '' : text[1]),
  ],
])('formats merge when %s', (_, middleKey, sortKey) => {
  const property = fc.property(CONTENTS, (contents) => {
    const { create, open, records } = withLetters(contents);
    const format = (name) => [
      keyword(`R ${name}R`, `PFILE(${name})`),
      `K ${name}A`,
      name === 'Y' ? middleKey : `K ${name}B`,
    ];
    create('ALL', FILES.flatMap(format));
    expectOrder(open('ALL'), sortedBy(records.flat(), sortKey), 4);
  });
  fc.assert(property, RUNS);
});

test.each([true, false])('a join of three files is the nested loop, with JDFTVAL %s', (defaults) => {
  const property = fc.property(CONTENTS, (contents) => {
    const { create, open, records } = withLetters(contents);
    create('JOINED', [
      ...(defaults ? [keyword('', 'JDFTVAL')] : []),
      keyword('R JR', 'JFILE(X Y Z)'),
      keyword('J', 'JOIN(1 2) JFLD(XB YA)'),
      keyword('J', 'JOIN(2 3) JFLD(YB ZA) JDUPSEQ(ZB)'),
      ...FILES.flatMap((name) => [`  ${name}A`, `  ${name}B`, `  ${name}ID`]),
      'K XA',
    ]);
    const matching = (texts, from) => {
      const found = texts.filter((text) => text[0] === from[1]);
      return found.length === 0 && defaults ? ['    '] : found;
    };
    const [xs, ys, zs] = [sortedBy(records[0], (x) => x[0]), records[1], sortedBy(records[2], (z) => z[1])];
    const expected = xs.flatMap((x) => matching(ys, x).flatMap((y) => matching(zs, y).map((z) => x + y + z)));
    expectOrder(open('JOINED', INPUT), expected, 12);
  });
  fc.assert(property, RUNS);
});

test('a join goes on past records that were deleted under it, and cannot be opened for changes', () => {
  const { create, open, messagesOf } = withLetters([['AA', 'BA'], ['AA', 'AB'], []]);
  create('JOINED', [keyword('R JR', 'JFILE(X Y)'), keyword('J', 'JFLD(XB YA)'), '  XID', '  YID']);
  const { cursor, record } = open('JOINED', INPUT);
  const next = () => cursor.readNext(false) === Outcome.done && readText(record, 0, 4);
  const seen = [next()];
  open('Y').cursor.deleteByRrn(1);
  seen.push(next());
  open('X').cursor.deleteByRrn(1);
  expect([...seen, next(), next()]).toEqual(['X0Y0', 'X0Y1', 'X1Y1', false]);
  expect(messagesOf(() => void open('JOINED'))).toEqual(['SFX3009']);
});

function withTwoMembers() {
  const bench = withParts({ maximumMembers: 2 });
  bench.run('ADDPFM PARTS MORE');
  bench.load('PARTS', [{ CODE: 'B000' }, { ...PART_ROWS[1], KIND: 'M' }], { member: 'MORE' });
  bench.create('BOTH', [keyword('R PARTR', 'PFILE(PARTS)'), 'K CODE'], { maximumMembers: 3 });
  const codes = (name, request = {}) => {
    const file = bench.open(name, request);
    const found = [];
    while (file.cursor.readNext(false) === Outcome.done) found.push(readText(file.record, 0, 5).trim());
    file.close();
    return found.join(' ');
  };
  return { ...bench, codes };
}

test('a logical member covers all physical members, or those of DTAMBRS in their order', () => {
  const { run, codes } = withTwoMembers();
  run('ADDLFM BOTH BACK DTAMBRS((PARTS (MORE PARTS)))');
  expect(codes('BOTH')).toBe('A100B A100M B000 B200A C300A');
  expect(codes('BOTH', { member: 'BACK' })).toBe('A100M A100B B000 B200A C300A');
  expect(run('ADDLFM BOTH BAD DTAMBRS((PARTS (MORE NONE)))')).toEqual(['CPF3204', 'CPF7306']);
});

test('its parts follow a reorganisation and a duplication, and hold their physical members', () => {
  const { run, codes, open } = withTwoMembers();
  run('RGZPFM PARTS MORE KEYFILE(*FILE)');
  run('CRTDUPOBJ BOTH LIB *FILE NEWOBJ(COPY)');
  expect(codes('COPY')).toBe('A100B A100M B000 B200A C300A');
  const file = open('BOTH');
  expect(() => file.cursor.write()).toThrow();
  file.close();
  expect(run('RMVM PARTS MORE')).toEqual(['CPF3219', 'CPF7310']);
  expect(['DLTF COPY', 'DLTF BOTH', 'RMVM PARTS MORE'].flatMap(run)).toEqual(['CPC2191', 'CPC2191', 'CPC7309']);
});

test('opens of a SHARE(*YES) member share a lock and a position, but not their areas', () => {
  const { run, open, load } = withParts({ maximumMembers: 2 });
  run('ADDPFM PARTS SHARED SHARE(*YES)');
  load('PARTS', PART_ROWS, { member: 'SHARED' });
  const [first, second] = [1, 2].map(() => open('PARTS', { member: 'SHARED' }));
  first.cursor.readNext(true);
  expect([second.cursor.delete(), second.cursor.readNext(false)]).toEqual([Outcome.done, Outcome.done]);
  expect([first, second].map(({ record }) => readText(record, 0, 4))).toEqual(['A100', 'B200']);
  run('OVRDBF PARTS SHARE(*NO)');
  expect(open('PARTS', { member: 'SHARED' }).cursor).not.toBe(first.cursor);
});

test('decode_records pages through a member with several parts, and CPYF copies it', () => {
  const { run, decode, table } = withTwoMembers();
  expect(decode('BOTH', { from: 2, limit: 2 })).toMatchObject({ rrn: [2, 1], total: 5, next: 4 });
  run('CPYF BOTH LIB/FLAT CRTFILE(*YES) INCREL((*IF KIND *NE A))');
  expect(table('FLAT')).toEqual(['A100|B|-1.50', 'A100|M|-1.50', 'B000||0.00']);
  expect(run('DLTF BOTH')).toEqual(['CPC2191']);
});
