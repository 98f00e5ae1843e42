// The whole way of a call: real clients upload the demo bank, run its night batch and read back what it did.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DEMO_FOLDER } from '../../bin/paths.ts';
import { afterNights, type Row, seedBank } from '../demo/bank.ts';
import { connect, MCP_DOORS } from '../support/mcp-clients.ts';
import { scratchFolder, startServer, type TestServer } from '../support/server.ts';

const MONTH_END = '2025-06-30';
const expected = afterNights(MONTH_END);

/** Code page 37 as runs of consecutive codes, each with its first. */
const EBCDIC_RUNS = {
  abcdefghi: 0x81,
  jklmnopqr: 0x91,
  stuvwxyz: 0xa2,
  ABCDEFGHI: 0xc1,
  JKLMNOPQR: 0xd1,
  STUVWXYZ: 0xe2,
  '0123456789': 0xf0,
  ' ': 0x40,
  '-': 0x60,
  "'": 0x7d,
};

function ebcdic(text: string, length = text.length) {
  const codes = [...text.padEnd(length)].map((character) => {
    const [run, first] = Object.entries(EBCDIC_RUNS).find(([characters]) => characters.includes(character));
    return first + run.indexOf(character);
  });
  return Buffer.from(codes).toString('hex').toUpperCase();
}

const packed = (text: string, digits: number) =>
  text.replace(/\D/g, '').padStart(digits, '0') + (text.startsWith('-') ? 'D' : 'F');

/** The record that ACCTMST.PF describes. */
function accountBytes(row: Row) {
  return [
    ebcdic(row.ACCTNO, 10) + ebcdic(row.ACNAME, 30) + ebcdic(row.ACPROD + row.ACSTAT),
    packed(row.ACBAL, 13) + packed(row.ACRATE, 5) + packed(row.ACACCR, 13) + packed(row.ACYTDI, 13),
    ebcdic(row.ACOPEN + row.ACLACR + row.ACLCRD + row.ACLCHG),
  ].join('');
}

const files = readdirSync(DEMO_FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((path) => statSync(join(DEMO_FOLDER, path)).isFile())
  .map((path) => ({ path, text: readFileSync(join(DEMO_FOLDER, path), 'utf8') }));

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

test.each(MCP_DOORS)('a $era client over $transport builds the bank and runs its night', async (door) => {
  const mcp = await connect(server, door);
  onTestFinished(() => mcp.close());
  async function pages(tool: string, input: object) {
    const all = [await mcp.call(tool, input)];
    while (all.at(-1).next !== null) all.push(await mcp.call(tool, { ...input, from: all.at(-1).next }));
    // A default page must fit in a model's context.
    for (const page of all) expect(JSON.stringify(page).length).toBeLessThan(50_000);
    return all;
  }

  const lib = `${door.transport}${door.era}`.toUpperCase();
  const { members } = await mcp.call('upload_source', { lib, files });
  expect(members.filter(({ status }) => status !== 'ok' && status !== 'skipped')).toEqual([]);

  const run = await mcp.call('run_batch', { cmd: 'CALL DBNIGHT', libl: [lib], clock: MONTH_END });
  expect(run).toMatchObject({ format: 'stillframe-run/1', status: 'completed', unsupported: [] });

  const joblog = (await pages('job_log', { job: run.job })).flatMap((page) => page.joblog);
  expect(joblog).toEqual(run.joblog);
  expect(joblog).toContainEqual(expect.objectContaining({ type: 'COMP', text: 'DBNIGHT completed.' }));
  expect(joblog.at(-1).id).toBe('CPF1164');

  const report = (await pages('spool_read', { job: run.job, name: 'GLREPORT' })).map(({ text }) => text).join('');
  expect(report).toBe(run.spool[0].text);
  const alreadyPosted = seedBank().TXNJRNL.filter(({ TXPOST }) => TXPOST === 'Y');
  expect(report.match(/ACS\d{7}/g)).toHaveLength(expected.TXNJRNL.length - alreadyPosted.length);
  for (const { GLACCT, GLAMT } of expected.GLBAL) {
    expect(report.replaceAll(',', '')).toMatch(new RegExp(`${GLACCT} .* ${GLAMT.replace(/^-(.*)/, '$1-')}\n`));
  }

  const accounts = await pages('decode_records', { lib, file: 'ACCTMST' });
  expect(accounts.flatMap(({ rowsText }) => rowsText)).toEqual(expected.ACCTMST);
  expect(accounts.flatMap(({ hex }) => hex.store)).toEqual(expected.ACCTMST.map(accountBytes));
});

test('the first start loads the demo, and later ones keep what was done to it, even after a kill', async () => {
  const data = scratchFolder();
  const first = await startServer({ data });
  onTestFinished(() => first.stop());
  await first.call('run_batch', { cmd: 'CALL DBNIGHT', libl: ['DEPOSIT'], clock: MONTH_END });
  await first.stop('SIGKILL');
  const second = await startServer({ data });
  onTestFinished(() => second.stop());
  const { rowsText } = await second.call('decode_records', { lib: 'DEPOSIT', file: 'ACCTMST', limit: 1000 });
  expect(rowsText).toEqual(expected.ACCTMST);
});
