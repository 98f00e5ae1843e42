import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { estateWith, ids, texts } from './support.ts';

const POINTED = `DCL &P *PTR\nDCL &TEXT *CHAR 5 STG(*BASED) BASPTR(&P)\nCALL QUSPTRUS ('KEPT      LIB' &P)
CHGVAR %OFS(&P) 70000`;

test('a user space written through a pointer, and a data queue, are there after a crash', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'estate.db');
  const first = await estateWith(
    {
      'WRITE.CLLE': `PGM\n${POINTED}\nCHGVAR &TEXT EARLY\nSNDUSRMSG 'Go on?'\nCHGVAR &TEXT LATER
CALL QSNDDTAQ (Q LIB X'00005F' ENTRY)\nSNDUSRMSG 'Still?'\nENDPGM`,
      'READ.CLLE': `PGM\nDCL &LEN *DEC (5 0)\n${POINTED}\nSNDPGMMSG &TEXT
CALL QRCVDTAQ (Q LIB &LEN &TEXT X'00000F')\nSNDPGMMSG &TEXT\nENDPGM`,
    },
    { path },
  );
  await first.run("CALL QUSCRTUS ('KEPT      LIB' ' ' X'00020000' ' ' '*ALL' ' ')");
  await first.run('CRTDTAQ LIB/Q 5');
  const waiting = await first.run('CALL WRITE', { inquiries: 'wait' });
  first.estate.store.checkpoint();
  await first.call('reply_to_job', { job: waiting.job, reply: 'Y' });
  first.estate.store.checkpoint();
  first.estate.driver.stop();
  first.estate.store.db.close();

  const second = await estateWith({}, { path });
  expect(texts(await second.run('CALL LIB/READ'))).toEqual(['LATER', 'ENTRY']);
});

const FILES = {
  'ITEMS.PF': '     A          R ITEM\n     A            CODE           5A',
  'BYCODE.LF': '     A          R ITEM                      PFILE(ITEMS)\n     A          K CODE',
  'READER.CLLE': 'PGM\nDCLF BYCODE\nRCVF\nMONMSG CPF0864\nENDPGM',
  'HOLD.CLLE': "PGM &STATE\nDCL &STATE *CHAR 7\nALCOBJ ((ITEMS *FILE &STATE))\nSNDUSRMSG 'Free it?'\nENDPGM",
};

test.each([
  ['*EXCL', 'CALL READER', 'CPF4128'],
  ['*EXCLRD', 'CALL READER', undefined],
  ['*EXCLRD', 'ALCOBJ ((BYCODE *FILE *SHRUPD)) WAIT(0)', 'CPF1002'],
  ['*SHRNUP', 'ALCOBJ ((ITEMS *FILE *SHRNUP)) WAIT(0)', undefined],
  ['*SHRNUP', 'ALCOBJ ((ITEMS *FILE *SHRUPD)) WAIT(0)', 'CPF1002'],
  ['*SHRRD', 'CLRPFM ITEMS', 'CPF3130'],
  ['*SHRRD', 'DLTF ITEMS', 'CPF3202'],
])('while another job holds %s, %s gets %s', async (state, command, id) => {
  const { run } = await estateWith(FILES);
  await run(`CALL HOLD '${state}'`, { inquiries: 'wait' });
  const record = await run(command);
  expect(record.status).toBe(id ? 'failed' : 'completed');
  if (id) expect(ids(record)).toContain(id);
});

test('the end of a job frees its locks', async () => {
  const { run } = await estateWith(FILES);
  await run("CALL HOLD '*EXCL'");
  expect((await run('ALCOBJ ((ITEMS *FILE *EXCL)) WAIT(0)')).status).toBe('completed');
});
