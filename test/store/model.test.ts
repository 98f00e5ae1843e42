// Random operations from several cursors, against a model that keeps plain values and sorts them for every read.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Outcome } from '../../engine/store/cursor.ts';
import { Store } from '../../engine/store/store.ts';
import { packedType, zonedType } from '../../engine/values/data-type.ts';
import { layoutOf, openCursor, pathOn } from './support.ts';

type Row = [id: number, group: number, amount: number | null];

const LAYOUT = layoutOf(
  { ID: packedType(5, 0), GROUP: zonedType(3, 0), AMOUNT: packedType(4, 0) },
  { AMOUNT: { nullable: true } },
);

/** Each path beside the same order as plain numbers. `signs` puts a search key in those terms. */
const VIEWS = [
  { definition: pathOn(['ID'], { unique: true }), key: (row: Row) => [row[0]], signs: [1], tie: 1 },
  {
    definition: pathOn([{ name: 'GROUP', descending: true }, 'AMOUNT'], { duplicates: 'LIFO' }),
    key: (row: Row) => [-row[1], row[2] ?? 1e9],
    signs: [-1, 1],
    tie: -1,
  },
  {
    definition: pathOn(['GROUP'], {
      selection: [{ action: 'select', tests: [{ field: 'AMOUNT', comparison: 'GT', operands: [{ literal: '0' }] }] }],
    }),
    key: (row: Row) => [row[1]],
    signs: [1],
    tie: 1,
    selects: (row: Row) => (row[2] ?? 0) > 0,
  },
  { definition: pathOn([]), key: () => [], signs: [], tie: 1 },
];

function compare(left: number[], right: number[]): number {
  for (let index = 0; index < Math.min(left.length, right.length); index++) {
    if (left[index] !== right[index]) return left[index] - right[index];
  }
  return 0;
}

class ModelCursor {
  state: 'start' | 'end' | 'before' | 'on' | 'exhausted' | 'lost' = 'start';
  at: number[] = [];
  locked = 0;
  rrn = 0;

  constructor(
    readonly view: (typeof VIEWS)[number],
    readonly rows: (Row | undefined)[],
    readonly all: ModelCursor[],
  ) {}

  entries() {
    const { key, tie, selects = () => true } = this.view;
    return this.rows
      .flatMap((row, index) => (row && selects(row) ? [[...key(row), tie * (index + 1)]] : []))
      .sort(compare);
  }

  stop(state: this['state'], outcome: number) {
    this.state = state;
    this.locked = 0;
    return outcome;
  }

  take(entry: number[], lock: boolean) {
    const rrn = Math.abs(entry.at(-1));
    this.locked = 0;
    if (lock && this.all.some((other) => other.locked === rrn)) return Outcome.locked;
    Object.assign(this, { state: 'on', at: entry, rrn, locked: lock ? rrn : 0 });
    return Outcome.done;
  }

  step(forward: boolean, lock: boolean, key?: number[]) {
    if (this.state === 'lost') return Outcome.notPositioned;
    if (this.state === 'exhausted') return Outcome.missing;
    const ahead = this.entries().filter((entry) => {
      if (this.state === 'start' || this.state === 'end') return forward === (this.state === 'start');
      const order = compare(entry, this.at);
      return forward ? order > 0 || (order === 0 && this.state === 'before') : order < 0;
    });
    const entry = ahead.at(forward ? 0 : -1);
    if (entry && (!key || compare(entry, key) === 0)) return this.take(entry, lock);
    return this.stop(key ? 'exhausted' : forward ? 'end' : 'start', Outcome.missing);
  }

  limit(key: number[], after: boolean) {
    const entry = this.entries().find((each) => compare(each, key) > (after ? 0 : -1));
    if (!entry) return this.stop('end', Outcome.missing);
    this.at = entry;
    return this.stop('before', compare(entry, key) === 0 ? Outcome.equal : Outcome.done);
  }

  chain(wanted: (entry: number[]) => boolean, lock: boolean) {
    const entry = this.entries().find(wanted);
    return entry ? this.take(entry, lock) : this.stop('lost', Outcome.missing);
  }

  store(rrn: number, row: Row | undefined) {
    if (row && this.rows.some((other, index) => other?.[0] === row[0] && index + 1 !== rrn)) return Outcome.duplicate;
    this.rows[rrn - 1] = row;
    if (rrn === this.locked) this.locked = 0;
    return Outcome.done;
  }
}

const folder = mkdtempSync(join(tmpdir(), 'stillframe-store-'));
afterAll(() => rmSync(folder, { recursive: true }));

