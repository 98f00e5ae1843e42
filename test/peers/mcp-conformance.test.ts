// The official conformance scenarios that apply. The others need the suite's own sample tools, or capabilities
// (resources, prompts, logging, sessions) that the server does not declare.

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../bin/tooling/root.ts';
import { finished, scratchFolder, startServer, type TestServer } from '../support/server.ts';
import { credentialProxy } from './credential-proxy.ts';

const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');

let server: TestServer;
let proxy: Awaited<ReturnType<typeof credentialProxy>>;
beforeAll(async () => {
  server = await startServer();
  proxy = await credentialProxy(server);
});
afterAll(() => {
  proxy.close();
  return server.stop();
});

test.each(['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'])('%s', async (scenario) => {
  const args = [SUITE, 'server', '--url', proxy.url, '--scenario', scenario];
  const { status, stdout } = await finished(spawn(process.execPath, args, { cwd: scratchFolder() }));
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  expect(status).toBe(0);
});
