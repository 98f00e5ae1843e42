import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, expect, test, vi } from 'vitest';
import { Store } from '../../engine/store/store.ts';
import { charType, packedType } from '../../engine/values/data-type.ts';
import { layoutOf, openCursor, pathOn, readAll } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-store-'));
afterAll(() => rmSync(folder, { recursive: true }));

function filled(path: string, count: number, cacheBytes?: number) {
  const store = new Store(path, cacheBytes);
  const records = store.records.create(layoutOf({ N: packedType(7, 0), TEXT: charType(2000) }));
  const file = openCursor(records, store.records.addPath(records, pathOn(['N'], { unique: true })));
  for (let n = count; n > 0; n--) file.fill([n, `row ${n}`]).write();
  return { store, file };
}

function rowsIn(path: string) {
  const store = new Store(path);
  const records = store.records.get(1);
  const rows = readAll(openCursor(records, records.paths[0]));
  store.close();
  return rows;
}

test.each([
  ['a newer format', (path) => new Store(path).close(), 'PRAGMA user_version = 99', /format 99/],
  ["another program's database", () => {}, 'CREATE TABLE notes (text)', /not a Stillframe estate/],
])('%s is refused and left as it was', (name, prepare, sql, message) => {
  const path = join(folder, `${name.length}.db`);
  prepare(path);
  new Database(path).exec(sql).close();
  const before = readFileSync(path);
  expect(() => new Store(path)).toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a crash keeps the last checkpoint and nothing after it, even what the cache had written', () => {
  const [path, copy] = [join(folder, 'live.db'), join(folder, 'crashed.db')];
  const { store, file } = filled(path, 50, 10_000);
  store.checkpoint();
  for (let n = 1; n <= 40; n++) file.deleteByKey(file.key(n));
  store.flushRecords();
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, copy + suffix);
  store.close();
  expect([rowsIn(copy).length, rowsIn(path).length]).toEqual([50, 10]);
});

test('a large change is written in steps, and its log reaches the database from the other thread', async () => {
  const path = join(folder, 'large.db');
  const { store } = filled(path, 4000);
  let steps = 1;
  while (store.writeBehind()) steps++;
  expect(steps).toBeGreaterThan(3);
  store.checkpoint();
  await expect.poll(() => statSync(path).size, { timeout: 20_000 }).toBeGreaterThan(8_000_000);
  store.close();
  expect(rowsIn(path).at(-1)).toEqual(['4000', 'row 4000']);
});

test('random updates in a file far larger than the cache seldom read a whole block', () => {
  const store = new Store(':memory:', 400_000);
  const records = store.records.create(layoutOf({ N: packedType(7, 0), TEXT: charType(200) }));
  const file = openCursor(records, store.records.addPath(records, pathOn(['N'], { unique: true })));
  for (let n = 0; n < 10_000; n++) file.fill([n, 'old']).write();
  const blockReads = vi.spyOn(records.blocks.table, 'rows');
  for (let step = 1; step <= 5000; step++) {
    const n = (step * 3571) % 10_000;
    file.readByKey(file.key(n), true);
    file.fill([n, 'new']).update();
  }
  expect(blockReads.mock.calls.length).toBeLessThan(200);
  expect(readAll(file).filter(([, text]) => text === 'new')).toHaveLength(5000);
});
