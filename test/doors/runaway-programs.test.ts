import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MAX_CALL_DEPTH } from '../../engine/system/call-stack.ts';
import { ENDLESS_LOOPS } from '../support/endless-loops.ts';
import { finished, launch, scratchFolder, startServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
  const { members } = await server.call('upload_source', { lib: 'LOOPS', files: Object.values(ENDLESS_LOOPS) });
  expect(members.filter(({ status }) => status !== 'ok')).toEqual([]);
});
afterAll(() => server.stop());

test.each(Object.keys(ENDLESS_LOOPS))('while %s loops other jobs run, and ENDJOB ends it', async (program) => {
  const { job } = await server.call('submit_job', { cmd: `CALL ${program}`, libl: ['LOOPS'] });
  expect((await server.call('run_command', { cmd: 'CHKOBJ OBJ(LOOPS) OBJTYPE(*LIB)' })).status).toBe('completed');
  expect((await server.call('job_log', { job })).status).toBe('running');

  const ending = await server.call('run_command', { cmd: `ENDJOB JOB(${job}) OPTION(*IMMED)` });
  expect(ending.status).toBe('completed');
  const { status, joblog } = await server.call('wait_job', { job });
  expect(status).toBe('failed');
  expect(joblog.map(({ id }) => id)).toEqual(expect.arrayContaining(['CPC1125', 'CPF1164']));
  expect(server.log()).toBe('');
});

test.each([
  ['CLDEEP.CLLE', 'PGM\nCALL PGM(CLDEEP)\nENDPGM\n'],
  ['RPGDEEP.RPGLE', '**FREE\nctl-opt dftactgrp(*no);\ndive();\n*inlr = *on;\ndcl-proc dive;\n  dive();\nend-proc;\n'],
])('endless recursion in %s fails its job and nothing else', async (path, text) => {
  await server.call('upload_source', { lib: 'LOOPS', files: [{ path, text }] });
  const { job, status } = await server.call('run_batch', { cmd: `CALL ${path.split('.')[0]}`, libl: ['LOOPS'] });
  expect(status).toBe('failed');
  expect((await server.call('job_log', { job })).joblog.map(({ id }) => id)).toContain('MCH4429');
  expect(server.log()).toBe('');
});

test('calls nest to just under the stated depth, in a server and under `stillframe run`', async () => {
  const text = `PGM PARM(&DEPTH)
    DCL VAR(&DEPTH) TYPE(*DEC) LEN(15 5)
    CHGVAR VAR(&DEPTH) VALUE(&DEPTH - 1)
    CALLSUBR SUBR(DEEPER)
    SUBR SUBR(DEEPER)
    IF COND(&DEPTH > 0) THEN(CALL PGM(NEST) PARM(&DEPTH))
    ENDSUBR
    ENDPGM`;
  const cmd = `CALL NEST PARM(${MAX_CALL_DEPTH - 5})`;
  await server.call('upload_source', { lib: 'LOOPS', files: [{ path: 'NEST.CLLE', text }] });
  expect((await server.call('run_batch', { cmd, libl: ['LOOPS'] })).status).toBe('completed');

  const folder = scratchFolder();
  writeFileSync(join(folder, 'NEST.CLLE'), text);
  const { status, stdout } = await finished(launch(['run', folder, '--cmd', cmd, '--json'], {}));
  expect([status, JSON.parse(stdout)[0].status]).toEqual([0, 'completed']);
});
