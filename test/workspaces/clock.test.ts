import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ENDLESS_LOOPS } from '../support/endless-loops.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { workspaceOn } from './support.ts';

const FIXED = '2031-02-03T04:05:06';
const rpg = (body: string) => `**FREE\n${body}\n*inlr = *on;\n`;

const SOURCES = {
  'NOW.RPGLE': rpg('dsply %char(%timestamp());\ndsply %char(%timestamp());'),
  'SPIN.RPGLE': rpg(`dcl-s until timestamp;
dcl-s reads int(10);
until = %timestamp() + %seconds(2);
dou %timestamp() >= until;
  reads += 1;
enddo;
dsply %char(reads);`),
  'DICE.RPGLE': rpg(`ctl-opt dftactgrp(*no);
dcl-pr CEERAN0 extproc('CEERAN0');
  seed int(10);
  result float(8);
  feedback char(12) options(*omit);
end-pr;
dcl-s seed int(10);
dcl-s result float(8);
CEERAN0(seed : result : *omit);
dsply %char(seed);`),
  'SLEEPER.CLLE': `PGM &SECONDS
DCL &SECONDS *DEC (15 5)
DCL &DELAY *DEC (6 0)
DCL &NOW *CHAR 20
CHGVAR &DELAY &SECONDS
DLYJOB &DELAY
RTVSYSVAL QDATETIME &NOW
SNDPGMMSG &NOW
ENDPGM`,
};

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function pinned(clock: object | undefined, sources: Record<string, string> = SOURCES) {
  const workspace = await workspaceOn(server, { seed: 'fresh', clock });
  onTestFinished(() => server.call('destroy_workspace', { id: workspace.id }));
  await workspace.build(sources);
  return workspace;
}

const wokenAt = ({ joblog }) => joblog.find(({ id, type }) => !id && type === 'INFO')?.text;

test('programs, system values and stamps follow a pinned second, which a delay does not move', async () => {
  const { run } = await pinned({ fixed: FIXED });
  const slept = await run('CALL SLEEPER 999999');
  expect([slept.status, wokenAt(slept)]).toEqual(['completed', '20310203040506000000']);
  expect(new Set(slept.joblog.map(({ time }) => time))).toEqual(new Set([`${FIXED}.000`]));
  expect((await run('CALL NOW')).display).toEqual(Array(2).fill('2031-02-03-04.05.06.000000'));
  expect((await run('CALL NOW', { clock: '1999-12-31T23:59:59' })).display[0]).toBe('1999-12-31-23.59.59.000000');
});

test('random numbers follow the clock', async () => {
  const draws = [];
  for (const fixed of [FIXED, FIXED, '2031-02-03T04:05:07']) {
    draws.push(...(await (await pinned({ fixed })).run('CALL DICE')).display);
  }
  expect(draws.map((draw) => draw === draws[0])).toEqual([true, true, false]);
});

test('a date alone pins the date', async () => {
  const { run, call } = await pinned({ fixed: '2031-02-03' });
  expect(wokenAt(await run('CALL SLEEPER 999999'))).toMatch(/^20310203/);
  await call('advance_clock', { seconds: 86_400 });
  expect((await run('CALL NOW')).display[0]).toMatch(/^2031-02-04/);
});

test('a tick passes at each read, so a program that spins on the clock ends', async () => {
  const { run } = await pinned({ fixed: FIXED, tick: 250 });
  expect((await run('CALL NOW')).display).toEqual(['2031-02-03-04.05.06.000000', '2031-02-03-04.05.06.250000']);
  expect((await run('CALL SPIN')).display).toEqual(['8']);
});

test('advance_clock wakes each job at the time that it is due, and no sooner', async () => {
  const { call } = await pinned({ fixed: FIXED });
  const jobs = [];
  for (const seconds of [7200, 60, 3600]) jobs.push(await call('submit_job', { cmd: `CALL SLEEPER ${seconds}` }));
  const woken = () => Promise.all(jobs.map(async ({ job }) => wokenAt(await call('job_log', { job }))));
  expect(await woken()).toEqual([undefined, undefined, undefined]);
  expect(await call('advance_clock', { seconds: 3600 })).toEqual({ now: '2031-02-03T05:05:06.000', idle: true });
  expect(await woken()).toEqual([undefined, '20310203040606000000', '20310203050506000000']);
  expect((await call('advance_clock', { to: '2031-03-01' })).now).toBe('2031-03-01T05:05:06.000');
  expect((await woken())[0]).toBe('20310203060506000000');
  await expect(call('advance_clock', { to: FIXED })).rejects.toThrow('only forward');
  await expect(call('advance_clock', { seconds: 1e300 })).rejects.toThrow('only forward');
  await expect(call('advance_clock')).rejects.toThrow('exactly one');
  await expect(server.call('advance_clock', { seconds: 1 })).rejects.toThrow('workspace_required');
});

