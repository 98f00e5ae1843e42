import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { PART_ROWS, PARTS } from './support.ts';

test('rows go in and come back through the tools', async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const file = { lib: 'SHOP', file: 'PARTS' };
  const text = PARTS.map((line) => `     A          ${line}`).join('\n');
  await server.call('upload_source', { lib: 'SHOP', files: [{ path: 'PARTS.PF', text }] });
  expect(await server.call('load_file', { ...file, rows: PART_ROWS })).toEqual({ loaded: 3 });
  await expect(server.call('load_file', { ...file, rows: [{ PRICE: 'x' }] })).rejects.toThrow(/Row 1: field PRICE/);

  const page = await server.request('GET', '/api/files/SHOP/PARTS/records?order=key&limit=2');
  expect(page.body).toMatchObject({ rrn: [2, 3], total: 3, next: 3 });
  const encoded = await server.call('encode_records', { ...file, rows: page.body.rows });
  expect(encoded.hex).toEqual(page.body.hex);

  const { outputs } = await server.call('run_batch', { cmd: 'CLRPFM SHOP/PARTS', outputs: ['SHOP/PARTS'] });
  expect(outputs).toMatchObject([{ before: { rowsText: PART_ROWS }, changesTotal: 3, rows: [] }]);
});
