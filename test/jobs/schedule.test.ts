import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, MovableClock } from '../../engine/system/clock.ts';
import { drain, estateWith, ids, manualClock, texts } from './support.ts';

const SOURCES = {
  'STAMP.CLP': `PGM
    DCL &NOW *CHAR 20
    RTVSYSVAL QDATETIME &NOW
    SNDPGMMSG %SST(&NOW 1 12)
    ENDPGM`,
};

/** A Wednesday. */
const START = '2031-01-01T12:00:00';

async function scheduled() {
  const system = await estateWith(SOURCES, { clock: new MovableClock({ fixed: START }) });
  /** When the jobs of that name ran, as they saw it. */
  async function stamps(name) {
    const jobs = system.estate.jobs.list().filter((job) => job.name === name);
    const records = await Promise.all(jobs.map(({ number }) => system.call('wait_job', { job: number })));
    return records.flatMap(texts);
  }
  return { ...system, stamps, pass: (days) => system.call('advance_clock', { seconds: days * 86_400 }) };
}

test('31 days run a nightly entry 31 times and a month-end entry once', async () => {
  const { call, run, pass, stamps } = await scheduled();
  await call('sched_add', { name: 'night', cmd: 'CALL STAMP', frequency: '*WEEKLY', days: ['*ALL'], time: '22:00' });
  await run('ADDJOBSCDE MONTH CMD(CALL LIB/STAMP) FRQ(*MONTHLY) SCDDATE(*MONTHEND) SCDTIME(2330)');
  // Hidden time is not the schedule's.
  await run('DLYJOB 900000');
  expect(await stamps('NIGHT')).toEqual([]);
  expect(await pass(31)).toMatchObject({ idle: true });
  const days = Array.from({ length: 31 }, (_, day) => `203101${String(day + 1).padStart(2, '0')}2200`);
  expect(await stamps('NIGHT')).toEqual(days);
  expect(await stamps('MONTH')).toEqual(['203101312330']);
  expect((await call('sched_list')).entries).toMatchObject([
    { name: 'NIGHT', submissions: 31, next: '2031-02-01T22:00:00.000' },
    { name: 'MONTH', submissions: 1, next: '2031-02-28T23:30:00.000' },
  ]);
});

test.each([
  ['FRQ(*ONCE)', '0101'],
  ['FRQ(*ONCE) SCDDATE(*NONE) SCDDAY(*MON *SAT)', '0104'],
  ['FRQ(*WEEKLY) SCDDATE(031431) OMITDATE(032131)', '0314 0328'],
  ['FRQ(*WEEKLY) SCDDATE(*MONTHEND) OMITDATE(020731 021431 022131 030731 031431 032131)', '0131 0228 0328'],
  ['FRQ(*MONTHLY) SCDDATE(013031)', '0130 0330'],
  ['FRQ(*MONTHLY) SCDDATE(*MONTHSTR) SCDTIME(0100)', '0201 0301 0401'],
  ['FRQ(*MONTHLY) SCDDATE(*NONE) SCDDAY(*FRI) RELDAYMON(2 *LAST)', '0110 0131 0214 0228 0314 0328'],
  ['FRQ(*MONTHLY) SCDDATE(*NONE) SCDDAY(*MON) RELDAYMON(5)', '0331'],
])('%s runs on %s', async (timing, expected) => {
  const { run, pass, stamps } = await scheduled();
  expect(ids(await run(`ADDJOBSCDE E CMD(CALL LIB/STAMP) ${timing}`))).toContain('CPC1238');
  await pass(90);
  expect((await stamps('E')).map((stamp) => stamp.slice(4, 8)).join(' ')).toBe(expected);
});

