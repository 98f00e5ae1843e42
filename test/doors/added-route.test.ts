// One route is added to the registry, and nothing else is edited.

import { afterAll, beforeAll, expect, test } from 'vitest';
import { toolReference } from '../../bin/tooling/tool-reference.ts';
import { extendedPackage } from '../support/extended-package.ts';
import { connect, MCP_DOORS } from '../support/mcp-clients.ts';
import { finished, launch, startServer, type TestServer } from '../support/server.ts';
import { addedRoutes } from './fixtures/one-route.ts';

// Every character here means something in a URL, and the first three are legal in IBM i names.
const name = '#$@ a/b?%41';
const greeting = { text: `Hello ${name}, from QSECOFR` };

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ root: await extendedPackage('test/doors/fixtures/one-route.ts') });
});
afterAll(() => server.stop());

test('it is served over REST', async () => {
  const path = `/api/greetings/${encodeURIComponent(name)}`;
  expect((await server.request('POST', path)).body).toEqual(greeting);
  expect((await server.request('POST', path, { word: 'Goodbye' })).body.text).toMatch(/^Goodbye/);
});

test('it is in the OpenAPI document', async () => {
  const { body } = await server.request('GET', '/api/openapi.json');
  expect(body.openapi).toBe('3.1.0');
  const { operationId, parameters, requestBody, responses } = body.paths['/api/greetings/{name}'].post;
  expect(operationId).toBe('greet');
  expect(parameters).toEqual([{ name: 'name', in: 'path', required: true, schema: { type: 'string' } }]);
  expect(requestBody.content['application/json'].schema.properties).toEqual({
    word: { type: 'string', enum: ['Hello', 'Goodbye'], default: 'Hello' },
    workspace: expect.objectContaining({ type: 'string' }),
  });
  expect(responses[200].content['application/json'].schema.required).toEqual(['text']);
});

test.each(MCP_DOORS)('it is a tool for a $era client over $transport', async (door) => {
  const mcp = await connect(server, door);
  expect(mcp.tools.find((tool) => tool.name === 'greet')).toMatchObject({
    inputSchema: { required: ['name'], additionalProperties: false },
    annotations: { readOnlyHint: false, destructiveHint: false },
    _meta: { 'stillframe/route': { method: 'POST', path: '/api/greetings/{name}', authority: '*RUN' } },
  });
  const result = await mcp.callTool('greet', { name });
  expect(result.structuredContent).toEqual(greeting);
  expect(JSON.parse(result.content[0].text)).toEqual(greeting);
  await mcp.close();
});

test('it can be called from the command line', async () => {
  const args = ['call', 'greet', '--args', JSON.stringify({ name })];
  const { status, stdout } = await finished(launch(args, { SF_DATA: server.data }, server));
  expect([status, JSON.parse(stdout)]).toEqual([0, greeting]);
});

test('it is in the tool reference', () => {
  expect(toolReference(addedRoutes)).toContain('| `word?` | `Hello`, `Goodbye` | Default `"Hello"`. |');
});
