import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/mcp-clients.ts';
import { start } from './support.ts';

test('over MCP, a pinned clone runs the demo as a chain, and then a month of its schedule', async () => {
  const client = await connect(await start(), { era: 2026, transport: 'http' });
  onTestFinished(() => client.close());
  const night = { name: 'NIGHT', cmd: 'CALL DBNIGHT', libl: ['DEPOSIT'], jobq: 'DEPOSIT/NITEQ', time: '22:00' };
  // Added in the live estate, whose clock is years away from the clone's.
  await client.call('sched_add', { ...night, frequency: '*WEEKLY', days: ['*ALL'] });
  const { id } = await client.call('create_workspace', { seed: 'clone', clock: { fixed: '2025-06-30T23:00:00' } });
  const call = (tool, input = {}) => client.call(tool, { ...input, workspace: id });

  const commands = ['INTACCR', 'INTCRED', 'SVCCHG', 'GLPOST'].map((name) => `CALL ${name}`);
  const steps = commands.map((cmd) => ({ cmd }));
  const chain = await call('run_chain', { jobq: 'DEPOSIT/NITEQ', libl: ['DEPOSIT'], steps });
  expect(chain.status).toBe('completed');
  expect(chain.steps.map(({ joblog }) => joblog.find(({ type }) => type === 'RQS').text)).toEqual(commands);

  await call('sched_add', { ...night, name: 'MONTH', frequency: '*MONTHLY', date: '*MONTHEND' });
  await call('advance_clock', { seconds: 31 * 86_400 });
  expect((await call('sched_list')).entries.map(({ submissions }) => submissions)).toEqual([31, 1]);
  const { run } = await call('sched_wait', { name: 'MONTH' });
  expect([run.status, run.joblog[0].time]).toEqual(['completed', '2025-07-31T22:00:00.000']);
  expect((await call('jobq_list', { jobq: 'DEPOSIT/NITEQ' })).queues).toMatchObject([{ maxact: 1, jobs: [] }]);
});