function simulate(seed: number, cacheBytes: number, steps: number, orderedSteps: number) {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: steps * 9 });
  const random = (below: number) => (draws.pop() ?? 0) % below;
  const file = join(folder, `${seed}-${cacheBytes}.db`);
  let store = new Store(file, cacheBytes);
  let records = store.records.create(LAYOUT);
  for (const view of VIEWS) store.records.addPath(records, view.definition);
  const rows: (Row | undefined)[] = [];
  const models: ModelCursor[] = [];
  const open = () => {
    models.length = 0;
    return [0, 0, 1, 1, 2, 3].map((index) => {
      models.push(new ModelCursor(VIEWS[index], rows, models));
      return openCursor(records, records.paths[index]);
    });
  };
  let cursors = open();

  for (let step = 0; step < steps; step++) {
    const which = random(cursors.length);
    const [cursor, model] = [cursors[which], models[which]];
    const row: Row = [random(400) - 200, random(9) - 4, random(6) === 0 ? null : random(7) - 3];
    const lock = random(3) > 0;
    const rrn = 1 + random(rows.length + 1);
    const values = (which < 2 ? [row[0]] : [row[1], row[2] ?? 0]).slice(0, 1 + random(model.view.signs.length || 1));
    const key = values.map((value, index) => value * model.view.signs[index]);
    const count = which === 5 ? 0 : cursor.key(...values);
    const hasKey = (entry: number[]) => compare(entry, key) === 0;
    const hasRrn = (entry: number[]) => Math.abs(entry.at(-1)) === rrn;
    const deleted = (outcome: number) => (outcome === Outcome.done ? model.store(model.locked, undefined) : outcome);
    const reads = [
      () => [cursor.readNext(lock), model.step(true, lock)],
      () => [cursor.readPrevious(lock), model.step(false, lock)],
      () => [cursor.readByRrn(rrn, lock), model.chain(hasRrn, lock)],
    ];
    const keyedReads = [
      () => [cursor.readNextEqual(count, lock), model.step(true, lock, key)],
      () => [cursor.readPreviousEqual(count, lock), model.step(false, lock, key)],
      () => [cursor.readByKey(count, lock), model.chain(hasKey, lock)],
    ];
    // At first the ids may arrive in order and stay, which lets a scan go without the index.
    const isOrdered = step < orderedSteps;
    const added: Row = isOrdered ? [(step >> 2) - 200, row[1], row[2]] : row;
    if (isOrdered && model.locked) row[0] = rows[model.locked - 1][0];
    const write = () => [cursor.fill(added).write(), model.store(rows.length + 1, added)];
    const update = () => [
      cursor.fill(row).update(),
      model.locked ? model.store(model.locked, row) : Outcome.notPositioned,
    ];
    const remove = () => [cursor.deleteByRrn(rrn), deleted(model.chain(hasRrn, true))];
    // The file grows and shrinks by turns, so that leaves both split and empty.
    const growing = step % 2000 < 1100;
    const others = [
      ...Array(5).fill(growing ? write : remove),
      update,
      update,
      () => [cursor.delete(), deleted(model.locked ? Outcome.done : Outcome.notPositioned)],
      () => [cursor.positionAtStart(), model.stop('start', Outcome.done)],
      () => [cursor.positionAtEnd(), model.stop('end', Outcome.done)],
    ];
    const writeAt = () => [
      cursor.fill(row).writeAt(rrn),
      rrn > rows.length ? Outcome.missing : rows[rrn - 1] ? Outcome.duplicate : model.store(rrn, row),
    ];
    if (!isOrdered) others.push(writeAt);
    const keyedOthers = [
      () => [cursor.positionAt(count), model.limit(key, false)],
      () => [cursor.positionAfter(count), model.limit(key, true)],
      () => [cursor.deleteByKey(count), deleted(model.chain(hasKey, true))],
    ];
    const reading = count > 0 ? [...reads, ...reads, ...keyedReads] : reads;
    const choices = [...reading, ...others, ...(count > 0 ? keyedOthers : [])];
    const choice = random(choices.length);
    const [actual, expected] = choices[choice]();
    const where = `seed ${seed}, step ${step}, cursor ${which}, operation ${choice}`;
    expect(actual, where).toBe(expected);
    if (choice < reading.length && actual === Outcome.done) {
      const wanted = rows[model.rrn - 1].map((value) => (value === null ? null : String(value)));
      expect([cursor.rrn, ...cursor.values()], where).toEqual([model.rrn, ...wanted]);
    }

    if (step % 97 === 0) store.writeBehind();
    if (step % 701 === 700) {
      store.close();
      store = new Store(file, cacheBytes);
      records = store.records.get(records.id);
      cursors = open();
      expect(records.paths[0].followsArrival).toBe(isOrdered);
      expect(records.counts.live).toBe(rows.filter(Boolean).length);
      for (const [index, each] of cursors.entries()) {
        const order = [];
        while (each.readNext(false) === Outcome.done) order.push(each.rrn);
        expect(order).toEqual(models[index].entries().map((entry) => Math.abs(entry.at(-1))));
        each.positionAtStart();
      }
    }
  }
  store.flushRecords();
  const stored = store.db.prepare(`SELECT rrn FROM ${records.blocks.table.name}`).pluck().all();
  expect(stored).toEqual(rows.flatMap((row, index) => (row ? [index + 1] : [])));
  store.close();
}

test.each([1, 3000, 12_000, 1_000_000])('cursors agree with the model in a cache of %i bytes', (cacheBytes) => {
  simulate(cacheBytes + 1, cacheBytes, 3600, 0);
  simulate(cacheBytes + 2, cacheBytes, 3600, 1600);
});