test('advance_clock also moves a clock that is not pinned', async () => {
  const { call } = await pinned(undefined);
  const { job } = await call('submit_job', { cmd: 'DLYJOB 80000' });
  await call('advance_clock', { seconds: 86_400 });
  expect((await call('job_log', { job })).status).toBe('completed');
});

test('an endless loop gets a counted number of turns, and can be ended', async () => {
  const { run, call } = await pinned({ fixed: FIXED }, { 'RPGLOOP.RPGLE': ENDLESS_LOOPS.RPGLOOP.text });
  const looping = await run('CALL RPGLOOP', { waitSeconds: 0.1 });
  expect([looping.status, looping.reproducible]).toEqual(['running', undefined]);
  await run(`ENDJOB ${looping.job} OPTION(*IMMED)`);
  expect((await call('job_log', { job: looping.job })).status).toBe('failed');
});

const ROUNDS = 40;

// Each job works while it holds the counter's lock, and one holds it past the others' patience.
const CONTENTION = {
  'COUNTER.PF': '     A          R COUNTERR\n     A            TOTAL          9P 0',
  'COUNTER.rows.json': '[{"TOTAL": 0}]',
  'TRAIL.PF': '     A          R TRAILR\n     A            WHO            1A\n     A            STAMP           Z',
  'NAP.CLLE': 'PGM\nDLYJOB 90\nENDPGM',
  'WORKER.RPGLE': rpg(`dcl-f COUNTER usage(*update);
dcl-f TRAIL usage(*output);
dcl-pr NAP extpgm end-pr;
dcl-pi *n;
  name char(1);
end-pi;
dcl-s round int(10);
dcl-s n int(10);
dow round < ${ROUNDS};
  chain(e) 1 COUNTER;
  if %error;
    dsply 'timed out';
    iter;
  endif;
  round += 1;
  for n = 1 to 30000 + 7001 * %rem(round : 9);
  endfor;
  if name = 'B' and round = 20;
    NAP();
  endif;
  TOTAL += 1;
  update COUNTERR;
  WHO = name;
  STAMP = %timestamp();
  write TRAILR;
  for n = 1 to 50000;
  endfor;
enddo;`),
  'MAIN.CLLE': `PGM\n${[...'ABC'].map((name) => `SBMJOB CMD(CALL WORKER '${name}') JOB(${name}) JOBQ(QSYSNOMAX)\n`).join('')}ENDPGM`,
};

async function contend() {
  const workspace = await workspaceOn(server, { clock: { fixed: FIXED, tick: 1 }, jobNumber: 100 });
  await workspace.build(CONTENTION);
  const runs = [await workspace.run('CALL MAIN')];
  for (const job of ['102', '103', '104']) runs.push(await workspace.call('wait_job', { job }));
  const state = await workspace.call('export_state');
  const { sha256 } = await workspace.call('export_bundle');
  await server.call('destroy_workspace', { id: workspace.id });
  return JSON.stringify({ runs: runs.map(({ timing: _, ...run }) => run), state, sha256 });
}

test('three jobs that contend for a lock leave the same bytes in twenty workspaces, on a loaded machine', async () => {
  const first = await contend();
  const { runs, state } = JSON.parse(first);
  const rows = (name: string) => state.files.find(({ file }) => file === `LIB/${name}`).rowsText;
  expect(runs.map(({ status }) => status)).toEqual(Array(4).fill('completed'));
  expect(rows('COUNTER')).toEqual([{ TOTAL: `${3 * ROUNDS}` }]);
  expect(runs.flatMap(({ display }) => display)).toContain('timed out');
  const turns = rows('TRAIL').map(({ WHO }) => WHO);
  expect(turns.join('').match(/(.)\1*/g).length).toBeGreaterThan(10);

  const load = [1, 2].map(() => new Worker('for (;;);', { eval: true }));
  onTestFinished(() => Promise.all(load.map((thread) => thread.terminate())));
  const others = [];
  for (const atOnce of [1, 2, 4, 6, 6]) others.push(...(await Promise.all(Array.from({ length: atOnce }, contend))));
  expect(others).toEqual(Array(19).fill(first));
});
