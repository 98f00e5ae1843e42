// Positioning and locking, as recorded on IBM i or stated in the ILE RPG reference.

import { expect, test } from 'vitest';
import { Outcome } from '../../engine/store/cursor.ts';
import { Store } from '../../engine/store/store.ts';
import { charType, packedType, zonedType } from '../../engine/values/data-type.ts';
import { dateType } from '../../engine/values/dates.ts';
import { layoutOf, openCursor, pathOn, readAll } from './support.ts';

const { done, missing, equal, locked, duplicate, notPositioned } = Outcome;

function orders() {
  const store = new Store(':memory:');
  const records = store.records.create(layoutOf({ ORD: packedType(3, 0), LINE: zonedType(2, 0), ITEM: charType(4) }));
  const path = store.records.addPath(records, pathOn(['ORD', 'LINE'], { unique: true }));
  const open = (name = 'ONE') => openCursor(records, path, { job: { name } });
  const file = open();
  for (const key of ['3-1', '1-2', '2-1', '1-1', '1-3']) file.fill([...key.split('-'), `I${key}`]).write();
  const read = (outcome: number) => (outcome === done ? file.values().slice(0, 2).join('-') : outcome);
  return { store, records, file, open, read };
}

function finish<Result>(steps: Generator<unknown, Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

test('SETLL tells an equal partial key from one past the end', () => {
  const { file } = orders();
  expect([1, 0, 5].map((order) => file.positionAt(file.key(order)))).toEqual([equal, done, missing]);
});

test('the position after SETGT, and after SETLL past the highest key', () => {
  const { file, read } = orders();
  file.positionAfter(file.key(1));
  expect([read(file.readNext(false)), read(file.readPrevious(false))]).toEqual(['2-1', '1-3']);
  file.positionAt(file.key(999, 99));
  expect([read(file.readPrevious(false)), read(file.readNext(false))]).toEqual(['3-1', missing]);
});

test('READPE needs SETGT', () => {
  const { file, read } = orders();
  file.positionAt(file.key(2));
  expect(read(file.readPreviousEqual(1, false))).toBe(missing);
  file.positionAfter(file.key(2));
  expect(read(file.readPreviousEqual(1, false))).toBe('2-1');
});

test('the position is gone once READE has ended or CHAIN has missed', () => {
  const { file, read } = orders();
  file.positionAt(file.key(1));
  expect([1, 2, 3, 4].map(() => read(file.readNextEqual(1, false)))).toEqual(['1-1', '1-2', '1-3', missing]);
  expect(file.readPreviousEqual(1, false)).toBe(missing);
  expect([file.readByKey(file.key(7), false), file.readNext(false)]).toEqual([missing, notPositioned]);
});

test('UPDATE needs its own locked read', () => {
  const { file } = orders();
  file.readByKey(file.key(1), true);
  expect([file.update(), file.update()]).toEqual([done, notPositioned]);
  file.readByKey(file.key(1), false);
  expect([file.update(), file.delete()]).toEqual([notPositioned, notPositioned]);
});

test('only a read for update meets a lock, and it then tries the same record again', () => {
  const { file, open, read } = orders();
  const holder = open('TWO');
  holder.readByKey(holder.key(1, 2), true);
  expect(read(file.readByKey(file.key(1, 2), false))).toBe('1-2');
  file.readByKey(file.key(1, 1), true);
  expect(file.readNextEqual(1, true)).toBe(locked);
  expect(file.conflict).toEqual({ rrn: 2, holder: 'TWO', sameJob: false });
  holder.close();
  expect(read(file.readNextEqual(1, true))).toBe('1-2');
});

test.each([
  ['UPDATE', (file) => file.update(), done],
  ['DELETE', (file) => file.delete(), missing],
  ['another read', (file) => file.readNext(false), done],
  ['SETLL', (file) => file.positionAt(1), done],
  ['SETGT', (file) => file.positionAfter(1), done],
  ['UNLOCK', (file) => file.unlock(), done],
  ['WRITE', (file) => file.fill([9, 9, '']).write(), locked],
  ['a refused UPDATE', (file) => file.fill([3, 1, '']).update(), locked],
])('what %s does to a lock', (_, operation, expected) => {
  const { file, open } = orders();
  const other = open('TWO');
  file.readByKey(file.key(2), true);
  operation(file);
  expect(other.readByKey(other.key(2), true)).toBe(expected);
});

test('a freed record goes to the job that has waited longest', () => {
  const { file, open } = orders();
  const woken = [];
  file.readByRrn(1, true);
  const [second, third] = ['TWO', 'THREE'].map((name) => {
    const cursor = open(name);
    cursor.readByRrn(1, true);
    cursor.whenFreed(() => woken.push(name));
    return cursor;
  });
  file.update();
  expect([woken, file.readByRrn(1, true), second.update()]).toEqual([['TWO'], locked, notPositioned]);
  expect([second.readByRrn(1, true), second.update(), third.readByRrn(1, true)]).toEqual([done, done, done]);
  expect(woken).toEqual(['TWO', 'THREE']);
});

test('a unique logical path refuses a change made through another, and no path takes it', () => {
  const { store, records, file } = orders();
  finish(store.records.buildPath(records, pathOn(['ITEM'], { unique: true })));
  expect([file.fill([1, 1, 'NEW']).write(), file.fill([8, 1, 'I1-1']).write()]).toEqual([duplicate, duplicate]);
  expect(readAll(file)).toHaveLength(5);
  expect(finish(store.records.buildPath(records, pathOn(['ORD'], { unique: true })))).toBeUndefined();
  expect(records.paths).toHaveLength(2);
});

test('a path that is being built keeps up with changes on both sides of its progress', () => {
  const store = new Store(':memory:', 20_000);
  const records = store.records.create(layoutOf({ N: packedType(5, 0) }));
  const file = openCursor(records, store.records.addPath(records, pathOn([])));
  for (let n = 1; n <= 2500; n++) file.fill([n]).write();
  const building = store.records.buildPath(records, pathOn([{ name: 'N', descending: true }]));
  building.next();
  for (const rrn of [1, 2000]) {
    file.readByRrn(rrn, true);
    file.fill([rrn + 9000]).update();
    file.deleteByRrn(rrn + 1);
  }
  const expected = readAll(file).sort((left, right) => Number(right[0]) - Number(left[0]));
  expect(readAll(openCursor(records, finish(building)))).toEqual(expected);
});

test('a date that is not one is refused, and bad decimal data is stored as it is', () => {
  const store = new Store(':memory:');
  const records = store.records.create(layoutOf({ N: packedType(3, 0), DAY: dateType('ISO') }));
  const file = openCursor(records, store.records.addPath(records, pathOn(['N'])));
  file.image.fill(0x40);
  expect(() => file.write()).toThrow(expect.objectContaining({ id: 'CPF5029', values: ['DAY'] }));
  file.fill([0, '2031-02-03']).image.fill(0x40, 0, 2);
  expect([file.write(), readAll(file)]).toEqual([done, [[undefined, '2031-02-03']]]);
});
