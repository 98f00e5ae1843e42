import { expect, test } from 'vitest';
import { estateWith, ids, texts } from './support.ts';

const SOURCES = {
  'T.PF': '     A          R TR\n     A            F              1',
  'L.LF': '     A          R TR                        PFILE(T)\n     A          K F',
  'HELLO.CLP': "PGM\nSNDPGMMSG 'hello'\nENDPGM",
};

async function library() {
  const { estate, call, run } = await estateWith(SOURCES);
  await call('load_file', { lib: 'LIB', file: 'T', rows: [{ F: 'x' }] });
  async function must(...commands) {
    for (const cmd of commands) expect((await run(cmd, { context: 'one' })).status, cmd).toBe('completed');
  }
  const rows = async (lib, file, member) => (await call('decode_records', { lib, file, member })).rows;
  return { estate, call, run, must, rows };
}

test('a file keeps its records and its logical file when it is renamed and moved', async () => {
  const { must, rows, run } = await library();
  await must('RNMOBJ T *FILE OLD', 'MOVOBJ OLD *FILE QGPL', 'RNMM OLD T FIRST', 'RNMOBJ L *FILE L2');
  expect(await rows('QGPL', 'OLD', 'FIRST')).toEqual([{ F: 'x' }]);
  // This opens the logical file, which finds its physical file by name.
  await must('CPYF L2 LIB/T CRTFILE(*YES) MBROPT(*ADD)');
  expect(await rows('LIB', 'T')).toEqual([{ F: 'x' }]);
  expect(ids(await run('DLTF OLD'))).toContain('CPF3219');
  await must('RNMOBJ OLD *FILE OLDER', 'CPYF L2 LIB/T MBROPT(*ADD)', 'DLTF L2', 'DLTF OLDER');
});

test('a file that is moved out of QTEMP outlives its job', async () => {
  const { must, rows, run } = await library();
  await must('CRTDUPOBJ T LIB *FILE QTEMP WORK DATA(*YES)', 'MOVOBJ QTEMP/WORK *FILE LIB');
  await run('ENDJOB * *IMMED', { context: 'one' });
  expect(await rows('LIB', 'WORK')).toEqual([{ F: 'x' }]);
});

test('a program runs under its new name only, and CHGOBJD changes its text', async () => {
  const { estate, must, run } = await library();
  await must('CALL HELLO', 'RNMOBJ HELLO *PGM HI', "CHGOBJD LIB/H* *PGM 'Greets'");
  const record = await run('CALL HI');
  expect([texts(record), record.joblog.find(({ text }) => text === 'hello').from]).toEqual([['hello'], 'HI']);
  expect(ids(await run('CALL HELLO'))).toContain('CPD0170');
  expect(estate.objects.find('HI', '*PGM', 'LIB').text).toBe('Greets');
});

test.each([
  ['RNMOBJ T *FILE L', ['CPF3201']],
  ['RNMOBJ NONE *PGM X', ['CPF2105']],
  ['MOVOBJ HELLO *PGM LIB', ['CPF2112']],
  ['MOVOBJ HELLO *PGM NONE', ['CPF2110']],
  ['MOVOBJ T *FILE QTEMP', ['SFX1001']],
  ['RNMM T T T', ['CPF5812', 'CPF3178']],
  ['CHGOBJD LIB/X* *PGM X', ['CPF2123']],
])('%s fails with %s', async (cmd, expected) => {
  expect(ids(await (await library()).run(cmd)).slice(1, -2)).toEqual(expected);
});
