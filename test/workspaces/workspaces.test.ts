import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { afterNights, seedBank } from '../demo/bank.ts';
import { BULK_RECORD_BYTES, complete, loadBulk, UNCOMMITTED_DELETE } from '../support/bulk-records.ts';
import { extendedPackage } from '../support/extended-package.ts';
import { isAlive, scratchFolder, startServer, type TestServer } from '../support/server.ts';
import { filesUnder, NIGHT, start, workspaceOn } from './support.ts';

const accounts = async ({ call }) =>
  (await call('decode_records', { lib: 'DEPOSIT', file: 'ACCTMST', limit: 1000 })).rowsText;
const libraries = async ({ call }) => (await call('list_libraries')).libraries.map(({ name }) => name);

/** Of every row of every table, read past the engine. */
function digestOfLive({ data }: TestServer) {
  const db = new Sqlite(join(data, 'estate.db'), { readonly: true });
  const digest = createHash('sha256');
  for (const name of db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all()) {
    digest.update(JSON.stringify([name, db.prepare(`SELECT * FROM "${name}"`).raw().all()]));
  }
  db.close();
  return digest.digest('hex');
}

describe('on one server', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  test('the night batch in a clone leaves the live estate as it was, and a reset undoes it', async () => {
    const before = digestOfLive(server);
    const clone = await workspaceOn(server, { seed: 'clone' });
    const seeded = await accounts(clone);
    expect(seeded).toHaveLength(seedBank().ACCTMST.length);
    expect((await clone.call('run_batch', NIGHT)).status).toBe('completed');
    expect(await accounts(clone)).toEqual(afterNights(NIGHT.clock).ACCTMST);
    expect(digestOfLive(server)).toBe(before);

    await server.call('run_command', { cmd: 'CRTLIB LATER' });
    expect(digestOfLive(server)).not.toBe(before);
    await server.call('reset_workspace', { id: clone.id });
    expect(await accounts(clone)).toEqual(seeded);
    expect(await libraries(clone)).not.toContain('LATER');
    expect(await libraries(await workspaceOn(server))).toContain('LATER');
  });

  test('a fresh one is empty, and a fork goes its own way and outlives its parent', async () => {
    const parent = await workspaceOn(server, { seed: 'fresh', clock: { fixed: '2031-02-03T04:05:06' } });
    expect(await libraries(parent)).not.toContain('DEPOSIT');
    await parent.run('CRTLIB SHARED');
    await parent.call('advance_clock', { seconds: 60 });
    const fork = await workspaceOn(server, { seed: 'fork', parent: parent.id });
    await fork.run('CRTLIB OWN');
    expect(await libraries(parent)).not.toContain('OWN');
    await server.call('destroy_workspace', { id: parent.id });
    await expect(parent.run('CRTLIB X')).rejects.toThrow('workspace_not_found');
    await server.call('reset_workspace', { id: fork.id });
    expect((await libraries(fork)).filter((name) => !name.startsWith('Q'))).toEqual(['SHARED']);
    expect((await fork.call('advance_clock', { seconds: 0 })).now).toBe('2031-02-03T04:06:06.000');
  });

  test('a clone ends the jobs that were active, and says so', async () => {
    const { job } = await server.call('submit_job', { cmd: 'DLYJOB 1000' });
    const clone = await workspaceOn(server);
    expect(clone.endedJobs).toEqual([job]);
    expect((await clone.call('job_log', { job })).status).toBe('failed');
    expect((await server.call('job_log', { job })).status).toBe('running');
  });

  test('a copy rolls back an open commit cycle, which stays open where it was', async () => {
    const parent = await workspaceOn(server, { seed: 'fresh' });
    await loadBulk(parent.call, 2000);
    for (const cmd of UNCOMMITTED_DELETE) await complete(parent.call, cmd, { context: 'open' });
    const fork = await workspaceOn(server, { seed: 'fork', parent: parent.id });
    const first = async ({ call }) => (await call('decode_records', { lib: 'BIG', file: 'BULK', order: 'key' })).rrn[0];
    expect([await first(parent), await first(fork)]).toEqual([2, 1]);
  });

  test('jobNumber lines up job numbers, even where the seed has used them', async () => {
    const clone = await workspaceOn(server, { jobNumber: 1 });
    expect([(await clone.run('DLYJOB 0')).id, (await clone.run('DLYJOB 0')).id]).toEqual(['000001-1', '000002-1']);
    await server.call('reset_workspace', { id: clone.id, jobNumber: 500 });
    expect((await clone.run('DLYJOB 0')).id).toBe('000500-1');
  });

  test('only its creator can see or use it', async () => {
    const [mine, theirs] = await Promise.all(['a', 'b'].map((label) => server.call('mint_key', { label })));
    const as = async ({ key }, tool: string, input = {}) =>
      (await server.request('POST', `/api/call/${tool}`, input, key)).body;
    const { id } = await as(mine, 'create_workspace');
    await as(mine, 'run_command', { workspace: id, cmd: 'DLYJOB 0' });
    expect((await as(mine, 'list_workspaces')).workspaces).toMatchObject([{ id }]);
    expect((await as(theirs, 'list_workspaces')).workspaces).toEqual([]);
    for (const [tool, input] of Object.entries({
      get_workspace: { id },
      reset_workspace: { id },
      destroy_workspace: { id },
      list_libraries: { workspace: id },
      create_workspace: { seed: 'fork', parent: id },
    })) {
      expect((await as(theirs, tool, input)).error.code).toBe('workspace_not_found');
    }
    const [artifact] = (await as(mine, 'list_artifacts', { workspace: id })).artifacts;
    expect((await as(theirs, 'list_artifacts', { workspace: id })).artifacts).toEqual([]);
    expect((await as(theirs, 'get_artifact', { id: artifact.id })).error.code).toBe('artifact_not_found');
  });

  test('a reset answers the call that it cuts off', async () => {
    const clone = await workspaceOn(server, { jobNumber: 900 });
    const cut = expect(clone.run('DLYJOB 1000')).rejects.toThrow('the workspace was reset');
    await expect.poll(() => clone.call('job_log', { job: '900' })).toMatchObject({ status: 'running' });
    await server.call('reset_workspace', { id: clone.id });
    await cut;
    expect((await clone.run('DLYJOB 0')).status).toBe('completed');
  });

  test.each([
    [{ seed: 'fork' }, 'needs `parent`'],
    [{ seed: 'fresh', parent: 'ws-1' }, 'needs `parent`'],
    [{ clock: { fixed: '2031-02-30' } }, 'bad_clock'],
    [{ memoryMegabytes: 999_999 }, 'allows a workspace'],
  ])('refuses %j', async (settings, words) => {
    await expect(server.call('create_workspace', settings)).rejects.toThrow(words);
  });
});