test.each([
  ['ADDJOBSCDE E CMD(X) FRQ(*ONCE) SCDTIME(1159)', ['CPF1634', 'CPF1633']],
  ['ADDJOBSCDE E CMD(X) FRQ(*WEEKLY) SCDDAY(*ALL)', ['SFX1201', 'CPF1633']],
  ['ADDJOBSCDE E CMD(X) FRQ(*MONTHLY) SCDDATE(*NONE) SCDDAY(*MON)', ['SFX1202', 'CPF1633']],
  ['ADDJOBSCDE E CMD(X) FRQ(*ONCE) JOBQ(NONE)', ['CPF3307', 'CPF1633']],
  ['RMVJOBSCDE NONE', ['CPF1628']],
])('%s fails with %s', async (cmd, expected) => {
  const { run, call } = await scheduled();
  expect(ids(await run(cmd)).slice(1, -2)).toEqual(expected);
  expect((await call('sched_list')).entries).toEqual([]);
});

test('entries are held, changed, submitted, awaited and removed', async () => {
  const { call, run, pass, stamps } = await scheduled();
  const entry = { name: 'E', cmd: 'CALL STAMP', frequency: '*WEEKLY', days: ['*ALL'], time: '22:00' };
  await expect(call('sched_add', { ...entry, days: undefined, date: '2030-12-31' })).rejects.toThrow('has passed');
  await call('sched_add', entry);
  await run('HLDJOBSCDE E');
  await pass(2);
  expect((await call('sched_wait', { name: 'E' })).run).toBeNull();
  await call('sched_change', { name: 'E', held: false });
  await run('CHGJOBSCDE E SCDTIME(2300)');
  await pass(1);
  const { id } = await call('sched_submit_now', { name: 'E' });
  expect((await call('sched_wait', { name: 'E', after: 1 })).run).toMatchObject({ id, status: 'completed' });
  await call('sched_add', entry);
  expect(ids(await run('RMVJOBSCDE E'))).toContain('CPF1631');
  await call('sched_remove', { name: 'E', number: 1 });
  await run('RMVJOBSCDE E* *ALL');
  await pass(2);
  expect(await stamps('E')).toEqual(['203101032300', '203101041200']);
});

test('an entry whose job cannot be submitted says why', async () => {
  const { call, run, pass } = await scheduled();
  await run('CRTJOBQ LIB/Q');
  await call('sched_add', { name: 'E', cmd: 'CALL STAMP', frequency: '*ONCE', time: '22:00', jobq: 'Q' });
  await run('DLTJOBQ Q');
  await pass(1);
  expect((await call('sched_list')).entries).toMatchObject([
    { next: null, last: { error: expect.stringContaining('CPF3307') } },
  ]);
});

test('on the real clock an entry runs by itself', async () => {
  const { call } = await estateWith(SOURCES);
  const [date, time] = new Date(Date.now() + 1500).toISOString().split(/[T.]/);
  await call('sched_add', { name: 'E', cmd: 'CALL STAMP', frequency: '*ONCE', date, time });
  expect((await call('sched_wait', { name: 'E' })).run.status).toBe('completed');
  expect((await call('sched_list')).entries).toEqual([]);
});

test('entries survive a restart, and one that was missed follows its recovery action once', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'schedule-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const options = { path: join(folder, 'estate.db'), clock: manualClock() };
  const before = await estateWith(SOURCES, options);
  for (const recovery of ['*SBMRLS', '*SBMHLD', '*NOSBM']) {
    const timing = { frequency: '*WEEKLY', days: ['*ALL'], time: '22:00' };
    await before.call('sched_add', { name: recovery.slice(1), cmd: 'CALL STAMP', ...timing, recovery });
  }
  before.estate.close();
  options.clock.time += 3 * DAY_MS;
  const { estate, call } = await estateWith({}, options);
  drain(estate);
  expect(estate.jobs.list().slice(1)).toMatchObject([
    { name: 'SBMRLS', endCode: 0 },
    { name: 'SBMHLD', endCode: null },
  ]);
  expect((await call('sched_list')).entries.map(({ next }) => next)).toEqual(Array(3).fill('2031-02-06T22:00:00.000'));
});
