import { expect, test } from 'vitest';
import { Triggers } from '../../engine/system/triggers.ts';
import { withParts } from './support.ts';

function withTrigger() {
  const bench = withParts();
  const { objects } = bench.estate;
  objects.create({ library: 'LIB', name: 'CHECK', type: '*PGM' });
  expect(bench.run('ADDPFTRG PARTS *AFTER *INSERT CHECK TRG(FIRST)')).toEqual([]);
  const triggersOf = (library: string) => bench.estate.attached(Triggers).of(objects.find('PARTS', '*FILE', library));
  return { ...bench, triggersOf };
}

test.each([
  ['ADDPFTRG PARTS *BEFORE *UPDATE CHECK TRG(FIRST)', 'SFX3010 CPF32C6', ['after insert']],
  ['ADDPFTRG PARTS *BEFORE *UPDATE CHECK TRG(FIRST) RPLTRG(*YES)', '', ['before update']],
  ['ADDPFTRG PARTS *AFTER *INSERT CHECK RPLTRG(*YES)', '', ['after insert']],
  ['ADDPFTRG PARTS *AFTER *INSERT CHECK', '', ['after insert', 'after insert']],
  ['ADDPFTRG PARTS *AFTER *DELETE NONE', 'CPF9801 CPF32C6', ['after insert']],
  ['ADDPFTRG PARTS *AFTER *READ CHECK', 'SFX1001', ['after insert']],
  ['RMVPFTRG PARTS *BEFORE', 'SFX3012 CPF32C6', ['after insert']],
  ['RMVPFTRG PARTS TRG(FIRST)', '', []],
])('%s', (command, ids, left) => {
  const { run, triggersOf } = withTrigger();
  expect(run(command).join(' ')).toBe(ids);
  expect(triggersOf('LIB').map(({ time, event }) => `${time} ${event}`)).toEqual(left);
});

test('triggers cannot change while the file is open, and a load does not slip past them', () => {
  const { run, open, load } = withTrigger();
  open('PARTS');
  expect(run('RMVPFTRG PARTS')).toEqual(['CPF3202', 'CPF32C6']);
  expect(() => load('PARTS', [{ CODE: 'NEW' }])).toThrow('has a trigger');
});

test('a duplicate takes its triggers along, unless TRG(*NO)', () => {
  const { run, triggersOf } = withTrigger();
  for (const command of ['CRTLIB TWO', 'CRTDUPOBJ PARTS LIB *FILE TWO', 'CRTDUPOBJ PARTS LIB *FILE QGPL TRG(*NO)'])
    run(command);
  expect([triggersOf('TWO'), triggersOf('QGPL')]).toMatchObject([[{ program: { library: 'TWO', name: 'CHECK' } }], []]);
});