test('clones and forks share a large file until they write to it, and every one sees its own records', async () => {
  const server = await start();
  const records = 40_000;
  await loadBulk(server.call, records);
  await complete(server.call, 'CALL DROP 1500');
  /** How many copies of the records the workspaces' folder has room for. */
  const copies = () => {
    const files = filesUnder(join(server.data, 'workspaces')).map((path) => statSync(path, { throwIfNoEntry: false }));
    const distinct = new Map(files.map((file) => [file?.ino, file?.size ?? 0]));
    return [...distinct.values()].filter((size) => size > records * BULK_RECORD_BYTES).length;
  };
  const touched = async ({ call }) => {
    const { rowsText, total } = await call('decode_records', { lib: 'BIG', file: 'BULK', order: 'key', limit: 5 });
    expect(total).toBe(records - 1);
    return rowsText.filter(({ NOTE }) => NOTE === 'Touched').map(({ ID }) => ID);
  };
  const digest = async ({ call }) => (await call('export_state', { libs: ['BIG'], maxRecords: 0 })).digest;

  const first = await workspaceOn(server);
  await server.call('run_command', { cmd: 'CRTLIB UNRELATED' });
  const second = await workspaceOn(server);
  const forkOfUnwritten = await workspaceOn(server, { seed: 'fork', parent: first.id });
  expect(copies()).toBe(1);

  await complete(first.call, 'CALL TOUCH 1');
  const forkOfWritten = await workspaceOn(server, { seed: 'fork', parent: first.id });
  await complete(server.call, 'CALL TOUCH 2');
  const third = await workspaceOn(server);
  await server.call('destroy_workspace', { id: first.id });
  const all = [second, forkOfUnwritten, forkOfWritten, third, server];
  expect(await Promise.all(all.map(touched))).toEqual([[], [], ['1'], ['2'], ['2']]);

  // The same changes to a copy made at first write, keys included, and to the original.
  for (const { call } of [third, server])
    for (const cmd of ['CALL DROP 7', `CALL TOUCH ${records}`]) await complete(call, cmd);
  expect(await digest(third)).toBe(await digest(server));
  const keyed = { lib: 'BIG', file: 'BULK', order: 'key', from: 1020, limit: 2100 };
  expect(await third.call('decode_records', keyed)).toEqual(await server.call('decode_records', keyed));

  await complete(second.call, 'CLRPFM BULK');
  await complete(forkOfUnwritten.call, 'DLTF BULK');
  expect((await second.call('decode_records', keyed)).total).toBe(0);
  await server.call('reset_workspace', { id: second.id });
  expect(await touched(second)).toEqual([]);
  for (const { id } of all.slice(0, -1)) await server.call('destroy_workspace', { id });
  await expect.poll(copies).toBe(1);
});

