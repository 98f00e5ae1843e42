import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startServer } from '../support/server.ts';

export const NIGHT = { cmd: 'CALL DBNIGHT', libl: ['DEPOSIT'], clock: '2025-06-30' };

export async function start(options = {}) {
  const server = await startServer(options);
  onTestFinished(() => server.stop());
  return server;
}

/** Makes a workspace, with a `call` that acts in it and fails on a build that is not clean. */
export async function workspaceOn(server, settings = {}) {
  const created = await server.call('create_workspace', settings);
  const call = (tool: string, input = {}) => server.call(tool, { ...input, workspace: created.id });
  async function build(sources: Record<string, string>) {
    const files = Object.entries(sources).map(([path, text]) => ({ path, text }));
    const { members } = await call('upload_source', { lib: 'LIB', files });
    if (members.some(({ status }) => status !== 'ok')) throw new Error(JSON.stringify(members));
    await call('set_library_list', { add: ['LIB'] });
  }
  return { ...created, call, build, run: (cmd: string, options = {}) => call('run_batch', { cmd, ...options }) };
}

export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