test('their number is limited, and one that expires makes room', async () => {
  const server = await start({ env: { SF_MAX_WORKSPACES: '2' } });
  const tries = await Promise.allSettled([1, 2, 3].map(() => server.call('create_workspace', { seed: 'fresh' })));
  const made = tries.flatMap(({ value }) => value ?? []);
  expect(tries.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringContaining('too_many_workspaces'),
  ]);
  await server.call('destroy_workspace', { id: made[0].id });
  const { id } = await server.call('create_workspace', { ttlSeconds: 1 });
  await expect.poll(async () => (await server.request('GET', `/api/workspaces/${id}`)).status).toBe(404);
  expect((await server.call('create_workspace')).status).toBe('ready');
});

describe('a child', () => {
  let root: string;
  beforeAll(async () => {
    root = await extendedPackage('test/doors/fixtures/probe-routes.ts');
  });

  test('has a process and a temporary folder of its own, and no secrets', async () => {
    const server = await start({ root, env: { SF_ADMIN_PASSWORD: 'secret', CLOUD_KEY: 'secret' } });
    const places = [server, await workspaceOn(server), await workspaceOn(server)];
    const seen = await Promise.all(places.map(({ call }) => call('inspect')));
    expect(new Set(seen.map(({ pid }) => pid)).size).toBe(3);
    expect(new Set(seen.map(({ env }) => env.TMPDIR)).size).toBe(3);
    expect(JSON.stringify(seen)).not.toContain('secret');
  });

  test.each([
    ['dies', {}, ({ pid }) => process.kill(pid, 'SIGKILL'), 'SIGKILL'],
    ['hangs', { SF_WORKSPACE_HANG_SECONDS: '3' }, ({ call }) => call('spin', { marker: 'spinning' }), 'did not answer'],
    ['outgrows its cap', {}, ({ call }) => call('hoard'), 'memory cap of 200 MB'],
  ])('that %s is reported, disturbs nothing, and can be reset', async (_what, env, harm, words) => {
    const server = await start({ root, env });
    const [victim, bystander] = [await workspaceOn(server, { memoryMegabytes: 200 }), await workspaceOn(server)];
    await Promise.allSettled([harm(victim)]);
    await expect
      .poll(() => server.call('get_workspace', { id: victim.id }))
      .toMatchObject({ status: 'failed', failure: expect.stringContaining(words) });
    expect(isAlive(victim.pid)).toBe(false);
    await expect(victim.run('DLYJOB 0')).rejects.toThrow('workspace_failed');
    await server.call('reset_workspace', { id: victim.id });
    for (const place of [victim, bystander, server]) expect(await libraries(place)).toContain('DEPOSIT');
  });

  test('does not outlive a killed server, even when stuck, and the next start clears its files', async () => {
    const data = scratchFolder();
    const server = await start({ root, data });
    const [stuck, idle] = [await workspaceOn(server), await workspaceOn(server)];
    const marker = join(data, 'spinning');
    const cut = expect(stuck.call('spin', { marker })).rejects.toThrow();
    await expect.poll(() => existsSync(marker)).toBe(true);
    await server.stop('SIGKILL');
    await cut;
    await expect.poll(() => [stuck.pid, idle.pid].some(isAlive)).toBe(false);
    const leftovers = readdirSync(join(data, 'workspaces'));
    expect(leftovers).not.toEqual([]);
    await start({ root, data });
    expect(leftovers.filter((name) => existsSync(join(data, 'workspaces', name)))).toEqual([]);
  });
});
